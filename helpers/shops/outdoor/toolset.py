"""The outdoor shop's tools as the model sees them, and their results as a customer sees them."""

import re
from functools import partial
from typing import Any

from helpers.loop.evidence import CODE
from helpers.loop.numbers import numbers_in, tidy
from helpers.shops.money import written
from helpers.shops.outdoor.chain import with_next_step
from helpers.shops.outdoor.checks import check_answer
from helpers.shops.outdoor.shop import Outdoor, Result
from helpers.tools import Rejected, Tool

PRODUCT_ID = {"type": "string", "minLength": 1, "maxLength": 40}


def tools(*, chain: bool = False) -> list[Tool]:
    """`search_products`, `get_product_details` and `calculate_total`.

    With `chain=True`, a search can tell the model to go on to a total: see chain.py.
    """
    shop = Outdoor()
    checks = (partial(check_answer, shop.products),)
    search = Tool(
        "search_products",
        "List the products in one category, with their ids and prices.",
        {
            "type": "object",
            "properties": {
                "category": {
                    "type": "string",
                    "description": "The kind of product",
                    "enum": shop.categories,
                },
                "max_price": {
                    "type": "number",
                    "description": "Highest price in dollars, 0 or more",
                    "minimum": 0,
                },
                "in_stock": {"type": "boolean", "description": "true for only what is in stock"},
            },
            "required": ["category"],
        },
        shop.search_products,
        check_source=_check_not_made_up,
        describe=_describe_search,
        answer_checks=checks,
    )
    details = Tool(
        "get_product_details",
        "Get the price, weight and stock of one product.",
        {
            "type": "object",
            "properties": {"product_id": {**PRODUCT_ID, "description": "An id, like 'P012'"}},
            "required": ["product_id"],
        },
        shop.get_product_details,
        describe=_describe_details,
        answer_checks=checks,
    )
    total = Tool(
        "calculate_total",
        "Total cost of one or more products, by id, with any discount taken off.",
        {
            "type": "object",
            "properties": {
                "product_ids": {
                    "type": "array",
                    "description": "1 to 20 ids, like ['P012', 'P015']",
                    "items": PRODUCT_ID,
                    "minItems": 1,
                    "maxItems": 20,
                },
                "discount_percent": {
                    "type": "number",
                    "description": "Percent off, from 0 to 100. Default 0",
                    "minimum": 0,
                    "maximum": 100,
                    "default": 0,
                },
            },
            "required": ["product_ids"],
        },
        shop.calculate_total,
        check_source=_check_not_made_up,
        describe=_describe_total,
        answer_checks=checks,
    )
    return [with_next_step(search) if chain else search, details, total]


def _check_not_made_up(heard: str, **arguments: Any) -> None:
    """A model likes to fill in an optional number. One that nobody said changes the answer."""
    text = re.sub(r"\bhalf\b", "50", CODE.sub(" ", tidy(heard)))
    said = {float(number.value) for number in numbers_in(text)}
    for name, harmless in (("max_price", None), ("discount_percent", 0)):
        if arguments.get(name) not in {*said, None, harmless}:
            raise Rejected(f"The customer did not give that {name}. Leave it out.", retry=True)


def _line(product: Result) -> str:
    price = written(product["price_dollars"])
    return f"{product['name']} ({product['id']}): ${price}, {product['status']}"


def _describe_search(result: Result) -> str:
    lines = [f"{_line(product)}." for product in result["products"]]
    return "\n".join(lines) or f"No {result['category']} matches that search."


def _describe_details(result: Result) -> str:
    return f"{_line(result)}, {result['weight_kg']} kg."


def _describe_total(result: Result) -> str:
    names = " and ".join(product["name"] for product in result["products"])
    off = f", after {result['discount_percent']:g}% off" if result["discount_percent"] else ""
    return f"{names}: ${written(result['total_dollars'])} in total{off or ', with no discount'}."
