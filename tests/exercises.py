"""Running the exercises' own cells in this process, with any answers in place of the solution's."""

import shutil
from functools import cache

import nbformat

from helpers.cli.starters import make_starter
from helpers.paths import SHIPPED

SOLUTIONS = sorted((SHIPPED / "notebooks" / "solutions").glob("*.ipynb"))


@cache
def solution_notebook(number):
    (path,) = (path for path in SOLUTIONS if path.name.startswith(number))
    return nbformat.read(path, as_version=4)


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def answers(number, old="", new="", starter=False, **names):
    """The functions of a solution, or of its starter. `old` becomes `new`, to plant a mistake."""
    solution = solution_notebook(number)
    cells = code_of(make_starter(solution) if starter else solution)
    source = "\n".join(c for c in cells if "### BEGIN SOLUTION" in c or "# YOUR CODE HERE" in c)
    assert old in source
    exec(source.replace(old, new), names)
    return names


def run_with(number, theirs):
    """Run the whole exercise with these functions, and return its variables."""
    names = {}
    for source in code_of(solution_notebook(number)):
        exec(source, names)
        names |= {name: function for name, function in theirs.items() if name in names}
    return names


def enter_course(folder, monkeypatch):
    """Work in a copy of the course, so that work/ is the test's own."""
    (folder / "notebooks").mkdir()
    shutil.copytree(SHIPPED / "data", folder / "data", ignore=shutil.ignore_patterns("recordings"))
    monkeypatch.chdir(folder / "notebooks")
    return folder
