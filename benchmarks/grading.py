"""Time `kirana-lab grade` on 30 hand-ins: python benchmarks/grading.py

Ten of each exercise: 18 are solved, 9 are untouched starters, and 3 have a function that hangs.
"""

import csv
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import nbformat

from helpers.classroom.grading.tasks import EXERCISES
from helpers.paths import SHIPPED

KINDS = ["solved"] * 6 + ["untouched"] * 3 + ["hangs"]


def write_hand_ins(folder: Path) -> None:
    for exercise in EXERCISES:
        for number, kind in enumerate(KINDS):
            source = SHIPPED / "notebooks" / ("" if kind == "untouched" else "solutions")
            notebook = nbformat.read(source / f"{exercise.name}.ipynb", as_version=4)
            if kind == "hangs":
                hang = f"def {exercise.tasks[-1].functions[0]}(*_):\n    while True: pass"
                notebook.cells.append(nbformat.v4.new_code_cell(hang))
            nbformat.write(notebook, folder / f"{number}_{kind}_{exercise.name}.ipynb")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_hand_ins(Path(folder))
        command = [sys.executable, "-m", "helpers.cli.main", "grade", folder]
        start = time.perf_counter()
        table = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        seconds = time.perf_counter() - start
    rows = list(csv.DictReader(table.decode().splitlines()))
    print(f"{len({row['notebook'] for row in rows})} hand-ins in {seconds:.0f} s")
    print(dict(Counter(row["result"] for row in rows)))


if __name__ == "__main__":
    main()
