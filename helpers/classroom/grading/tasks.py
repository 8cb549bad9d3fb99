"""The tasks of each exercise, and what a task's mark is."""

from importlib import import_module
from inspect import signature
from typing import NamedTuple

from helpers.classroom.exercises.verdicts import Function

PACKAGE = "helpers.classroom.exercises"


class Task(NamedTuple):
    check: Function
    functions: list[str]  # the learner's, after which the check's parameters are named
    core: bool


class Exercise:
    """A task for each `check_` function in a module, in order. The first `core` are core tasks."""

    def __init__(self, starter: str, checks: str, core: int) -> None:
        self.name, self.checks = starter, checks
        module = vars(import_module(f"{PACKAGE}.{checks}"))
        found = [module[name] for name in module if name.startswith("check_")]
        self.tasks = [Task(f, list(signature(f).parameters), n < core) for n, f in enumerate(found)]


class Mark(NamedTuple):
    result: str
    detail: str = ""


EXERCISES = [
    Exercise("06_exercise_kirana_assistant", "assistant_checks", core=4),
    Exercise("07_exercise_descriptions", "descriptions_checks", core=4),
    Exercise("08_exercise_dangerous_tool", "dangerous_checks", core=3),
]
