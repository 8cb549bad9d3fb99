"""Marking one notebook in a process and a scratch folder of its own, and leaving nothing behind."""

import json
import os
import shutil
import signal
import site
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil

from helpers.classroom.grading.tasks import Exercise, Mark
from helpers.paths import SHIPPED

STEP_SECONDS, SECONDS, MEGABYTES = 10, 60, 1000  # a step is one statement, or one task's check
INHERITED = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "LANG", "SYSTEMROOT")  # and so, no keys
TO_SCRATCH = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "KIRANA_LAB_HOME")


def mark(cells: list[str], exercise: Exercise, stop: Event) -> list[Mark]:
    """A mark for each task. If the process ends early, the marks that it had given stand."""
    with TemporaryDirectory(prefix="kirana-grade-", ignore_cleanup_errors=True) as scratch:
        # Laid out as a learner's copy, so that `data_file` and `work_file` lead here.
        here, job, log = (Path(scratch, name) for name in ("notebooks", "job.json", "marks.jsonl"))
        here.mkdir()
        log.touch()
        shutil.copytree(SHIPPED / "data", here.with_name("data"), ignore=lambda *_: ["recordings"])
        job.write_bytes(json.dumps([cells, exercise.name, STEP_SECONDS, SECONDS]).encode())
        settings = {name: os.environ[name] for name in INHERITED if name in os.environ}
        settings |= dict.fromkeys(TO_SCRATCH, scratch) | {"PYTHONUSERBASE": site.getuserbase()}
        worker = psutil.Popen(
            [sys.executable, "-X", "utf8", "-m", "helpers.classroom.grading.worker", job, log],
            cwd=here,
            env=settings | {"LLM_MODE": "recorded", "MPLBACKEND": "agg"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            return _watch(worker, log, len(exercise.tasks), stop)
        finally:
            _end(worker)


def _watch(worker: psutil.Popen, log: Path, count: int, stop: Event) -> list[Mark]:
    deadline = time.monotonic() + SECONDS
    marks: list[Mark] = []
    rest = None  # the mark of each task that the worker will never reach
    with suppress(OSError, ValueError, TypeError):  # the notebook may spoil the log
        while len(marks) < count and not rest and not stop.wait(0.1):
            if time.monotonic() > deadline:
                rest = Mark("timed out", f"The notebook took over {SECONDS} s.")
            elif worker.poll() is not None:
                rest = Mark("crashed", "Its process ended early.")
            elif _megabytes(worker) > MEGABYTES:
                rest = Mark("crashed", f"The notebook used over {MEGABYTES} MB of memory.")
            lines = log.read_bytes().split(b"\n")[:-1]
            marks = [Mark(*map(str, json.loads(line))) for line in lines]
    return (marks + [rest or Mark("crashed", "Its marks could not be read.")] * count)[:count]


def _megabytes(worker: psutil.Popen) -> float:
    with suppress(psutil.Error):
        return sum(p.memory_info().rss for p in [worker, *worker.children(recursive=True)]) / 1e6
    return 0


def _end(worker: psutil.Popen) -> None:
    family = [worker]
    with suppress(psutil.Error):
        family += worker.children(recursive=True)
    if sys.platform != "win32":
        with suppress(OSError):  # its group also holds children whose parent has gone
            os.killpg(worker.pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    worker.wait()
