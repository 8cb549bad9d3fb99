"""An exercise's starter notebook is made from its solution, by nbgrader's markers."""

import posixpath
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat

from helpers.cli.own_copy import fingerprint
from helpers.cli.terminal import tell
from helpers.files import replace

SOLUTION = re.compile(r"(?ms)^( *)### BEGIN SOLUTION *$.*?^ *### END SOLUTION *$")
STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError"
MARKER = re.compile(r"### (?:BEGIN|END) SOLUTION")
RELATIVE_LINK = re.compile(r"(?<=\]\()(?![a-z]+:|[#/])[^)\s]+(?=\))")
LEFT_OUT = "solution-only"  # a cell's tag
FINGERPRINT = "generated_as"  # in the first cell's metadata


def starter_path(solution: Path) -> Path:
    return solution.parent.parent / solution.name


def make_starter(solution: Any) -> Any:
    """The solution less its answers and outputs, with links that work from one folder up."""
    starter = deepcopy(solution)
    starter.cells = [c for c in starter.cells if LEFT_OUT not in c.metadata.get("tags", [])]
    for cell in starter.cells:
        if cell.cell_type == "code":
            answers = SOLUTION.findall(cell.source)
            if len(MARKER.findall(cell.source)) != 2 * len(answers):
                raise ValueError(f"Solution markers do not pair up in cell {cell.id}.")
            cell.source = SOLUTION.sub(STUB, cell.source)
            cell.outputs, cell.execution_count = [], None
        else:
            cell.source = RELATIVE_LINK.sub(
                lambda link: posixpath.normpath(f"solutions/{link[0]}"), cell.source
            )
    starter.cells[0].metadata[FINGERPRINT] = fingerprint(starter)
    return starter


def is_edited(path: Path) -> bool:
    """True unless the notebook at `path` is just as it was generated."""
    try:
        notebook = nbformat.read(path, as_version=4)
        return notebook.cells[0].metadata[FINGERPRINT] != fingerprint(notebook)
    except ValueError, LookupError, nbformat.ValidationError:
        return True


def with_starters(paths: list[Path]) -> list[Path]:
    """Regenerate the starter of each solution in `paths`, and return all there is to record.

    A starter that someone has edited holds their work. It is neither regenerated nor recorded.
    """
    for solution in [path for path in paths if path.parent.name == "solutions"]:
        path = starter_path(solution)
        paths = [other for other in paths if other != path]
        if path.exists() and is_edited(path):
            tell(f"{path} has edits, so it is left alone. For a fresh starter, move it away.")
            continue
        starter = make_starter(nbformat.read(solution, as_version=4))
        if not path.exists() or fingerprint(nbformat.read(path, 4)) != fingerprint(starter):
            replace(path, f"{nbformat.writes(starter)}\n".encode())
        paths.append(path)
    return paths
