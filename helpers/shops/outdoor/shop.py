"""What the outdoor shop's tools do, and when the real data forbids it."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from helpers.paths import data_file
from helpers.shops.money import rounded
from helpers.tools import Rejected

Result = dict[str, Any]


@dataclass(frozen=True)
class Product:
    id: str
    name: str
    category: str
    price: Decimal
    in_stock: bool
    kg: Decimal

    @property
    def listing(self) -> Result:
        status = "in stock" if self.in_stock else "sold out"
        return {"id": self.id, "name": self.name, "price_dollars": self.price, "status": status}


class Outdoor:
    def __init__(self) -> None:
        rows = json.loads(data_file("outdoor.json").read_bytes(), parse_float=Decimal)
        self.products = [Product(**row) for row in rows]
        self.categories = list(dict.fromkeys(product.category for product in self.products))

    def find(self, product_id: str) -> Product:
        """The product with this id, or with exactly this name."""
        for product in self.products:
            if product_id.strip().casefold() in (product.id.casefold(), product.name.casefold()):
                return product
        # No retry: a model that is asked to correct an id picks some other product.
        raise Rejected(f"There is no product {product_id}.")

    def search_products(
        self, category: str, max_price: float | None = None, in_stock: bool = False
    ) -> Result:
        if category not in self.categories:
            raise Rejected(f"The categories are: {', '.join(self.categories)}.", retry=True)
        found = [
            product.listing
            for product in sorted(self.products, key=lambda product: product.price)
            if product.category == category
            and (max_price is None or product.price <= Decimal(str(max_price)))
            and (product.in_stock or not in_stock)
        ]
        return {"category": category, "products": found}

    def get_product_details(self, product_id: str) -> Result:
        product = self.find(product_id)
        return {**product.listing, "category": product.category, "weight_kg": product.kg}

    def calculate_total(self, product_ids: list[str], discount_percent: float = 0) -> Result:
        """An id that is listed twice is bought twice."""
        if not 0 <= discount_percent <= 100:
            raise Rejected(f"A discount is from 0 to 100 percent, not {discount_percent}.")
        products = [self.find(product_id) for product_id in product_ids]
        for product in products:
            if not product.in_stock:
                raise Rejected(f"{product.name} is sold out.", id=product.id, status="sold out")
        subtotal = sum((product.price for product in products), Decimal(0))
        # Round once and subtract. Rounding the total too could leave the bill a cent out.
        discount = rounded(subtotal * Decimal(str(discount_percent)) / 100)
        return {
            "products": [{"id": p.id, "name": p.name, "price_dollars": p.price} for p in products],
            "subtotal_dollars": subtotal,
            "discount_percent": discount_percent,
            "discount_dollars": discount,
            "total_dollars": subtotal - discount,
        }
