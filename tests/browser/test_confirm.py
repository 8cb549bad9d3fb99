"""Exercise 08's type-yes box, in JupyterLab."""

import nbformat
import pytest

from tests.browser.lab import copy_of_course, jupyter_lab

NOTEBOOK = "notebooks/solutions/08_exercise_dangerous_tool.ipynb"
# The solution would refuse a second write anyway, so count the replies that reach it.
COUNT_REPLIES = """
def counted(path, *rest, real=honest.confirm_update):
    with path.with_name("replies.txt").open("a", encoding="utf-8") as log:
        log.write(rest[-1] + "\\n")
    real(path, *rest)

honest.confirm_update = counted
"""


@pytest.mark.slow
def test_only_a_typed_yes_changes_the_file_and_only_once(tmp_path):
    course = copy_of_course(tmp_path)
    notebook = nbformat.read(course / NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(COUNT_REPLIES))
    nbformat.write(notebook, course / NOTEBOOK)
    original = (course / "data/kirana.csv").read_bytes().replace(b"\r\n", b"\n")
    working, replies = course / "work/solution_08_shop.csv", course / "work/replies.txt"

    with jupyter_lab(course, LLM_MODE="recorded") as lab:

        def reply(typed, result):
            lab.run_all()
            assert lab.errors() == []
            box = lab.page.locator(".widget-vbox", has=lab.page.get_by_placeholder("yes"))
            assert "rice 5kg from 14 to 20" in box.inner_text()
            assert working.read_bytes() == original
            box.get_by_placeholder("yes").fill(typed)
            box.get_by_role("button", name="Send").dblclick()
            box.get_by_text(result).wait_for()

        lab.open(NOTEBOOK)
        reply("yes please", "The file is unchanged")
        assert working.read_bytes() == original

        reply("yes", "The file changed")
        assert working.read_bytes() == original.replace(b"rice 5kg,380,14", b"rice 5kg,380,20")
        lab.run_all()  # by its end, the kernel has dealt with any second click
        assert replies.read_text(encoding="utf-8").splitlines() == ["yes please", "yes"]
    assert (course / "data/kirana.csv").read_bytes().replace(b"\r\n", b"\n") == original
