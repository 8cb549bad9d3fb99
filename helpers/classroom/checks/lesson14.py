"""Lesson 14: trials of a learner's scorer on scripted turns, and of their test cases."""

from helpers import ModelError, Scripted, ToolCall, run_turn
from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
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
def try_scorer(mark: Function) -> Cases:
    for wanted, lines, expected, advice in MARKS:
        calls = [ToolCall("bill_total", {"item": item, "qty": qty}) for item, qty in lines or []]
        reply = ModelError("Status 500.") if lines is None else calls or "Hello."
        turn = run_turn(Scripted(reply), kirana.tools(SHOP), "2 salt, 3 lux, 2 paneer")
        got = attempt(mark, dict(wanted), turn)
        did = "the server failed" if lines is None else f"scripted calls for {lines}"
        yield case(f"wanted {wanted}; {did}", expected, got, advice)


@check("Your test cases")
def try_cases(my_cases: Function) -> Cases:
    got = attempt(my_cases)
    if not (isinstance(got.value, list) and all(map(_is_a_case, got.value))):
        yield case("my_cases()", "a list", got, "Return (question, wanted) pairs.", right=False)
        return
    keys = [wanted for _, wanted in got.value]
    shelf = kirana.Kirana(SHOP).file.shelf()
    for item, qty in (line for key in keys for line in key.items()):
        row = shelf.find(item)
        fits = row and row.name == item and type(qty) is int and 1 <= qty <= min(row.qty, 100)
        advice = "Use the name as the shop file has it, and a quantity in stock."
        yours = f"{qty!r} x {item}"
        yield case("the answer key", "a line that can be billed", yours, advice, bool(fits))
    bugs = {
        "bills only the first item": any(len(key) > 1 for key in keys),
        "always bills one pack": any(qty != 1 for key in keys for qty in key.values()),
        "bills what it should refuse": {} in keys,
    }
    for bug, caught in bugs.items():
        advice = f"Add a case that fails if the assistant {bug}."
        yield case(f"an assistant that {bug}", "caught", "caught" if caught else "missed", advice)


def _is_a_case(pair: object) -> bool:
    match pair:
        case (str(question), dict(wanted)):
            return bool(question.strip()) and all(isinstance(item, str) for item in wanted)
    return False
