"""`kirana-lab grade`: a CSV with a row for each hand-in and task."""

import codecs
import csv
import io
import os
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event

from helpers.classroom.grading import hand_ins, process
from helpers.cli.terminal import CONTROL, tell
from helpers.files import replace
from helpers.paths import SHIPPED

COLUMNS = ["notebook", "exercise", "task", "core", "passed", "result", "detail"]
OTHER_RELEASE = " It was made from another release's starter, where the task may differ."
Row = list[str]


def rows_for(path: Path, name: str, stop: Event) -> list[Row]:
    try:
        notebook = hand_ins.read(path)
    except (OSError, ValueError) as error:
        return [[name, "", "", "", "0", "unreadable", str(error)]]
    rows = []
    for exercise in hand_ins.exercises_in(notebook):
        starter = hand_ins.read(SHIPPED / "notebooks" / f"{exercise.name}.ipynb").starter
        marks = process.mark(notebook.cells, exercise, stop)
        for number, (task, (result, detail)) in enumerate(zip(exercise.tasks, marks, strict=True)):
            if result in ("failed", "missing") and notebook.starter not in (None, starter):
                detail += OTHER_RELEASE
            title = f"Task {number + 1}, {' and '.join(task.functions)}"
            core, passed = "yes" if task.core else "no", "1" if result == "passed" else "0"
            rows.append([name, exercise.name, title, core, passed, result, detail])
    is_lesson = "exercise" not in path.name and (SHIPPED / "notebooks" / path.name).exists()
    if rows or is_lesson:
        return rows
    return [[name, "", "", "", "0", "not an exercise", "Its code is not that of 06, 07 or 08."]]


def mark_all(folder: Path, paths: list[Path]) -> list[Row]:
    stop, pool = Event(), ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        names = {path: path.relative_to(folder).as_posix() for path in paths}
        jobs = {pool.submit(rows_for, path, name, stop): name for path, name in names.items()}
        for done, job in enumerate(as_completed(jobs), 1):
            results = [row[COLUMNS.index("result")] for row in job.result()]
            said = ", ".join(f"{results.count(r)} {r}" for r in dict.fromkeys(results))
            tell(f"[{done}/{len(jobs)}] {as_text(jobs[job])}: {said or 'a lesson, skipped'}")
        return [row for job in jobs for row in job.result()]
    finally:
        stop.set()  # after Ctrl+C, this ends the notebooks that are running
        pool.shutdown(cancel_futures=True)


def as_text(cell: str) -> str:
    """One line that neither a spreadsheet nor a terminal takes as an instruction."""
    cell = CONTROL.sub(" ", cell).replace("\n", " ").replace("\t", " ")
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def as_csv(rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)  # some spreadsheets split at a bare ";" too
    writer.writerows(map(as_text, row) for row in [COLUMNS, *rows])
    return text.getvalue().encode("utf-8", "backslashreplace")


def grade(folder: str, out: str | None) -> int:
    top, target = Path(folder).expanduser(), None if out is None else Path(out).expanduser()
    if not (paths := hand_ins.find(top) if os.path.isdir(top) else []):
        tell(f"{folder} is not a folder that holds notebooks.")
        return 2
    try:
        if target:  # find out now, and never replace marks that someone may have added to
            target.touch(exist_ok=False)
            target.unlink()
    except OSError as error:
        tell(f"Cannot make {out}: {error.strerror}. Give --out a new file in a folder of yours.")
        return 2
    tell("Running the learners' code, with your rights. See docs/grading.md.")
    table = as_csv(mark_all(top, paths))
    if target:
        try:
            replace(target, codecs.BOM_UTF8 + table)  # without the mark, Excel garbles names
            tell(f"The marks are in {out}.")
            return 0
        except OSError as error:
            tell(f"Cannot write {out}: {error.strerror}. The marks follow instead.")
    sys.stdout.buffer.write(table)
    return 1 if target else 0
