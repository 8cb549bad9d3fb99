"""Running the exercises' own cells in this process, with any answers in place of the solution's."""

import ast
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


@cache
def _imported(number):
    names = {}
    for node in ast.parse("\n".join(code_of(solution_notebook(number)))).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            exec(ast.unparse(node), names)
    return names


def answers(number, old="", new="", starter=False):
    """The functions of a solution, or of its starter. `old` becomes `new`, to plant a mistake."""
    solution, names = solution_notebook(number), dict(_imported(number))
    cells = code_of(make_starter(solution) if starter else solution)
    source = "\n".join(c for c in cells if "### BEGIN SOLUTION" in c or "# YOUR CODE HERE" in c)
    assert old in source
    exec(source.replace(old, new), names)
    return names


def run_with(number, theirs, old="", new=""):
    """Run the whole exercise with these functions and this edit, and return its variables."""
    names, cells = {}, code_of(solution_notebook(number))
    assert any(old in source for source in cells)
    for source in cells:
        exec(source.replace(old, new), names)
        names |= {name: function for name, function in theirs.items() if name in names}
    return names
