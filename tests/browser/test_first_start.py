"""`kirana-lab`, as a learner first meets it."""

import sys

import pytest

from helpers.cli.launch import FIRST_LESSON
from tests.browser.lab import jupyter_lab


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="types a POSIX command")
def test_the_copy_opens_with_no_outputs_and_its_terminal_knows_the_command(tmp_path):
    with jupyter_lab(tmp_path, module="helpers.cli.main", PATH="/usr/bin:/bin") as lab:
        lab.open(FIRST_LESSON)
        assert lab.page.locator(".jp-CodeCell").count()
        assert not lab.page.locator(".jp-OutputArea-output").count()
        lab.page.evaluate("jupyterapp.commands.execute('terminal:create-new', {cwd: 'notebooks'})")
        lab.page.wait_for_function("jupyterapp.shell.currentWidget.content._isReady")
        lab.page.keyboard.type("kirana-lab --help > said.txt 2>&1; exit\n")
        lab.page.locator(".jp-Terminal").wait_for(state="detached")
    said = tmp_path / "kirana-lab/notebooks/said.txt"
    assert "usage: kirana-lab" in said.read_text(encoding="utf-8")
