import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.cli import record
from helpers.cli.own_copy import fingerprint
from helpers.cli.starters import RELATIVE_LINK, is_edited, make_starter, starter_path
from tests.exercises import SOLUTIONS

ANSWER = "def f():\n    ### BEGIN SOLUTION\n    return 1596\n    ### END SOLUTION"


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
def test_a_starter_is_in_step_with_its_solution(path):
    solution, starter = nbformat.read(path, 4), nbformat.read(starter_path(path), 4)
    fix = "Edit the solution, not the starter. Move the starter away, then run `kirana-lab record`."
    assert fingerprint(starter) == fingerprint(make_starter(solution)), fix
    assert not is_edited(starter_path(path))
    assert "Am I done? · not done yet" in nbformat.writes(starter)
    assert "Am I done? · yes" in nbformat.writes(solution)
    for folder, notebook in [(path.parent, solution), (path.parent.parent, starter)]:
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        links = RELATIVE_LINK.findall(text)
        assert links and not [link for link in links if not (folder / link).exists()]


def test_answers_go_and_links_move_up_a_folder():
    links = "![a](../figures/a.svg) [b](../../docs/b.md#c) [d](https://example.com/) [e](#e)"
    secret = new_markdown_cell("1596", metadata={"tags": ["solution-only"]})
    cells = [new_markdown_cell(links), secret, new_code_cell(f"{ANSWER}\n\n{ANSWER}")]
    text, code = (cell.source for cell in make_starter(new_notebook(cells=cells)).cells)
    assert text == "![a](figures/a.svg) [b](../docs/b.md#c) [d](https://example.com/) [e](#e)"
    assert code == "\n\n".join(
        ["def f():\n    # YOUR CODE HERE\n    raise NotImplementedError"] * 2
    )


@pytest.fixture
def recorded(tmp_path, monkeypatch):
    """recorded(code) saves a solution, runs `record` with no kernel, and gives its exit status."""
    monkeypatch.setattr(record, "execute", lambda path, **_: nbformat.read(path, 4))
    (tmp_path / "solutions").mkdir()

    def run(code):
        nbformat.write(new_notebook(cells=[new_code_cell(code)]), tmp_path / "solutions/x.ipynb")
        return record.record([str(tmp_path / "solutions/x.ipynb")], prune=False)

    return run


def test_record_regenerates_a_starter_that_was_only_run(recorded, tmp_path):
    recorded(ANSWER)
    starter = nbformat.read(tmp_path / "x.ipynb", 4)
    starter.cells[0].execution_count = 5
    starter.cells.append(new_code_cell(""))
    nbformat.write(starter, tmp_path / "x.ipynb")
    assert recorded(f"{ANSWER}\nnewer = True") == 0
    text = (tmp_path / "x.ipynb").read_text(encoding="utf-8")
    assert "newer = True" in text and "return 1596" not in text


@pytest.mark.parametrize("edit", [("raise NotImplementedError", "return 7"), ("{", "damaged")])
def test_record_leaves_a_learners_work_alone_and_says_so(recorded, tmp_path, capsys, edit):
    recorded(ANSWER)
    starter = tmp_path / "x.ipynb"
    theirs = starter.read_text(encoding="utf-8").replace(*edit).encode()
    starter.write_bytes(theirs)
    assert recorded(f"{ANSWER}\nnewer = True") == 0
    assert starter.read_bytes() == theirs
    assert "has edits, so it is left alone" in capsys.readouterr().err


def test_an_unclosed_marker_is_refused_rather_than_leaking_the_answer(recorded, tmp_path, capsys):
    assert recorded(ANSWER.replace("### END SOLUTION", "")) == 2
    assert "do not pair up" in capsys.readouterr().err
    assert not (tmp_path / "x.ipynb").exists()
