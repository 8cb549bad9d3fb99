"""Each lesson with no model installed: as it comes, with its question changed, and solved."""

import ast
import re

import nbformat
import pytest
from nbclient import NotebookClient

from helpers.cli.record import all_notebooks
from helpers.paths import scratch_settings

LESSONS = [p for p in all_notebooks() if p.parent.name == "notebooks" and p.name[0].isdigit()]
WITH_STUBS = [p for p in LESSONS if "exercise" not in p.name and not p.name.startswith("00")]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def shown(cell):
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a notebook to its end, or raises what a cell raised."""
    for setting in {"KIRANA_LAB_HOME": str(tmp_path), **scratch_settings(tmp_path)}.items():
        monkeypatch.setenv(*setting)
    monkeypatch.delenv("LLM_MODE")
    return lambda notebook, path: NotebookClient(notebook).execute(cwd=str(path.parent))


def with_another_question(source):
    tree, changed = ast.parse(source), 0
    for node in ast.walk(tree):
        names = [getattr(target, "id", "") for target in getattr(node, "targets", [])]
        if {"question", "questions"} & set(names):
            for text in ast.walk(node.value):
                if isinstance(text, ast.Constant) and isinstance(text.value, str):
                    text.value, changed = f"{text.value} Thank you kindly.", changed + 1
    assert changed, source
    return ast.unparse(tree)


@each(WITH_STUBS)
def test_an_unsolved_stub_is_not_passed_and_stops_nothing(path):
    notebook = nbformat.read(path, as_version=4)  # nbval holds it to these saved outputs
    stubs, checks = tagged(notebook, "stub"), tagged(notebook, "check")
    assert stubs and checks and len(stubs) == len(tagged(notebook, "solution"))
    assert not [cell.source for cell in checks if "· passed" in shown(cell)]


@pytest.mark.slow
@each(LESSONS)
def test_a_changed_question_says_how_to_undo_it_and_breaks_no_cell(path, run):
    notebook = nbformat.read(path, as_version=4)
    asking = tagged(notebook, "question")
    assert asking
    for cell in asking:
        cell.source = with_another_question(cell.source)
    run(notebook, path)
    assert "undo" in "".join(shown(cell) for cell in notebook.cells if cell.cell_type == "code")


@pytest.mark.slow
@each(WITH_STUBS)
def test_each_folded_solution_passes_its_check(path, run):
    notebook = nbformat.read(path, as_version=4)
    for stub, folded in zip(tagged(notebook, "stub"), tagged(notebook, "solution"), strict=True):
        (code,) = re.findall(r"(?s)```python\n(.*?)```", folded.source)
        stub.source = code if code.startswith("%%") else f"{stub.source}\n{code}"
    run(notebook, path)
    for cell in tagged(notebook, "check"):
        assert "· passed" in shown(cell), shown(cell)
