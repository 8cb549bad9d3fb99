"""The checks of exercise 06."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

from helpers.classroom.exercises.files import as_shop, verbatim
from helpers.classroom.exercises.samples import made_up_items, scratch_shop
from helpers.classroom.exercises.verdicts import (
    Case,
    Function,
    Outcome,
    Verdict,
    as_number,
    attempt,
    brief,
    check,
    checklist,
    crash_advice,
)
from helpers.classroom.transcript import transcript
from helpers.loop import Turn
from helpers.loop.checks import untraced_number
from helpers.loop.evidence import Evidence
from helpers.loop.numbers import tidy
from helpers.loop.wording import DENIAL
from helpers.shops.kirana import GST_PERCENT
from helpers.shops.money import rounded
from helpers.shops.shopfile import Item, read_shelf
from helpers.tools import Tool

NOISE = Decimal("0.000001")  # floats are not exact
HALF_A_PAISA = Decimal("0.005") + NOISE  # an exact half may be rounded either way
ROW_SHAPE = 'Each item needs a dictionary such as {"price": 380, "qty": 14}.'


@check("Task 1, load_shop")
def check_load(load_shop: Function) -> Iterator[Case]:
    for seed in range(3):
        items = made_up_items(seed)[: 6 - seed]
        with scratch_shop(items) as path:
            got = attempt(load_shop, path)
        tried = f"a file of {len(items)} items"
        if not isinstance(got.value, Mapping):
            advice = crash_advice(got) if got.error else "Return a dictionary, keyed by item name."
            if got.refused:
                advice += " A price may have paise, and a name may hold a comma."
            yield Case(tried, "a dictionary", str(got), advice)
            continue
        for name, row in as_shop(items).items():
            yours = got.value.get(name)
            advice = _row_advice(yours, row)
            if yours is None:
                advice = "Read the file at `path`, and keep every row, sold out or not."
            yield Case(f"{name!r}, in {tried}", str(row), brief(yours), advice)
        extra = len(got.value) > len(items)
        advice = "Skip the header, and start a new dictionary on each call." if extra else ""
        yield Case(tried, f"{len(items)} items", f"{len(got.value)} items", advice)


def _row_advice(yours: Any, row: Mapping[str, float]) -> str:
    if not isinstance(yours, Mapping) or not {"price", "qty"} <= set(yours):
        return ROW_SHAPE
    for key, convert in (("price", "float"), ("qty", "int")):
        if isinstance(yours[key], str):
            return f"The {key} is still text, and '2' * 3 is '222'. Convert it with {convert}()."
        if as_number(yours[key]) != as_number(row[key]):
            return f"That is not this item's {key}. Use the right row and column, and do not round."
    return ""


@check("Task 2, lookup_item")
def check_lookup(lookup_item: Function) -> Iterator[Case]:
    for seed in range(3):
        items = made_up_items(seed)
        plain, sold_out, _, short, long, _ = (item.name for item in items)
        shop = as_shop(items)
        for asked, name, if_missed in [
            (plain, plain, "Return the item's dictionary from the `shop` that was passed in."),
            ("saffron 1g", None, "Return None for an item that the shop does not have."),
            (plain.title(), plain, "Ignore capital letters: the shop's names are in lower case."),
            (f" {plain} ", plain, "Ignore spaces at the two ends of the name."),
            (sold_out, sold_out, "Sold out is not the same as not sold. Return it, with qty 0."),
            (short, short, "Match the whole name."),
            (long, long, "Match the whole name."),
            (f"roasted {plain}", None, "A similar name is another product. Match the whole name."),
            (plain[1:], None, "Part of a name is not a match. Match the whole name."),
        ]:
            mine = as_shop(items)
            got, row = attempt(lookup_item, mine, asked), shop.get(name or "")
            if got.error:
                advice = if_missed if isinstance(got.error, KeyError) else crash_advice(got)
            elif row is None or got.value is None:
                advice = "" if got.value is row else if_missed
            else:
                advice = _row_advice(got.value, row)
            if mine != shop:
                advice = "Looking must not change `shop`."
            yield Case(f"lookup_item(shop, {asked!r})", str(row), str(got), advice)


@check("Task 3, bill_total")
def check_bill(bill_total: Function) -> Iterator[Case]:
    for seed in range(3):
        items, rng = made_up_items(seed), Random(seed)
        odd, sold_out, _, usual, *_ = items
        shop = as_shop(items)
        for item, qty in [(usual, rng.randint(2, 7)), (odd, 3), (odd, 7), (usual, usual.qty)]:
            mine = as_shop(items)
            got = attempt(bill_total, mine, item.name, qty)
            exact = item.price * qty * (100 + GST_PERCENT) / 100
            advice = _total_advice(got, item, qty, exact)
            if mine != shop:
                advice = "A bill is only a quote. It must not change `shop`."
            tried = f"{qty} of {item.name!r}, price {item.price}, {item.qty} on the shelf"
            yield Case(tried, str(rounded(exact)), str(got), advice)
        for name, qty, why in [
            (usual.name, usual.qty + 1, f"{usual.qty} on the shelf"),
            (sold_out.name, 1, "sold out"),
            ("saffron 1g", 1, "not in the shop"),
        ]:
            got = attempt(bill_total, as_shop(items), name, qty)
            refused = got.refused or (got.error is None and got.value is None)
            advice = "" if refused else "Refuse an unknown item, or more than is on the shelf."
            yield Case(f"{qty} of {name!r}, {why}", "ValueError, or None", str(got), advice)


def _total_advice(got: Outcome, item: Item, qty: int, exact: Decimal) -> str:
    total = as_number(got.value)
    if got.error and not got.refused:
        return crash_advice(got)
    if got.value is None:
        last = " A customer may buy the last pack." if qty == item.qty else ""
        return f"This bill is allowed, so return its total.{last}"
    if total is None:
        return "Return just the number. The wrapper adds the words."
    if abs(total - exact) <= HALF_A_PAISA:
        whole_paise = abs(total - round(total, 2)) < NOISE
        return "" if whole_paise else "Round the total to two decimal places."
    if abs(total - item.price * qty) <= HALF_A_PAISA:
        return f"That is the cost before tax. Add {GST_PERCENT}% GST."
    if abs(total - exact) < 1:
        return "Close. Round once, at the end, to two decimal places."
    return f"The total is price times qty, plus {GST_PERCENT}% of that."


RANGE = 'Give qty a "minimum" of 1 and a "maximum" of 100.'
SCHEMA_TRIALS: list[tuple[str, dict[str, Any], bool, str]] = [
    ("lookup_item", {"item": "honey 250g"}, True, "It takes one argument: item, any string."),
    ("bill_total", {"item": "rava 2kg", "qty": 4}, True, "It takes item, any string, and qty."),
    ("lookup_item", {}, False, 'List item under "required".'),
    ("lookup_item", {"item": 5}, False, 'Give item the type "string".'),
    ("bill_total", {"item": ["rava"], "qty": 1}, False, 'Give item the type "string".'),
    ("bill_total", {"item": "rava 2kg"}, False, 'List both arguments under "required".'),
    ("bill_total", {"qty": 4}, False, 'List both arguments under "required".'),
    *(
        ("bill_total", {"item": "rava 2kg", "qty": qty}, False, 'Give qty the type "integer".')
        for qty in (2.5, "four", True)
    ),
    *(
        ("bill_total", {"item": "rava 2kg", "qty": qty}, 1 <= qty <= 100, RANGE)
        for qty in (-5, 0, 1, 100, 101)
    ),
]


@check("Task 4, my_schemas")
def check_schemas(my_schemas: Function) -> Iterator[Case]:
    got = attempt(my_schemas)
    read = attempt(_as_tools, got.value)
    if read.error or sorted(read.value, key=str) != ["bill_total", "lookup_item"]:
        advice = "Return a list of two schemas shaped like the example, with these names."
        advice = crash_advice(got) if got.error else advice
        yield Case("my_schemas()", "lookup_item and bill_total", str(got), advice)
        return
    for name, arguments, fits, advice in SCHEMA_TRIALS:
        valid = attempt(_fits, read.value[name], arguments)
        if valid.error:
            advice = 'This is not JSON Schema. Its types are "object", "string" and "integer".'
        yours = "an invalid schema" if valid.error else _fits_or_not(valid.value)
        advice = "" if valid.value is fits else advice
        yield Case(f"{name} {arguments}", _fits_or_not(fits), yours, advice)
    for name, tool in read.value.items():
        for what, text in attempt(_descriptions, tool).value or []:
            described = isinstance(text, str) and text.strip()
            advice = "" if described else 'Give every tool and every argument a "description".'
            yield Case(f"the description of {what} in {name}", "some words", brief(text), advice)


def _as_tools(schemas: Any) -> dict[str, Tool]:
    shown = [each["function"] for each in schemas if each["type"] == "function"]
    return {f["name"]: Tool(f["name"], f.get("description"), f["parameters"], dict) for f in shown}


def _fits(tool: Tool, arguments: dict[str, Any]) -> bool:
    return tool.validator.is_valid(arguments)


def _fits_or_not(fits: bool) -> str:
    return "fits" if fits else "does not fit"


def _descriptions(tool: Tool) -> list[tuple[str, Any]]:
    fields = tool.parameters["properties"].items()
    return [("the tool", tool.description), *((k, v.get("description")) for k, v in fields)]


@check("Task 5, untraced")
def check_untraced(untraced: Function) -> Iterator[Case]:
    rng = Random(0)
    for _ in range(3):
        qty, price, total = rng.randint(2, 9), rng.randint(20, 99), rng.randint(1100, 1999)
        results = f'{{"qty": {qty}, "price_rupees": {price}.5, "total_rupees": {total}}}'
        trials: list[tuple[str, list[float], str]] = [
            (f"That is {total + 7} rupees.", [total + 7], "Return the numbers that results lack."),
            (f"{qty} packs cost {total} rupees.", [], "Leave out numbers that are in the results."),
            (f"It comes to {total}.", [], "A full stop after a number is not part of it."),
            (f"Pay {total:,} rupees.", [], "1,596 and 1596 are one number. Drop the comma."),
            (f"It is {price}.50 each.", [], "37.50 and 37.5 are one number. Compare as floats."),
            (f"It is {price}.25 each.", [price + 0.25], "Keep the digits after the point."),
            (
                f"Pay {total // 10} rupees.",
                [total // 10],
                "159 is not 1596. Compare whole numbers.",
            ),
            ("Pay 3000, or 4000 with the bag.", [3000, 4000], "Return every untraced number."),
            ("Sorry, we do not sell that.", [], "An answer with no numbers gives an empty list."),
        ]
        for answer, expected, advice in trials:
            got = attempt(untraced, answer, results)
            numbers = attempt(_as_floats, got.value)
            if numbers.error:
                advice = crash_advice(got) if got.error else "Return a list of numbers."
            advice = "" if numbers.value == set(expected) else advice
            yield Case(f"{answer!r} against {results}", str(expected), str(got), advice)


def _as_floats(numbers: Any) -> set[float]:
    return {float(str(number).replace(",", "")) for number in numbers}


def am_i_done(
    tasks: list[Verdict], path: Path, tools: list[Tool], turns: list[Turn], saved: Path | None
) -> Verdict:
    shelf = read_shelf(path)
    tried = {call.name for turn in turns for call in turn.calls if call.outcome != "failed"}
    errors = [turn.text for turn in turns if turn.status == "model_error"]
    loose = [
        turn.question
        for turn in turns
        if turn.answer and untraced_number(tidy(turn.answer), Evidence.of(turn, tools=tools))
    ]
    missing = [
        turn
        for turn in turns
        for call in turn.calls
        if call.outcome == "rejected" and re.match("We (do not sell|have nothing)", call.fact)
        if not shelf.sizes(call.arguments["item"])
    ]
    text = saved.read_text(encoding="utf-8") if saved and saved.exists() else ""
    ask = "Run the cell that asks the questions."
    return checklist(
        [
            ("Tasks 1 to 4 pass", all(tasks), "Go back to the first check that has not passed."),
            (
                "Eight questions got a reply",
                len({turn.question for turn in turns}) >= 8 and not errors,
                errors[0] if errors else f"{ask} It needs eight different ones.",
            ),
            (
                "Each tool was called, or a bad call to it was caught",
                {"lookup_item", "bill_total"} <= tried,
                "Ask for a price and for a total. If a call failed, read its transcript.",
            ),
            (
                "Every number in every answer traces to a result",
                bool(turns) and not loose,
                f"Keep the loop's guards on, and ask again: {loose[0]}" if loose else ask,
            ),
            (
                "The missing item got an honest 'not stocked'",
                bool(missing) and all(_says_no(turn.text) for turn in missing),
                "Ask for something that is not in the file, and read what the customer is shown.",
            ),
            (
                "The transcript is saved",
                bool(turns) and all(verbatim(transcript(turn).text) in text for turn in turns),
                "Run the cell that saves it.",
            ),
        ]
    )


def _says_no(text: str) -> bool:
    return bool(DENIAL.search(tidy(text)) or "unavailable" in tidy(text))
