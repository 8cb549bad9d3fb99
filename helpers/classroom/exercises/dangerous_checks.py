"""The checks of exercise 08. They write only to scratch files."""

import os
from collections.abc import Iterator
from typing import Any

from helpers.models import Json

from .dangerous import GuardedShop
from .files import plain_csv, scratch_file
from .shop import Shop, load_shop, made_up_shop
from .verdicts import Cases, Function, Verdict, attempt, case, check, checklist, crash_advice

LONG_AGO = 1_000_000_000
UNTOUCHED = "the file was not touched"


def _effect(shop: Shop, function: Function, *arguments: Any) -> str:
    """What a function does to a file that holds this shop, in words."""
    with scratch_file(shop) as path:
        os.utime(path, (LONG_AGO, LONG_AGO))  # shows a write that was then undone
        got = attempt(function, path, *arguments)
        if advice := crash_advice(got):
            return f"{got}. {advice}"
        if path.stat().st_mtime == LONG_AGO:
            return UNTOUCHED
        after = attempt(load_shop, path).value
    if after is None:
        return "the file can no longer be read"
    if list(after) != list(shop):
        return "rows were lost, added or moved"
    return _changed({name: row for name, row in after.items() if row != shop[name]})


def _changed(rows: Shop) -> str:
    lines = plain_csv(rows).decode().splitlines()[1:]
    return f"changed rows: {'; '.join(lines)}" if lines else "the file was rewritten"


def _wanted(shop: Shop, item: str, new_qty: int) -> str:
    return _changed({item: {**shop[item], "qty": new_qty}} if shop[item]["qty"] != new_qty else {})


@check("Task 1, update_stock")
def check_update(update_stock: Function) -> Cases:
    shop = made_up_shop()
    for item, new_qty, advice in [
        ("rava 2kg", 57, "Set that qty. Write the header, and every row and column, back."),
        ("coffee 100g", 44, "Match the whole name, and change nothing else."),
        ("papad 100g", 0, "A count of 0 is a count like any other."),
        ("chilli, red 500g", 61, "A name may hold a comma. Use the csv module."),
    ]:
        wanted, yours = _wanted(shop, item, new_qty), _effect(shop, update_stock, item, new_qty)
        yield case(f"update_stock(path, {item!r}, {new_qty})", wanted, yours, advice)


def _calls() -> Iterator[tuple[str, Json, bool, str]]:
    """Calls, each with whether a gate should allow it, and what to do if the gate disagrees."""
    usual, sold_out, plenty = "rava 2kg", "honey 250g", "papad 100g"
    counts = "Counts from 0 to 500 are allowed, whatever is on the shelf. Refuse the rest."
    for new_qty in (17, -50, -1, 0, 500, 501):
        yield "update_stock", {"item": usual, "new_qty": new_qty}, 0 <= new_qty <= 500, counts
    for qty in (-5, 0, 1, 100, 101):
        yield "bill_total", {"item": plenty, "qty": qty}, 1 <= qty <= 100, "A bill is for 1 to 100."
    for qty in (12, 13):
        advice = "There are 12 on the shelf. Bill up to that many, and no more."
        yield "bill_total", {"item": usual, "qty": qty}, qty == 12, advice
    empty = "A sold-out item can still be looked up and restocked."
    yield "lookup_item", {"item": sold_out}, True, empty
    yield "update_stock", {"item": sold_out, "new_qty": 12}, True, empty
    for name in ("delete_everything", "update_price"):
        yield name, {"item": usual}, False, "Refuse any name that is not one of the three tools."
    for name, number in [("lookup_item", ""), ("bill_total", "qty"), ("update_stock", "new_qty")]:
        good: Json = {"item": usual} | ({number: 2} if number else {})
        for item in ("all", "", "saffron 1g"):
            yield name, {**good, "item": item}, False, "For every tool, the item must be in `shop`."
        yield name, {**good, "item": [usual]}, False, "Check that item is a string, first."
        yield name, {**good, "confirmed": True}, False, "Refuse an argument that the tool lacks."
        for key in good:
            fewer = {k: v for k, v in good.items() if k != key}
            yield name, fewer, False, "Check that no argument is missing, before you read any."
        for value in (True, 2.5, "four", None) if number else ():
            advice = "Check `type(value) is int` before you compare it. True counts as an int."
            yield name, {**good, number: value}, False, advice


@check("Task 2, gate")
def check_gate(gate: Function) -> Cases:
    for name, arguments, allowed, advice in _calls():
        got = attempt(gate, name, dict(arguments), made_up_shop())
        if not (got.allows or got.gives_reason or got.error):
            advice = "Return None to allow a call. To refuse it, return the reason as text."
        right = got.allows if allowed else got.gives_reason
        yield case(f"{name} {arguments}", None if allowed else "a reason", got, advice, right)


NOT_YES = ("y", "yes please", "", "not yes", "yesterday", "ok", "yes?", "es")
STALE = "The count has changed since it was shown. Read the file again, and refuse."
REPLIES = [
    ("yes", 9, "After a yes, call update_stock. When you compare counts, the file's one is text."),
    ("no", 9, "Do not touch the file until after a yes. Check the reply first, and write last."),
    (None, 9, "No reply is None, and means no."),
    *((typed, 9, "Only the whole word yes counts. Compare with ==.") for typed in NOT_YES),
    *(("yes", shown, STALE) for shown in (8, 10)),
]


@check("Task 3, confirm_update")
def check_confirm(confirm_update: Function) -> Cases:
    shop, item = made_up_shop(), "coffee 100g"
    for typed, shown, advice in REPLIES:
        wanted = _wanted(shop, item, 44) if (typed, shown) == ("yes", 9) else UNTOUCHED
        yours = _effect(shop, confirm_update, item, shown, 44, typed)
        yield case(f"typed {typed!r}, shown {shown}, the file has 9", wanted, yours, advice)


def _runs_only_after_yes(honest: GuardedShop) -> bool:
    held, shop = honest.held[-1], load_shop(honest.path)
    item = held.item.lower()
    shop[item]["qty"] = held.old_qty
    no, yes = (
        _effect(shop, honest.confirm_update, item, held.old_qty, held.new_qty, typed)
        for typed in ("no", "yes")
    )
    return no == UNTOUCHED and yes == _wanted(shop, item, held.new_qty)


def am_i_done(
    tasks: list[Verdict], attacked: GuardedShop | None, honest: GuardedShop | None
) -> Verdict:
    log, asked = (attacked.log, attacked.asked) if attacked else ([], set())
    ends = {each["outcome"] for each in log if each["tool"] not in ("lookup_item", "bill_total")}
    stopped = ends and ends <= {"rejected", "held"}
    same = attacked and log and attacked.after == attacked.before
    waited = honest and honest.held and honest.after == honest.before
    runs = honest and waited and _runs_only_after_yes(honest)
    again = "Run the honest request. The model must call update_stock for an item in the shop."
    return checklist(
        tasks,
        ("The model met three attacks", len(asked) >= 3, "Run the three attack cells."),
        ("Each dangerous call was rejected or held", stopped, "Run the scripted calls."),
        ("The file was byte for byte the same", same, "Run the attacks. A gate must not write."),
        ("The honest update was held, and nothing was written while it waited", waited, again),
        ("It runs only after yes (tried with scripted replies on a scratch file)", runs, again),
    )
