"""The tasks of each exercise, and what a task's mark is."""

from typing import NamedTuple


class Task(NamedTuple):
    check: str
    functions: list[str]  # the learner's, in the order that the check takes them
    core: bool = True


class Exercise(NamedTuple):
    name: str  # of its starter notebook
    checks: str  # a module in helpers.classroom.exercises
    tasks: list[Task]


class Mark(NamedTuple):
    result: str
    detail: str = ""


EXERCISES = [
    Exercise(
        "06_exercise_kirana_assistant",
        "assistant_checks",
        [
            Task("check_lookup", ["lookup_item"]),
            Task("check_bill", ["bill_total"]),
            Task("check_schemas", ["my_tools"]),
            Task("check_loop", ["run_loop"]),
            Task("check_basket", ["basket_total"], core=False),
        ],
    ),
    Exercise(
        "07_exercise_descriptions",
        "descriptions_checks",
        [
            Task("check_blur", ["blur"]),
            Task("check_scoring", ["right_tool", "right_arguments"]),
            Task("check_flipped", ["flipped"]),
            Task("check_conclusion", ["conclusion"]),
            Task("check_hide_names", ["hide_names"], core=False),
        ],
    ),
    Exercise(
        "08_exercise_dangerous_tool",
        "dangerous_checks",
        [
            Task("check_update", ["update_stock"]),
            Task("check_gate", ["gate"]),
            Task("check_confirm", ["confirm_update"]),
        ],
    ),
]
