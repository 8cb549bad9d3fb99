"""The store's tools as the model sees them, and their results as a customer sees them."""

from difflib import get_close_matches
from functools import partial
from typing import Any

from helpers.shops.store.checks import check_answer
from helpers.shops.store.ledger import Ledger
from helpers.shops.store.shop import Result, Store, no_such, require_quoted_order
from helpers.shops.store.transfers import TransferDesk
from helpers.tools import Call, Tool

SYSTEM = (
    "You are the assistant of an electronics chain. Look up stock and orders with the tools. "
    "Never guess a count, an order id or a date."
)
ORDER_ID = {
    "type": "string",
    "description": "The customer's order id: ORD- and six digits",
    "pattern": "^ORD-[0-9]{6}$",
}
QTY = {"type": "integer", "description": "How many to move", "minimum": 1, "maximum": 100}


def tools(
    ledger: Ledger | None = None, *, asker: str = "", approver: str | None = None
) -> list[Tool]:
    """Three read tools. With a ledger they read its stock, and `propose_transfer` joins them.

    `asker` and `approver` name, for the audit log, who is chatting and who answers the request
    for a yes. They are one person unless you name both.
    """
    shop = Store(ledger.stock if ledger else None)
    stock = shop.stock()
    skus, stores = list(stock), list(next(iter(stock.values())))
    sku, branch = {"type": "string", "enum": skus}, {"type": "string", "enum": stores}
    checks = (partial(check_answer, skus, stores),)
    explain = partial(_name_the_unknown, skus, stores)
    reads = [
        Tool(
            "check_inventory",
            "How many of a product one named store has.",
            _parameters({"sku": sku, "storeId": branch}),
            shop.check_inventory,
            on_rejection=explain,
            describe=_describe_count,
            answer_checks=checks,
        ),
        Tool(
            "find_stores_with_stock",
            "Which stores have a product. Use it when no store is named.",
            _parameters({"sku": sku}),
            shop.find_stores_with_stock,
            on_rejection=explain,
            describe=_describe_stores,
            answer_checks=checks,
        ),
        Tool(
            "get_order_status",
            "Where an order is, and when it will be ready.",
            _parameters({"orderId": ORDER_ID}),
            shop.get_order_status,
            check_source=require_quoted_order,
            describe=_describe_order,
            answer_checks=checks,
        ),
    ]
    if ledger is None:
        return reads
    desk = TransferDesk(ledger, asker, asker if approver is None else approver)
    transfer = Tool(
        "propose_transfer",
        "Move stock from one store to another.",
        _parameters({"sku": sku, "from": branch, "to": branch, "qty": QTY}),
        desk.propose_transfer,
        prepare=desk.prepare,
        on_rejection=desk.note_rejection,
        describe=_describe_transfer,
        answer_checks=checks,
    )
    return [*reads, transfer]


def _parameters(fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields)}


def _name_the_unknown(skus: list[str], stores: list[str], call: Call) -> None:
    """The gate's error is for the model. If it cannot recover, the customer needs one too."""
    sent = call.arguments if isinstance(call.arguments, dict) else {}
    for kind, field, known in (("product", "sku", skus), ("store", "storeId", stores)):
        name = sent.get(field)
        if isinstance(name, str) and not get_close_matches(name.upper(), known):  # not "tablets"
            call.fact = no_such(kind, name, known)


def _describe_count(result: Result) -> str:
    stock = f"{result['available']} in stock" if result["available"] else "out of stock"
    return f"{result['sku']} at {result['storeId']}: {stock}."


def _describe_stores(result: Result) -> str:
    counts = [f"{each['available']} at {each['storeId']}" for each in result["stores"]]
    return f"{result['sku']}: {', '.join(counts) or result['status']}."


def _describe_order(result: Result) -> str:
    labels = {"storeId": " at ", "shelf": ", shelf ", "estimatedReady": ", estimated ready "}
    details = "".join(label + result[key] for key, label in labels.items() if key in result)
    return f"Order {result['orderId']} is {result['status'].replace('_', ' ').lower()}{details}."


def _describe_transfer(result: Result) -> str:
    return f"Moved {result['qty']} {result['sku']} from {result['from']} to {result['to']}."
