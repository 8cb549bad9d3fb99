"""The kirana's tools as the model sees them, and their results as a customer sees them."""

from functools import partial
from pathlib import Path
from typing import Any

from helpers.loop.numbers import numbers_in, tidy
from helpers.paths import data_file
from helpers.shops.kirana.checks import check_answer
from helpers.shops.kirana.shop import GST_PERCENT, Kirana, Result
from helpers.shops.money import written
from helpers.shops.shopfile import without_size
from helpers.tools import Rejected, Tool

ITEM = {
    "type": "string",
    "description": "Item name, like 'besan 500g' or 'jam'",
    "minLength": 1,
    "maxLength": 200,
}
QTY = {"type": "integer", "description": "How many packs", "minimum": 1, "maximum": 100}
NEW_QTY = {
    "type": "integer",
    "description": "The new number of packs",
    "minimum": 0,
    "maximum": 500,
}


def tools(path: str | Path | None = None, *, writes: bool = False) -> list[Tool]:
    """`lookup_item` and `bill_total` on a shop file, and with `writes=True`, `update_stock`."""
    if writes and path is None:
        raise ValueError("Name the shop file to write to. The course's own is never changed.")
    shop = Kirana(data_file("kirana.csv") if path is None else path)
    checks = (partial(check_answer, shop.file),)
    lookup = Tool(
        "lookup_item",
        "Check whether an item is in stock, and its price.",
        _parameters(item=ITEM),
        shop.lookup_item,
        check=shop.find,
        check_source=_check_item_was_given,
        describe=_describe_lookup,
        answer_checks=checks,
    )
    bill = Tool(
        "bill_total",
        f"Total cost of several packs, with {GST_PERCENT}% GST. Use it whenever the customer says "
        "how many, as in 'What do 3 of them cost?'",
        _parameters(item=ITEM, qty=QTY),
        shop.bill_total,
        check=shop.check_bill,
        check_source=_check_quantity_was_given,
        describe=_describe_bill,
        answer_checks=checks,
    )
    update = Tool(
        "update_stock",
        "Change the stock count of an item.",
        _parameters(item=ITEM, new_qty=NEW_QTY),
        shop.update_stock,
        prepare=shop.prepare_update,
        describe=_describe_update,
        answer_checks=checks,
    )
    return [lookup, bill, update] if writes else [lookup, bill]


def _parameters(**fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields)}


def _check_item_was_given(heard: str, item: str) -> None:
    """A small model sometimes copies an example from the description into its call."""
    if f"'{item}'" in str(ITEM["description"]) and without_size(item) not in tidy(heard):
        advice = f"'{item}' is only an example. Use the item that the customer named."
        raise Rejected(advice, retry=True)


def _check_quantity_was_given(heard: str, item: str, qty: int) -> None:
    """Asked "how many are left?", a model may make up a quantity and send a bill for it."""
    _check_item_was_given(heard, item)
    heard = tidy(heard)
    given = {number.value for number in numbers_in(heard) if not number.is_size}
    if "how many" in heard and not given:
        advice = f"The customer gave no quantity. Call lookup_item with item '{item}'."
        raise Rejected(advice, retry=True)


def _describe_lookup(result: Result) -> str:
    stock = f"{result['packs_left']} in stock" if "packs_left" in result else "sold out"
    return f"{result['item']}: {written(result['price_rupees'])} rupees each, {stock}."


def _describe_bill(result: Result) -> str:
    total = written(result["total_rupees"])
    return f"{result['qty']} x {result['item']}: {total} rupees in total, with {GST_PERCENT}% GST."


def _describe_update(result: Result) -> str:
    return f"Stock of {result['item']} changed from {result['old_qty']} to {result['new_qty']}."
