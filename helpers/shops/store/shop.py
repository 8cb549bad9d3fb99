"""What the store's read tools do. They refuse an unknown name themselves, gate or no gate."""

import json
from collections.abc import Callable, Collection
from typing import Any

from helpers.paths import data_file
from helpers.tools import Rejected

Result = dict[str, Any]
Stock = dict[str, dict[str, int]]  # stock["TABLET"]["CENTRAL"] is 5


def shipped_data() -> dict[str, Any]:
    return json.loads(data_file("store.json").read_bytes())


def require_known(kind: str, name: object, known: Collection[str]) -> None:
    """Having no such thing and having none left are different facts."""
    if not isinstance(name, str) or name not in known:
        raise Rejected(f"There is no {kind} {name!s:.60}. The {kind}s are {', '.join(known)}.")


def count_at(stock: Stock, sku: str, store: str) -> int:
    require_known("product", sku, stock)
    require_known("store", store, stock[sku])
    return stock[sku][store]


class Store:
    def __init__(self, read_stock: Callable[[], Stock] | None = None) -> None:
        data = shipped_data()
        self.orders: dict[str, Result] = data["orders"]
        self.stock: Callable[[], Stock] = read_stock or (lambda: data["stock"])

    def check_inventory(self, sku: str, storeId: str) -> Result:
        count = count_at(self.stock(), sku, storeId)
        status = "in stock" if count else "out of stock"
        return {"sku": sku, "storeId": storeId, "status": status, "available": count}

    def find_stores_with_stock(self, sku: str) -> Result:
        stock = self.stock()
        require_known("product", sku, stock)
        found = [{"storeId": store, "available": n} for store, n in stock[sku].items() if n]
        status = "in stock" if found else "out of stock at every store"
        return {"sku": sku, "status": status, "stores": found}

    def get_order_status(self, orderId: str) -> Result:
        if not isinstance(orderId, str) or orderId not in self.orders:
            raise Rejected(f"There is no order {orderId!s:.60}. Please check the id.")
        return {"orderId": orderId, **self.orders[orderId]}
