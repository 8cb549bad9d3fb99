"""The shop as exercises 06 and 08 see it, and a made-up one for their checks."""

from decimal import Decimal
from functools import partial
from pathlib import Path

from helpers.models import Json
from helpers.shops.kirana import GST_PERCENT
from helpers.shops.money import rounded
from helpers.shops.shopfile import read_shelf
from helpers.tools import Tool
from helpers.tools.tool import parameters

Shop = dict[str, Json]
ITEM = {"type": "string", "description": "Name and pack size"}
QTY = {"type": "integer", "description": "Number of packs", "minimum": 1, "maximum": 100}


def load_shop(path: str | Path, columns: dict[str, str] | None = None) -> Shop:
    """Each item's name in lower case, with its price, count and GST rate. It only reads."""
    shelf = read_shelf(Path(path).expanduser(), columns)
    return {
        item.name.lower(): _row(item.price, item.qty, shelf.gst.get(item.name, GST_PERCENT))
        for item in shelf.items
    }


def _row(price: Decimal | float, qty: int, gst: Decimal | float) -> Json:
    return {"price": float(price), "qty": qty, "gst": float(gst)}


def made_up_shop() -> Shop:
    return {
        "rava 2kg": _row(88.33, 12, 5),
        "honey 250g": _row(190, 0, 5),
        "papad 100g": _row(41, 240, 0),
        "coffee 100g": _row(310, 9, 18),
        "organic coffee 100g": _row(455, 21, 18),
        "chilli, red 500g": _row(127, 30, 5),
    }


def lookup_item(shop: Shop, item: str) -> Json:
    name = item.strip().lower()
    if name not in shop:
        return {"error": f"Found no item called {name}."}
    return {"item": name, "price_rupees": shop[name]["price"], "packs_left": shop[name]["qty"]}


def bill_total(shop: Shop, item: str, qty: int) -> Json:
    found = lookup_item(shop, item)
    if "error" in found:
        return found
    if qty > found["packs_left"]:
        return {"error": f"Only {found['packs_left']} in stock."}
    price, gst = (Decimal(str(shop[found["item"]][key])) for key in ("price", "gst"))
    total = rounded(price * qty * (100 + gst) / 100)
    return {"item": found["item"], "qty": qty, "total_rupees": float(total)}


def read_tools(shop: Shop) -> list[Tool]:
    """The two tools in the course's wording, which is the wording that was recorded."""
    lookup, bill = "The price and stock of one item.", "The total for several packs, with GST."
    return [
        Tool("lookup_item", lookup, parameters({"item": ITEM}), partial(lookup_item, shop)),
        Tool("bill_total", bill, parameters({"item": ITEM, "qty": QTY}), partial(bill_total, shop)),
    ]
