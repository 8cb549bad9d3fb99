import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.cli import record
from helpers.cli.own_copy import put
from helpers.course import pin
from helpers.paths import work_file


@pytest.fixture
def course(tmp_path, monkeypatch):
    put(tmp_path / "data/kirana.csv", b"")
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("prune", [False, True])
def test_prune_deletes_only_this_models_unused_recordings(course, prune, monkeypatch):
    def execute(path, **settings):
        if log := settings.get(record.USED_LOG):
            with open(log, "a", encoding="utf-8") as file:
                file.write("used.json\n")
        return nbformat.read(path, 4)

    earlier = {**pin.IDENTITY, "repository": "HuggingFaceTB/SmolLM2-1.7B-Instruct"}
    models = {"used": pin.IDENTITY, "unused": pin.IDENTITY, "earlier": earlier}
    for name, model in models.items():
        put(course / f"data/recordings/{name}.json", json.dumps({"model": model}).encode())
    put(course / "data/recordings/damaged.json", b"{")
    nbformat.write(new_notebook(), course / "notebooks/a.ipynb")
    monkeypatch.setattr(record, "execute", execute)
    assert record.record([], prune) == 0
    left = {file.stem for file in course.glob("data/recordings/*")}
    assert left == {"used", "earlier", "damaged"} | (set() if prune else {"unused"})


@pytest.mark.slow
def test_each_run_of_a_notebook_has_an_empty_work_folder_of_its_own(course):
    work_file("shop.csv").write_bytes(b"mine")
    code = "from helpers.paths import work_file\nopen(work_file('shop.csv'), 'xb').close()"
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), course / "notebooks/a.ipynb")
    assert record.record(["notebooks/a.ipynb"], prune=False) == 0
    assert work_file("shop.csv").read_bytes() == b"mine"
