"""Finding the hand-ins in a folder, and telling which exercise each one is by its code."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from helpers.classroom.grading.tasks import EXERCISES, Exercise

HAND_IN = re.compile(r"(?i)(?!\.).*\.(ipynb|zip$)")  # a download may end in .ipynb.json


class Notebook(NamedTuple):
    cells: list[str]  # only the code: saved outputs are never read
    starter: object  # the fingerprint of the starter that it was made from, if it has one


def find(folder: Path) -> list[Path]:
    """All that may be a hand-in. A zip or a locked folder is listed, so that it gets a row."""
    found: list[Path] = []
    for place, folders, files in os.walk(folder, onerror=lambda e: found.append(Path(e.filename))):
        here = Path(place)
        if "pyvenv.cfg" in files or here.relative_to(folder).match("notebooks/solutions"):
            folders[:], files = [], []  # what came with the course is not the learner's work
        folders[:] = [name for name in folders if not name.startswith(".")]
        found.extend(here / name for name in files if HAND_IN.match(name))
    return sorted(found)


def read(path: Path) -> Notebook:
    """Raises OSError or ValueError, with the reason."""
    if not path.is_file():
        raise OSError("It is not a file that can be opened.")
    try:
        cells = json.loads(path.read_bytes())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        starters = (cell.get("metadata", {}).get("generated_as") for cell in cells)
        return Notebook(code, next(filter(None, starters), None))
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise ValueError("It is not a notebook, or is damaged. Unpack a zip first.") from None


def exercises_in(notebook: Notebook) -> list[Exercise]:
    """Those whose checks it names, or most of whose functions it defines. A lesson does neither."""
    code = "\n".join(notebook.cells)
    defined = set(re.findall(r"(?m)^def (\w+)", code))

    def is_there(exercise: Exercise) -> bool:
        wanted = {name for task in exercise.tasks for name in task.functions}
        return exercise.checks in code or 2 * len(wanted & defined) > len(wanted)

    return list(filter(is_there, EXERCISES))
