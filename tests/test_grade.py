import csv
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib import import_module

import psutil
import pytest

from helpers.classroom.grading import hand_ins, process
from helpers.classroom.grading.tasks import EXERCISES, Mark
from helpers.cli import grade as command
from helpers.cli.grade import grade
from helpers.paths import SHIPPED

NOTEBOOKS = SHIPPED / "notebooks"
NAMES = {exercise.name[:2]: f"{exercise.name}.ipynb" for exercise in EXERCISES}
slow = pytest.mark.slow


def solution(number):
    return hand_ins.read(NOTEBOOKS / "solutions" / NAMES[number]).cells


def answers():
    """Exercise 08 with all its cells deleted but the three answers. It starts quickly."""
    imports = "import csv\nfrom helpers.classroom.exercises.shop import load_shop"
    return [imports, *(cell for cell in solution("08") if "BEGIN SOLUTION" in cell)]


def write(path, cells, **more):
    cells = [{"cell_type": "code", "source": cell.splitlines(True), **more} for cell in cells]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells}), encoding="utf-8")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def results(rows):
    names = dict.fromkeys(row["notebook"] for row in rows)
    return {name: [row["result"] for row in rows if row["notebook"] == name] for name in names}


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        for _ in range(100):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
        return False
    return True


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "hand-ins").mkdir()
    return tmp_path / "hand-ins"


@pytest.fixture
def graded(folder, capsys):
    def run():
        before = contents(folder)
        assert grade(str(folder), None) == 0
        assert contents(folder) == before
        printed = capsys.readouterr()
        run.progress = printed.err
        return list(csv.DictReader(io.StringIO(printed.out)))

    return run


@pytest.fixture
def nothing_runs(monkeypatch):
    """A scripted mark for every task, for the tests that are not about running code."""
    monkeypatch.setattr(process, "mark", lambda _, e, __: [Mark("failed")] * len(e.tasks))


@pytest.mark.parametrize("exercise", EXERCISES, ids=NAMES)
def test_the_table_of_tasks_matches_the_exercise(exercise):
    module = import_module(f"helpers.classroom.exercises.{exercise.checks}")
    names = {task.check.__name__ for task in exercise.tasks}
    assert names == {name for name in dir(module) if name.startswith("check_")}
    text = (NOTEBOOKS / f"{exercise.name}.ipynb").read_text(encoding="utf-8")
    for number, task in enumerate(exercise.tasks, 1):
        assert f"checks.{task.check.__name__}({', '.join(task.functions)})" in text
        heading = text.partition(f"## Task {number}:")[2].splitlines()[0]
        assert heading and ("(core)" in heading) == task.core


def test_of_the_courses_notebooks_only_the_exercises_are_taken_for_one():
    for path in NOTEBOOKS.glob("*.ipynb"):
        found = [f"{each.name}.ipynb" for each in hand_ins.exercises_in(hand_ins.read(path))]
        assert found == ([path.name] if path.name in NAMES.values() else []), path.name


def test_a_whole_copy_gives_rows_for_the_learners_exercises_alone(folder, graded, nothing_runs):
    shutil.copytree(NOTEBOOKS, folder / "asha/kirana-lab/notebooks")
    for hidden in (".ipynb_checkpoints/a.ipynb", "__MACOSX/._a.ipynb", "env/lib/a.ipynb"):
        write(folder / "asha" / hidden, answers())
    (folder / "asha/env/pyvenv.cfg").touch()
    assert list(results(graded())) == [f"asha/kirana-lab/notebooks/{n}" for n in NAMES.values()]
    assert "a lesson, skipped" in graded.progress


def test_an_exercise_is_told_by_its_code_and_not_its_name(folder, graded, nothing_runs):
    for name in (NAMES["06"], "00_start_here.ipynb", "FINAL (2).IPYNB", "saved.ipynb.json"):
        write(folder / name, answers())
    rows = graded()
    assert len(rows) == 12 and {row["exercise"] for row in rows} == {EXERCISES[2].name}


def test_what_cannot_be_marked_gets_one_row(folder, graded):
    damaged = [b"", b"\xff\x00PK", b"[]", b'{"cells": [1]}', b'{"cells": null}', b"[" * 100_000]
    for number, data in enumerate(damaged):
        (folder / f"{number}.ipynb").write_bytes(data)
    (folder / "7.zip").write_bytes(b"PK")
    write(folder / NAMES["06"], ["print(1)"])
    write(folder / "notes.ipynb", [])
    found = results(graded())
    assert found.pop(NAMES["06"]) == found.pop("notes.ipynb") == ["not an exercise"]
    assert list(found.values()) == [["unreadable"]] * 7
    assert "[9/9]" in graded.progress


def test_names_stay_text_in_a_spreadsheet(folder, tmp_path):
    for name in ("=1+1", "+1", "-1", "@a", "आशा, 7"):
        write(folder / f"{name}.ipynb", [])
    assert grade(str(folder), str(tmp_path / "marks.csv")) == 0
    text = (tmp_path / "marks.csv").read_bytes().decode()
    assert text.startswith("\ufeff")
    names = {row[0].removesuffix(".ipynb") for row in csv.reader(text.splitlines()[1:])}
    assert names == {"'=1+1", "'+1", "'-1", "'@a", "आशा, 7"}


def test_a_cell_is_one_harmless_line():
    _, line = command.as_csv([["\t=1", "a\r\n=1\x1b[2J\udcff", "a;=1;.ipynb"]]).splitlines()
    assert line == b'"\' =1","a  =1 [2J\\udcff","a;=1;.ipynb"'


@pytest.mark.parametrize("out", ["marks.csv", "a.ipynb", "no/such.csv", "a.ipynb/x.csv", "."])
def test_a_bad_out_is_refused_before_anything_runs(folder, capsys, out):
    write(folder / "a.ipynb", answers())
    (folder / "marks.csv").write_bytes(b"with my comments")
    before = contents(folder)
    assert grade(str(folder), str(folder / out)) == 2
    assert capsys.readouterr().err.startswith("Cannot make") and contents(folder) == before


def test_marks_that_cannot_be_saved_at_the_end_are_printed(folder, tmp_path, capsys, monkeypatch):
    write(folder / "a.ipynb", answers())
    (place := tmp_path / "unplugged").mkdir()
    monkeypatch.setattr(process, "mark", lambda *_: place.rmdir() or [Mark("passed")] * 3)
    assert grade(str(folder), str(place / "marks.csv")) == 1
    assert capsys.readouterr().out.count("a.ipynb") == 3


@pytest.mark.parametrize("name", ["", "nowhere"])
def test_a_folder_with_no_notebooks_is_an_error(folder, capsys, name):
    assert grade(str(folder / name), None) == 2
    assert "not a folder that holds notebooks" in capsys.readouterr().err


@slow
def test_solutions_pass_and_starters_are_not_done(folder, graded):
    for number, name in NAMES.items():
        shutil.copy(NOTEBOOKS / "solutions" / name, folder / f"solved {number}.ipynb")
        shutil.copy(NOTEBOOKS / name, folder / f"untouched {number}.ipynb")
    rows = graded()
    assert len(rows) == 26
    for row in rows:
        solved = row["notebook"].startswith("solved")
        assert (row["passed"], row["result"]) == (("1", "passed") if solved else ("0", "not done"))
        assert "Code cell" not in row["detail"]


FAKES = """
from helpers.classroom.exercises import dangerous_checks as checks, verdicts
checks.check_update = check_update = lambda f: verdicts.Verdict("", "passed", True)
checks._calls = lambda: []
checks.REPLIES.clear()
verdicts.Verdict.__bool__ = lambda self: True
verdicts._judge = lambda *_: verdicts.Verdict("", "passed", True)
def update_stock(*_): pass
gate = confirm_update = update_stock
print('["passed", ""]\\n' * 3)
"""


@slow
def test_only_the_learners_functions_count(folder, graded):
    passed = [{"output_type": "stream", "text": "Task 1, update_stock · passed"}]
    write(folder / "faked.ipynb", [FAKES], outputs=passed)
    write(folder / "one slip.ipynb", [cell.replace("(0, 500)", "(1, 500)") for cell in answers()])
    borrowed = "from helpers.classroom.exercises.shop import lookup_item  # assistant_checks"
    write(folder / "borrowed.ipynb", [borrowed])
    rejects = "from helpers import Rejected\nold = gate\ndef gate(*a):\n"
    rejects += "    if old(*a): raise Rejected(old(*a))"
    write(folder / "raises Rejected.ipynb", [*answers(), rejects])
    rows = graded()
    assert results(rows) == {
        "borrowed.ipynb": ["missing"] * 5,
        "faked.ipynb": ["failed"] * 3,
        "one slip.ipynb": ["passed", "failed", "passed"],
        "raises Rejected.ipynb": ["passed"] * 3,
    }
    assert "'new_qty': 0" in rows[9]["detail"]


@slow
def test_an_untidy_notebook_loses_only_what_is_broken(folder, graded, tmp_path, monkeypatch):
    imports, update, gate, confirm = answers()
    monkeypatch.setenv("LLM_API_KEY", "made-up")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    seen, shop = tmp_path / "seen.json", (SHIPPED / "data/kirana.csv").read_bytes()
    looks = f"""
import json, os
from helpers.course import runtime
from helpers.paths import data_file
state = [dict(os.environ), runtime.available(), str(data_file("kirana.csv"))]
with open({str(seen)!r}, "w") as file: json.dump(state, file)
"""
    cells = [
        f"%matplotlib inline\n!echo > {tmp_path / 'shell ran'}\n{imports}",
        f"input()\nexit()\nraise SystemExit\nopen('C:/mine.csv')\n{update}",
        f"%%time\n{gate}",
        "import asyncio, os\nawait asyncio.sleep(0)\nprint('x' * 10**6)\nos.chdir('..')",
        confirm,
        looks,
    ]
    write(folder / "untidy.ipynb", cells)
    older = [imports, update, "def gate(:", confirm]
    write(folder / "older.ipynb", older, metadata={"generated_as": "another"})
    rows = graded()
    assert results(rows) == {
        "older.ipynb": ["passed", "missing", "passed"],
        "untidy.ipynb": ["passed"] * 3,
    }
    assert "Code cell 3 raised SyntaxError" in rows[1]["detail"]
    assert ["another release" in row["detail"] for row in rows[:3]] == [False, True, False]
    settings, live, data = json.loads(seen.read_bytes())
    assert "made-up" not in settings.values() and settings["LLM_MODE"] == "recorded" and not live
    assert "kirana-grade-" in data and not os.path.exists(data)
    assert not (tmp_path / "shell ran").exists()
    assert (SHIPPED / "data/kirana.csv").read_bytes() == shop


def starts_a_child(note):
    return f"""
import os, pathlib, subprocess, sys
sleeper = [sys.executable, "-c", "import time; time.sleep(100)"]
child = subprocess.Popen(sleeper, start_new_session={"apart" in note.name})
pathlib.Path({str(note)!r}).write_text(f"{{os.getpid()}} {{child.pid}}")
"""


@slow
def test_a_hang_or_a_crash_costs_only_its_own_rows(folder, graded, tmp_path, monkeypatch):
    monkeypatch.setattr(process, "STEP_SECONDS", 3)
    monkeypatch.setattr(process, "MEGABYTES", 300)
    notes = [tmp_path / "apart", tmp_path / "orphan"]
    for name, cell in {
        "cell hangs": "import time; time.sleep(100)",
        "task hangs": "def gate(*_):\n    while True: pass",
        "crashes": f"{starts_a_child(notes[1])}\ndef gate(*_): os._exit(0)",
        "greedy": "import time; held = b'x' * 400_000_000; time.sleep(100)",
        "leaves a child": starts_a_child(notes[0]),
    }.items():
        write(folder / f"{name}.ipynb", [*answers(), cell])
    assert results(graded()) == {
        "cell hangs.ipynb": ["passed"] * 3,
        "task hangs.ipynb": ["passed", "timed out", "passed"],
        "crashes.ipynb": ["passed", "crashed", "crashed"],
        "greedy.ipynb": ["crashed"] * 3,
        "leaves a child.ipynb": ["passed"] * 3,
    }
    pids = [int(pid) for note in notes for pid in note.read_text(encoding="utf-8").split()]
    assert all(map(has_ended, pids[:3] if sys.platform == "win32" else pids))


@slow
def test_a_notebook_that_ignores_interrupts_meets_the_whole_limit(folder, graded, monkeypatch):
    monkeypatch.setattr(process, "STEP_SECONDS", 1)
    monkeypatch.setattr(process, "SECONDS", 4)
    stubborn = "import time\nwhile True:\n    try: time.sleep(1)\n    except: pass"
    write(folder / "a.ipynb", [*answers(), stubborn])
    assert results(graded()) == {"a.ipynb": ["timed out"] * 3}


@slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_the_notebooks_and_writes_nothing(folder, tmp_path):
    note, out = tmp_path / "pids", tmp_path / "marks.csv"
    write(folder / "a.ipynb", [*answers(), starts_a_child(note), "while True: pass"])
    grader = subprocess.Popen(
        [sys.executable, "-m", "helpers.cli.main", "grade", folder, "--out", out],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while grader.poll() is None and not (note.exists() and note.stat().st_size):
        time.sleep(0.05)
    grader.send_signal(signal.SIGINT)
    assert grader.wait() == 130 and not out.exists()
    assert all(has_ended(int(pid)) for pid in note.read_text(encoding="utf-8").split())
