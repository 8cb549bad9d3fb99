"""The outdoor shop's tools as the model sees them, and their results as a customer sees them."""

import re
from functools import partial

from helpers.shops.money import written
from helpers.shops.outdoor.shop import Outdoor, Result
from helpers.tools import Call, Source, Tool, Toolset
from helpers.tools.tool import parameters

SYSTEM = (
    "Turn a camping shop customer's message into tool calls. Example:\n"
    '"What do your priciest stove and a lamp under $30 come to?"\n'
    'Step 1: search_products(category="stove"), search_products(category="lamp", max_price=30)\n'
    "Step 2: calculate_total with the id of the stove with the highest price, and the lamp's id"
)
SPEAKING = "You work at a camping shop. Use the tools for facts. Answer in one short sentence."
PRODUCT_ID = {"type": "string", "minLength": 1, "maxLength": 40}
PRODUCT_IDS = {
    "type": "array",
    "description": "The products' ids",
    "items": PRODUCT_ID,
    "minItems": 1,
    "maxItems": 20,
}
MAX_PRICE = {"type": "number", "description": "Highest price in dollars, 0 or more", "minimum": 0}
IN_STOCK = {"type": "boolean", "description": "true for only what is in stock"}
DISCOUNT = {
    "type": "number",
    "description": "Percent off, from 0 to 100. Default 0",
    "minimum": 0,
    "maximum": 100,
    "default": 0,
}
WHICH = Source("id", "Which product do you mean?", pattern=r"P\d{3}")


def tools() -> Toolset:
    """`search_products`, `get_product_details` and `calculate_total`."""
    shop = Outdoor()
    category = {"type": "string", "description": "The kind of product", "enum": shop.categories}
    search = Tool(
        "search_products",
        "List the products in one category, cheapest first, with their ids and prices.",
        parameters({"category": category}, max_price=MAX_PRICE, in_stock=IN_STOCK),
        shop.search_products,
        sources={"max_price": Source("number", "What is your highest price?")},
        describe=_describe_search,
    )
    details = Tool(
        "get_product_details",
        "Get the weight and other details of a product. Not needed for a total.",
        parameters({"product_id": {**PRODUCT_ID, "description": "The product's id"}}),
        shop.get_product_details,
        sources={"product_id": WHICH},
        describe=_describe_details,
    )
    total = Tool(
        "calculate_total",
        "Total cost of one or more products, by id, with any discount taken off.",
        parameters({"product_ids": PRODUCT_IDS}, discount_percent=DISCOUNT),
        shop.calculate_total,
        sources={"product_ids": WHICH, "discount_percent": Source("number", "What discount?")},
        final=True,
        describe=_describe_total,
    )
    return Toolset(
        instructions=SYSTEM,
        speaking=SPEAKING,
        offer="I can find tents, sleeping bags and backpacks, and total them.",
        summary=partial(_not_in_the_total, shop),
        left_out=partial(_categories_left_out, shop),
    ).holding([search, details, total])


def _not_in_the_total(shop: Outdoor, calls: list[Call]) -> str:
    """A total must not look whole when something that was searched for is missing from it."""
    results = [call.result for call in calls if call.outcome == "ran"]
    bought = [
        p["id"] for result in results if "total_dollars" in result for p in result["products"]
    ]
    searched = [result["category"] for result in results if "category" in result]
    missing = set(searched) - {shop.find(each).category for each in bought}
    return f"That total includes no {' or '.join(sorted(missing))}." if bought and missing else ""


def _categories_left_out(shop: Outdoor, question: str, calls: list[Call]) -> list[str]:
    """The kinds of product that the question names, and that no call has been about."""
    seen = " ".join(call.content for call in calls if not call.to_correct)
    done = {p.category for p in shop.products if p.id in seen or f'"{p.category}"' in seen}
    named = (kind for kind in shop.categories if re.search(rf"(?i)\b{kind}s?\b", question))
    return [kind for kind in named if kind not in done]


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
