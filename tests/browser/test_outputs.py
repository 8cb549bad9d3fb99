"""What a learner sees of our outputs in JupyterLab: after reopening, and in a narrow window."""

import nbformat
import pytest

from helpers.classroom.widgets import HINT
from tests.browser.lab import PANEL, jupyter_lab

pytestmark = pytest.mark.slow

WIDGET = """
import ipywidgets
from helpers.classroom import View
from helpers.classroom.widgets import show_widget

show_widget(ipywidgets.Button(description="Press me"), View("a still", "a still"))
"""
WIDE = """
from helpers.classroom import side_by_side, table, transcript

long = '{"item":"rice",' * 20
boxes = transcript([{"role": "tool", "content": long}], by="scripted")
rows = table([{"Price": 380, "Result": long, "Said": "some words " * 30}])
display(boxes, rows, side_by_side({"One": boxes, "Two": rows, "Three": boxes}))
"""


def open_and_run(lab, folder, source):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "mine.ipynb")
    lab.open("mine.ipynb")
    lab.run_all()


def test_a_saved_widget_whose_kernel_has_gone_says_how_to_get_it_back(tmp_path):
    with jupyter_lab(tmp_path) as lab:
        open_and_run(lab, tmp_path, WIDGET)
        button = lab.page.get_by_role("button", name="Press me")
        button.wait_for()
        lab.page.evaluate(f"{PANEL}.context.save()")
        lab.page.evaluate(f"{PANEL}.sessionContext.shutdown()")

        lab.open("mine.ipynb")
        dead = lab.page.get_by_text("model not found")
        dead.wait_for(state="attached")
        assert not dead.is_visible()
        said = (
            "e => { const s = getComputedStyle(e, '::before'); return [s.content, s.visibility] }"
        )
        assert dead.evaluate(said) == [f'"{HINT}"', "visible"]
        assert dead.evaluate("e => e.offsetHeight") > 10

        lab.run_all()
        button.wait_for()


def test_wide_outputs_fit_a_narrow_window(tmp_path):
    with jupyter_lab(tmp_path) as lab:
        open_and_run(lab, tmp_path, WIDE)
        lab.page.set_viewport_size({"width": 520, "height": 900})
        outputs = lab.page.locator(".jp-OutputArea-output")
        outputs.nth(2).wait_for()
        lab.page.wait_for_function(f"{PANEL}.node.offsetWidth <= 520")
        assert outputs.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0] * 3
