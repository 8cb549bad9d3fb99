"""The type-yes box, in JupyterLab."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser.lab import jupyter_lab

BOXES = """
from functools import partial
from helpers.classroom.confirm import ask_for_yes

def answer(name, typed):
    with open("replies.txt", "a", encoding="utf-8") as log:
        log.write(f"{name}: {typed}\\n")
    return "Heard."

for name in ("enter", "click", "edited", "left", "empty"):
    ask_for_yes(f"box {name}", partial(answer, name))
"""


@pytest.mark.slow
def test_enter_or_send_passes_on_the_whole_reply_once_and_nothing_else_does(tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = new_notebook(cells=[new_code_cell(BOXES)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "boxes.ipynb")

    with jupyter_lab(tmp_path) as lab:

        def box(name):
            return lab.page.locator(".widget-vbox", has_text=f"box {name}")

        def types(name, keys):
            box(name).get_by_role("textbox").press_sequentially(keys)

        lab.open("boxes.ipynb")
        lab.run_all()
        types("left", "yes")
        types("edited", "yes")
        types("enter", "yes\n")
        box("enter").get_by_text("Heard.").wait_for()
        box("edited").get_by_role("textbox").fill("yes please")
        types("edited", "\n")
        box("edited").get_by_text('You typed "yes please"').wait_for()
        types("click", "yes")
        box("click").get_by_role("button", name="Send").dblclick()
        box("empty").get_by_role("button", name="Send").click()
        box("empty").get_by_text("You typed nothing").wait_for()
        assert lab.errors() == []
    replies = (tmp_path / "replies.txt").read_text(encoding="utf-8").splitlines()
    assert replies == ["enter: yes", "edited: yes please", "click: yes", "empty: "]
