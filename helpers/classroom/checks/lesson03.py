"""Lesson 03: the learner's dispatcher, and their new tool."""

import json

from helpers import by_hand
from helpers.classroom.exercises.scripts import tool_call
from helpers.classroom.exercises.verdicts import Cases, Function, attempt, brief, case, check
from helpers.models import Json

FUNCTIONS: dict[str, Function] = {**by_hand.FUNCTIONS, "opening_time": lambda: {"opens": "7 am"}}
BY_NAME = 'Find call["function"]["name"] in `functions`. Run it on **json.loads(its arguments).'
CAUGHT = 'Catch any exception, and return {"error": some text}. A result is sent as JSON.'
CALLS = [  # scripted: a name, its arguments, and what to try if the result is wrong
    ("lookup_item", '{"item": "tea 250g"}', BY_NAME),
    ("make_tea", "{}", CAUGHT),
    ("bill_total", '{"qty": 2, "item": "tea 250g"}', BY_NAME),
    ("opening_time", "{}", BY_NAME),
    ("lookup_item", '{"item": "te', CAUGHT),
    ("lookup_item", '{"item": "jam"}', CAUGHT),
    ("bill_total", '{"item": "tea 250g"}', CAUGHT),
]
UNDER = {35: ["salt 1kg", "milk 500ml"], 22.5: ["salt 1kg"], 22: []}
DEFINITION = {  # what to look at in the tool's definition, and what should be there
    "its name": (lambda f: f["name"], "items_under"),
    "it has a description": (lambda f: bool(f["description"].strip()), True),
    "its arguments": (lambda f: list(f["parameters"]["properties"]), ["max_price"]),
    "max_price's type": (lambda f: f["parameters"]["properties"]["max_price"]["type"], "number"),
    "what is required": (lambda f: f["parameters"]["required"], ["max_price"]),
}
OWN = {  # what no two tools may share
    "name": "Two tools have one name. If you used .copy(), your edits changed bill_tool too: "
    "use deepcopy, and run the notebook again from the top.",
    "description": "The model routes by descriptions. Write one that says what your tool does.",
}


@check("Your dispatcher")
def check_dispatcher(run_call: Function) -> Cases:
    for name, arguments, advice in CALLS:
        expected = by_hand.run_call(tool_call("call_1", name, arguments), FUNCTIONS)
        got = attempt(run_call, tool_call("call_1", name, arguments), FUNCTIONS)
        is_error = isinstance(got.value, dict) and "error" in got.value
        right = is_error if "error" in expected else got.value == expected
        right = right and not attempt(json.dumps, got.value).error
        yield case(f"{name} {arguments}", brief(expected), got, advice, right)


@check("Your tool")
def check_tool(functions: Json, tools: list[Json]) -> Cases:
    for price, items in UNDER.items():
        got = attempt(lambda limit: functions["items_under"](max_price=limit), price)
        advice = 'Keep each name whose float(row["price"]) is below max_price, in shop\'s order.'
        yield case(f"items_under({price})", {"items": items}, got, advice)
    for what, (find, expected) in DEFINITION.items():
        got = attempt(find, attempt(lambda: tools[-1]["function"]).value)
        advice = "End `tools` with a definition of items_under, shaped like bill_tool."
        yours = "missing" if got.error else str(got)
        yield case(f"The last tool: {what}", brief(expected), yours, advice)
    for key, advice in OWN.items():
        each = [str(attempt(lambda t, k: t["function"][k], tool, key)) for tool in tools]
        right = len(set(each)) == len(each)
        yield case(f"Each tool's {key}", "all different", "\n".join(each), advice, right)
