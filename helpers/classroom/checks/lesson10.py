"""Lesson 10: a mended definition must satisfy the linter, and fit its function."""

from helpers import Tool
from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
from helpers.tools import Counter
from helpers.tools.lint import lint

CALLS = [
    ({"product_id": "P001", "limit": 2}, "ran", "Use the function's own names and types."),
    ({"product_id": "P001"}, "ran", "Require only what the function has no default for."),
    ({"limit": 2}, "rejected", "The function cannot run without a product's id. Require it."),
    ({"product_id": "P001", "limit": 2.5}, "rejected", "A limit is a whole number."),
]


@check("Your definition")
def check_definition(mended: Function, function: Function) -> Cases:
    made = attempt(mended)
    if made.error:
        yield case("mended()", "a dictionary", made, "Return the definition.")
        return
    if problems := lint(made.value):
        for where, why, fix in problems:
            yield case(f"the linter, at {where}", "no problem", why, fix)
        return
    yield case("the linter", "no problem", "no problem", "")
    written = made.value["function"]
    tool = Tool(written["name"], written["description"], written["parameters"], function)
    for arguments, expected, advice in CALLS:
        call = Counter([tool]).serve_one(function.__name__, arguments)
        yours = call.outcome if call.outcome == expected else f"{call.outcome}: {call.content}"
        yield case(f"a call with {arguments}", expected, yours, advice)
