"""Lesson 04: the gate's three checks as we wrote them, and the trials of a learner's own."""

from typing import Any

from helpers.by_hand import FUNCTIONS, bill_tool, lookup_tool, shop
from helpers.classroom.exercises.verdicts import Cases, Function, Outcome, attempt, case, check

SCHEMAS = {t["function"]["name"]: t["function"]["parameters"] for t in (lookup_tool, bill_tool)}


def check_name(name: str, arguments: Any) -> str | None:
    known = ", ".join(FUNCTIONS)
    return None if name in FUNCTIONS else f"There is no tool {name}. The tools are: {known}."


def check_schema(name: str, arguments: Any) -> str | None:
    fields = SCHEMAS[name]["properties"]
    if type(arguments) is not dict or set(arguments) != set(fields):
        return f"The arguments must be exactly: {', '.join(fields)}."
    if type(arguments["item"]) is not str:
        return "item must be a string."
    qty = arguments.get("qty", 1)
    fits = type(qty) is int and 1 <= qty <= 100
    return None if fits else f"qty must be a whole number from 1 to 100, not {qty!r}."


def check_data(name: str, arguments: Any) -> str | None:
    item, qty = arguments["item"], arguments.get("qty", 0)
    if item not in shop:
        similar = [each for each in shop if each.split()[0] in item.lower()]
        return f"No item is named '{item}'. Similar names: {', '.join(similar) or 'none'}."
    left = int(shop[item]["qty"])
    return f"Cannot bill {qty}: only {left} of {item} in stock." if qty > left else None


OUR_CHECKS = [check_name, check_schema, check_data]
BILL, LOOK, RICE, DAL = "bill_total", "lookup_item", {"item": "rice 5kg"}, {"item": "toor dal 1kg"}
# A trial is a name, its arguments, and a word that the reason must hold ("" if the call is good).
NAMES = [(BILL, RICE, ""), ("give_discount", {}, BILL), (LOOK, RICE, ""), ("bill", RICE, LOOK)]
SHAPES = [
    *((BILL, RICE | {"qty": qty}, "") for qty in (1, 100)),
    *((BILL, RICE | {"qty": qty}, "qty or quantity") for qty in (-5, 0, 101, True, "4", 4.5, None)),
    *((LOOK, sent, "item") for sent in ({}, {"item": 5}, RICE | {"qty": 1}, ["item"], None)),
    *[(LOOK, RICE, ""), (BILL, RICE, "qty or quantity")],
]
STOCK = [
    *[(BILL, RICE | {"qty": 14}, ""), (BILL, RICE | {"qty": 15}, "14"), (LOOK, DAL, "")],
    (BILL, DAL | {"qty": 1}, "0 or sold out or out of stock"),
    *[(LOOK, {"item": "jam"}, "jam"), (BILL, {"item": "basmati rice 10kg", "qty": 1}, "basmati")],
]


def _trials(yours: Function, trials: list[Any], if_it_crashes: str) -> Cases:
    for name, arguments, words in trials:
        got = attempt(yours, name, arguments)
        reason = got.value.lower() if isinstance(got.value, str) else ""
        right = any(w in reason for w in words.split(" or ")) if words else got == Outcome(None)
        expected = f"a reason that contains {words}" if words else "None: the call is good"
        advice = if_it_crashes if got.error else f"Return {expected}."
        yield case(f"{name} {arguments}", expected, got, advice, right)


TYPES = "A lookup has no qty. Test a value's type before you compare it."
TEXT = 'Test `item in shop` first. Its values are text: use int(). A lookup has no "qty".'
try_name = check("Check 1: the name")(lambda f: _trials(f, NAMES, "Look only at name."))
try_schema = check("Check 2: the schema")(lambda f: _trials(f, SHAPES, TYPES))
try_data = check("Check 3: the real data")(lambda f: _trials(f, STOCK, TEXT))
