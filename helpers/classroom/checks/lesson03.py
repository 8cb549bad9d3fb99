"""Lesson 03: the learner's dispatcher, and their new tool."""

from collections.abc import Iterator

from helpers import by_hand
from helpers.classroom.exercises.verdicts import Case, Function, attempt, brief, check
from helpers.models import Json

FUNCTIONS: dict[str, Function] = {**by_hand.FUNCTIONS, "opening_time": lambda: {"opens": "7 am"}}
BY_NAME = "Read the arguments with json.loads, pass them with **, and return the result."
CAUGHT = 'Catch the exception, and return a dictionary with the key "error".'
CALLS = [  # scripted: a name, its arguments, and what to try if the result is wrong
    ("lookup_item", '{"item": "tea 250g"}', BY_NAME),
    ("make_tea", "{}", CAUGHT),
    ("bill_total", '{"qty": 2, "item": "tea 250g"}', BY_NAME),
    ("opening_time", "{}", "Find the function in `functions`, so that any new tool works."),
    ("lookup_item", '{"item": "te', CAUGHT),
    ("lookup_item", '{"item": "jam"}', CAUGHT),
    ("bill_total", '{"item": "tea 250g"}', CAUGHT),
]
UNDER = {35: ["salt 1kg", "milk 500ml"], 22.5: ["salt 1kg"], 22: []}
DEFINITION = {  # what to look at in the tool's definition, and what should be there
    "its name": (lambda f: f["name"], "items_under"),
    "it has a description": (lambda f: bool(f["description"].strip()), True),
    "max_price's type": (lambda f: f["parameters"]["properties"]["max_price"]["type"], "number"),
    "what is required": (lambda f: f["parameters"]["required"], ["max_price"]),
}


def scripted(name: str, arguments: str) -> Json:
    return {"id": "call_1", "type": "function", "function": {"name": name, "arguments": arguments}}


@check("Your dispatcher")
def check_dispatcher(run_call: Function) -> Iterator[Case]:
    for name, arguments, advice in CALLS:
        expected = by_hand.run_call(scripted(name, arguments), FUNCTIONS)
        got = attempt(run_call, scripted(name, arguments), FUNCTIONS)
        is_error = isinstance(got.value, dict) and "error" in got.value
        right = is_error if "error" in expected else got.value == expected
        yield Case(f"{name} {arguments}", brief(expected), str(got), "" if right else advice)


@check("Your tool")
def check_tool(functions: Json, tools: list[Json]) -> Iterator[Case]:
    for price, items in UNDER.items():
        got = attempt(lambda limit: functions["items_under"](max_price=limit), price)
        advice = (
            'Keep each name whose float(row["price"]) is below max_price, in the file\'s order.'
        )
        right = got.value == {"items": items}
        yield Case(f"items_under({price})", brief({"items": items}), str(got), advice * (not right))
    last = attempt(lambda: tools[-1]["function"]).value
    for what, (find, expected) in DEFINITION.items():
        got = attempt(find, last)
        advice = "End `tools` with a definition of items_under, shaped like bill_tool."
        yours, right = "missing" if got.error else str(got), got.value == expected
        yield Case(f"The last tool: {what}", brief(expected), yours, advice * (not right))
