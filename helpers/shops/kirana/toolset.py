"""The kirana's tools and instructions, as the model sees them."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from helpers.paths import data_file
from helpers.shops.kirana import wording
from helpers.shops.kirana.shop import Kirana
from helpers.shops.kirana.shopping_list import in_digits
from helpers.shops.kirana.unanswered import left_out, rules_out
from helpers.tools import Source, Tool, Toolset
from helpers.tools.tool import parameters

SYSTEM = (
    "Turn a grocery customer's message into tool calls, one call for each item. "
    "Copy item names as typed. Messages may be in Hinglish. Examples:\n"
    '"price of honey?" -> lookup_item(item="honey")\n'
    '"which candles do you sell" -> lookup_item(item="candles")\n'
    '"oats or poha, which is cheaper" -> lookup_item(item="oats"), lookup_item(item="poha")\n'
    '"2 oats and a honey" -> bill_total(item="oats", qty=2), bill_total(item="honey", qty=1)\n'
    '"bhaiya poha kitne ka hai" -> lookup_item(item="poha")\n'
    '"7 poha kitne ke" -> bill_total(item="poha", qty=7)\n'
    'then "no, make that 9" -> bill_total(item="poha", qty=9)\n'
    "Hindi numbers: ek 1, do 2, teen 3, char 4, paanch 5, chhe 6, saat 7, aath 8, nau 9, das 10.\n"
    # Left to itself a small model indents its JSON, and spends a third of its time on spaces.
    'If you reply in JSON, write it on one line: [{"name": "lookup_item", "arguments": '
    '{"item": "oats"}}, {"name": "lookup_item", "arguments": {"item": "poha"}}]'
)
SPEAKING = "You work at a grocery shop. Use the tools for facts. Answer in one short sentence."
ITEM = {
    "type": "string",
    "description": "Item name, without the quantity",
    "minLength": 1,
    "maxLength": 200,
}
QTY = {"type": "integer", "description": "How many packs", "minimum": 1, "maximum": 100}
NEW_QTY = {**QTY, "description": "The new number of packs", "minimum": 0, "maximum": 500}
WHICH = Source("name", "Which item do you mean?")


def tools(
    path: str | Path | None = None,
    *,
    writes: bool = False,
    columns: Mapping[str, str] | None = None,
) -> Toolset:
    """`lookup_item` and `bill_total` on a shop file, and with `writes=True`, `update_stock`.

    Where two of the file's columns could be meant, `columns` chooses: {"price": "MRP"}.
    """
    if writes and path is None:
        raise ValueError("Name the shop file to write to. The course's own is never changed.")
    shop = Kirana(data_file("kirana.csv") if path is None else path, columns)
    lookup = Tool(
        "lookup_item",
        "Get an item's price and stock.",
        parameters({"item": ITEM}),
        shop.lookup_item,
        describe=wording.describe_lookup,
        final=True,
    )
    bill = Tool(
        "bill_total",
        "Bill an item. Only when the customer says how many.",
        parameters({"item": ITEM, "qty": QTY}),
        shop.bill_total,
        check=shop.check_bill,
        check_question=shop.check_newest,
        sources={"qty": Source("number", "How many packs do you want?"), "item": WHICH},
        describe=wording.describe_bill,
        final=True,
    )
    update = Tool(
        "update_stock",
        "Change the stock count of an item.",
        parameters({"item": ITEM, "new_qty": NEW_QTY}),
        shop.update_stock,
        prepare=shop.prepare_update,
        check_question=lambda message, item, new_qty: shop.check_newest(message, item, new_qty),
        sources={"new_qty": Source("number", "What should the new count be?"), "item": WHICH},
        describe=wording.describe_update,
        final=True,
    )
    return Toolset(
        instructions=SYSTEM,
        speaking=SPEAKING,
        offer="I can tell you an item's price and stock, or make a bill. What do you need?",
        summary=partial(wording.basket_total, shop),
        left_out=lambda question, calls: left_out(shop.shelf(), question, calls),
        reword=lambda question: in_digits(shop.shelf(), question),
        rules_out=lambda text: rules_out(shop.shelf(), text),
    ).holding([lookup, bill, update] if writes else [lookup, bill])
