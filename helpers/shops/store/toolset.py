"""The store's tools as the model sees them, and their results as a customer sees them."""

import re
from functools import partial

from helpers.shops.store.ledger import Ledger
from helpers.shops.store.shop import Result, Store
from helpers.shops.store.transfers import TransferDesk
from helpers.tools import Call, Source, Tool, Toolset
from helpers.tools.tool import parameters

SYSTEM = (
    "You are the assistant of an electronics chain. Look up stock and orders with the tools. "
    "Never guess a count, an order id or a date. If a store is named, check that store first. "
    "If it has none, then find the stores that do."
)
ORDER_ID = {
    "type": "string",
    "description": "The customer's order id: ORD- and six digits",
    "pattern": "^ORD-[0-9]{6}$",
}
QTY = {"type": "integer", "description": "How many to move", "minimum": 1, "maximum": 100}


def tools(ledger: Ledger | None = None, *, asker: str = "", approver: str | None = None) -> Toolset:
    """Three read tools. With a ledger they read its stock, and `propose_transfer` joins them.

    `asker` and `approver` name, for the audit log, who is chatting and who answers the request
    for a yes. They are one person unless you name both.
    """
    shop = Store(ledger.stock if ledger else None)
    stock = shop.stock()
    skus, stores = list(stock), list(next(iter(stock.values())))
    sku, branch = {"type": "string", "enum": skus}, {"type": "string", "enum": stores}
    product = Source("name", f"Which product do you mean: {', '.join(skus)}?")
    place = Source("name", f"Which store do you mean: {', '.join(stores)}?")
    reads = [
        Tool(
            "check_inventory",
            "How many of a product one named store has.",
            parameters({"sku": sku, "storeId": branch}),
            shop.check_inventory,
            sources={"sku": product, "storeId": place},
            describe=_describe_count,
        ),
        Tool(
            "find_stores_with_stock",
            "Which stores have a product. "
            "Use it when no store is named, or the named one has none.",
            parameters({"sku": sku}),
            shop.find_stores_with_stock,
            sources={"sku": product},
            final=True,
            describe=_describe_stores,
        ),
        Tool(
            "get_order_status",
            "Where an order is, and when it will be ready.",
            parameters({"orderId": ORDER_ID}),
            shop.get_order_status,
            sources={"orderId": Source("id", "Please give your order id, with its ORD-.")},
            final=True,
            describe=_describe_order,
        ),
    ]
    offer = "I can tell you which stores have a product, or where your order is."
    toolset = Toolset(SYSTEM, offer, left_out=partial(_left_out, skus)).holding(reads)
    if ledger is None:
        return toolset
    desk = TransferDesk(ledger, asker, asker if approver is None else approver)
    transfer = Tool(
        "propose_transfer",
        "Move stock from one store to another.",
        parameters({"sku": sku, "from": branch, "to": branch, "qty": QTY}),
        desk.propose_transfer,
        prepare=desk.prepare,
        on_rejection=desk.note_rejection,
        sources={
            "sku": product,
            "from": place,
            "to": place,
            "qty": Source("number", "How many should be moved?"),
        },
        describe=_describe_transfer,
        final=True,
    )
    return toolset + [transfer]


def _left_out(skus: list[str], question: str, calls: list[Call]) -> list[str]:
    """The products and orders that the question names, and that no call has been about."""
    asked = " ".join(str(call.arguments) for call in calls if call.fact).upper()
    names = {sku: sku.replace("_", " ").lower() for sku in skus}
    names |= {order: order for order in re.findall(r"ORD-\d{6}\b", question.upper())}
    named = (key for key in names if re.search(rf"(?i)\b{names[key].rstrip('s')}s?\b", question))
    return [names[key] for key in named if key not in asked]


def _describe_count(result: Result) -> str:
    stock = f"{result['available']} in stock" if result["available"] else "out of stock"
    return f"{result['sku']} at {result['storeId']}: {stock}."


def _describe_stores(result: Result) -> str:
    counts = [f"{each['available']} at {each['storeId']}" for each in result["stores"]]
    found = f"{', '.join(counts)}, and none at any other store" if counts else result["status"]
    return f"{result['sku']}: {found}."


def _describe_order(result: Result) -> str:
    labels = {"storeId": " at ", "shelf": ", shelf ", "estimatedReady": ", estimated ready "}
    details = "".join(label + result[key] for key, label in labels.items() if key in result)
    return f"Order {result['orderId']} is {result['status'].replace('_', ' ').lower()}{details}."


def _describe_transfer(result: Result) -> str:
    return f"Moved {result['qty']} {result['sku']} from {result['from']} to {result['to']}."
