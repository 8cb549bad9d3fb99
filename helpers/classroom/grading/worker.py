"""The program that runs one notebook's code, and then the course's checks on its functions."""

import ast
import faulthandler
import json
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from helpers.classroom.exercises.verdicts import Outcome, Verdict
from helpers.classroom.grading.tasks import EXERCISES, PACKAGE, Exercise, Mark, Task


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Interrupt the block when its time is up, as Jupyter's stop button would."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    interrupt: Any = signal.raise_signal
    if sys.platform != "win32":  # aimed at this thread, so that it ends a sleep too
        interrupt = partial(signal.pthread_kill, threading.get_ident())
    timer = threading.Timer(seconds, interrupt, [signal.SIGINT])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def hide_checks(exercise: Exercise) -> None:
    """The tasks keep the real checks. The notebook gets its own copy of their package.

    In that copy no check passes, so the steps that wait for a finished task are skipped, and a
    function that never returns is met once, in its own task.
    """
    for name in [name for name in sys.modules if name.startswith(PACKAGE)]:
        del sys.modules[name]
    copy = import_module(f"{PACKAGE}.{exercise.checks}")
    for task in exercise.tasks:
        setattr(copy, task.check.__name__, lambda *_: Verdict("", "", False))


def run(cells: list[str], seconds: float) -> tuple[dict[str, Any], list[str]]:
    """The notebook's variables and errors. A statement that fails does not stop the next one."""
    config = Config(HistoryManager={"enabled": False}, InteractiveShell={"xmode": "Minimal"})
    shell: Any = InteractiveShell.instance(config=config)
    shell.system = shell.getoutput = lambda *_, **__: None  # %pip would change everyone's packages
    shell.ask_exit, errors = sys.exit, []

    @contextmanager
    def step(number: int) -> Iterator[None]:
        try:
            with time_limit(seconds):
                yield
        except KeyboardInterrupt:
            errors.append(f"Code cell {number} took over {seconds} s.")
        except BaseException as error:
            errors.append(f"Code cell {number} {Outcome(error=error)}.")

    for number, cell in enumerate(cells, 1):
        statements = []
        with step(number):
            statements = ast.parse(shell.transform_cell(cell)).body
        for statement in statements:
            with step(number):
                shell.run_cell(ast.unparse(statement)).raise_error()
    return shell.user_ns, errors


def judge(task: Task, names: dict[str, Any], seconds: float) -> Mark:
    functions = [names.get(name) for name in task.functions]
    for name, function in zip(task.functions, functions, strict=True):
        if not callable(function) or str(getattr(function, "__module__", "")).startswith(PACKAGE):
            return Mark("missing", f"The notebook has no function {name} of its own.")
    try:
        with time_limit(seconds):
            verdict = task.check(*functions)
    except KeyboardInterrupt:
        return Mark("timed out", f"Its check took over {seconds} s.")
    except BaseException as error:
        return Mark("failed", f"Its check {Outcome(error=error)}.")
    heading, *table = verdict.text.splitlines()
    if heading.endswith("not done yet"):
        return Mark("not done", "It raises NotImplementedError.")
    trials = f"{heading.rpartition(', ')[2]}."
    if verdict:
        return Mark("passed", trials)
    return Mark("failed", f"{trials} First wrong: {table[1]}")


def main(job: str, log: str) -> None:
    cells, name, step_seconds, seconds = json.loads(Path(job).read_bytes())
    faulthandler.dump_traceback_later(seconds + 5, exit=True)  # in case the grader is killed
    (exercise,) = (each for each in EXERCISES if each.name == name)
    hide_checks(exercise)
    names, errors = run(cells, step_seconds)
    with open(log, "a", encoding="utf-8") as file:
        for task in exercise.tasks:
            result, detail = judge(task, names, step_seconds)
            detail = " ".join([detail, *([] if result == "passed" else errors[:3])])
            print(json.dumps([result, detail]), file=file, flush=True)
    time.sleep(seconds)  # while this process lives, the grader can find its children and end them


if __name__ == "__main__":
    main(*sys.argv[1:])
