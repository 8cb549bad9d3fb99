import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.cli.own_copy import put
from helpers.paths import work_file


@pytest.mark.parametrize("name", ["{home}/mine.csv", "../mine.csv", "a/../../mine.csv", "", "."])
def test_a_work_file_is_never_outside_work(name, tmp_path):
    with pytest.raises(ValueError, match="not inside work/"):
        work_file(name.format(home=tmp_path))
    assert not list(tmp_path.iterdir())


def test_a_link_does_not_lead_out_of_work(tmp_path):
    try:
        work_file("shop.csv").symlink_to(tmp_path / "mine.csv")
    except OSError:
        pytest.skip("This account may not make links.")
    with pytest.raises(ValueError, match="not inside work/"):
        work_file("shop.csv")


def test_a_work_file_may_be_in_a_folder_and_may_be_named_again(tmp_path):
    path = work_file("19/assistant.py")
    path.touch()
    assert work_file(path) == path == (tmp_path / "work/19/assistant.py").resolve()


@pytest.mark.slow
def test_under_nbval_each_notebook_has_an_empty_work_folder_of_its_own(tmp_path):
    put(tmp_path / "data/kirana.csv", b"")
    work_file("shop.csv").write_bytes(b"mine")
    code = "from helpers.paths import work_file\nopen(work_file('shop.csv'), 'xb').close()"
    for name in ("a.ipynb", "b.ipynb", "solutions/a.ipynb"):
        notebook = new_notebook(cells=[new_code_cell(code)])
        put(tmp_path / "notebooks" / name, nbformat.writes(notebook).encode())
    command = [sys.executable, "-m", "pytest", "-p", "conftest", "--nbval", "--nbval-current-env"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert b"3 passed" in done.stdout and work_file("shop.csv").read_bytes() == b"mine"
