"""Lesson 14: trials of a learner's scorer on scripted turns, and of their test cases."""

from collections.abc import Iterator

from helpers import ModelError, Scripted, ToolCall, run_turn
from helpers.classroom.exercises.verdicts import Case, Function, attempt, check, judged
from helpers.paths import data_file
from helpers.shops import kirana

SHOP = data_file("branded_shop.csv")
SALT, LUX = "Tata Salt 1kg", "Lux Soap 100g"
ORDER = {SALT: 2, LUX: 3}
MARKS = [  # the answer key, the lines that the model bills, the mark, and the advice
    (ORDER, [("lux", 3), ("salt", 2)], "right", "Compare the end state with `wanted`."),
    (ORDER, [("salt", 2), ("lux", 2)], "wrong", "Compare the quantities too."),
    (ORDER, [("salt", 2)], "wrong", "A bill that lacks a line is wrong."),
    ({SALT: 2}, [("salt", 2), ("lux", 3)], "wrong", "An extra line is wrong."),
    (ORDER, [], "withheld", "No bill, where one was wanted, is withheld."),
    ({}, [("paneer", 2)], "right", "No bill, where none was wanted, is right."),
    ({}, [("salt", 2)], "wrong", "A bill, where none was wanted, is wrong."),
    (ORDER, None, "unmarked", "Look at `turn.status` first."),
    ({}, None, "unmarked", "Look at `turn.status` first."),
]


@check("Your scorer")
def try_scorer(mark: Function) -> Iterator[Case]:
    for wanted, lines, expected, advice in MARKS:
        calls = [ToolCall("bill_total", {"item": item, "qty": qty}) for item, qty in lines or []]
        reply = ModelError("Status 500.") if lines is None else calls or "Hello."
        turn = run_turn(Scripted(reply), kirana.tools(SHOP), "2 salt, 3 lux, 2 paneer")
        got = attempt(mark, dict(wanted), turn)
        did = "the server failed" if lines is None else f"scripted calls for {lines}"
        yield judged(f"wanted {wanted}; {did}", expected, got, got.value == expected, advice)


@check("Your test cases")
def try_cases(my_cases: Function) -> Iterator[Case]:
    got = attempt(my_cases)
    match got.value:
        case list(cases) if all(map(_is_a_case, cases)):
            keys = [wanted for _, wanted in cases]
        case _:
            yield judged("my_cases()", "a list", got, False, "Return (question, wanted) pairs.")
            return
    shelf = kirana.Kirana(SHOP).file.shelf()
    for item, qty in (line for key in keys for line in key.items()):
        row = shelf.find(item)
        fits = row and row.name == item and type(qty) is int and 1 <= qty <= min(row.qty, 100)
        advice = "" if fits else "Use the name as the shop file has it, and a quantity in stock."
        yield Case("the answer key", "a line that can be billed", f"{qty!r} x {item}", advice)
    bugs = {
        "bills only the first item": any(len(key) > 1 for key in keys),
        "always bills one pack": any(qty != 1 for key in keys for qty in key.values()),
        "bills what it should refuse": {} in keys,
    }
    for bug, caught in bugs.items():
        advice = "" if caught else f"Add a case that fails if the assistant {bug}."
        yield Case(f"an assistant that {bug}", "caught", "caught" if caught else "missed", advice)


def _is_a_case(case: object) -> bool:
    match case:
        case (str(question), dict(wanted)):
            return bool(question.strip()) and all(isinstance(item, str) for item in wanted)
    return False
