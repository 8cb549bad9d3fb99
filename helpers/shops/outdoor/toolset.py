"""The outdoor shop's tools as the model sees them, and their results as a customer sees them."""

from helpers.shops.money import written
from helpers.shops.outdoor.shop import Outdoor, Result
from helpers.tools import Source, Tool, Toolset

SYSTEM = (
    "You are the assistant of a camping shop. Reply with tool calls. First search each category "
    "that the customer needs. Then, if they want a total, total the products that fit, by id."
)
PRODUCT_ID = {"type": "string", "minLength": 1, "maxLength": 40}
WHICH = Source("id", "Which product do you mean?")


def tools() -> Toolset:
    """`search_products`, `get_product_details` and `calculate_total`."""
    shop = Outdoor()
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
        sources={"max_price": Source("number", "What is your highest price?")},
        describe=_describe_search,
    )
    details = Tool(
        "get_product_details",
        "Get the price, weight and stock of one product.",
        {
            "type": "object",
            "properties": {"product_id": {**PRODUCT_ID, "description": "The product's id"}},
            "required": ["product_id"],
        },
        shop.get_product_details,
        sources={"product_id": WHICH},
        describe=_describe_details,
    )
    total = Tool(
        "calculate_total",
        "Total cost of one or more products, by id, with any discount taken off.",
        {
            "type": "object",
            "properties": {
                "product_ids": {
                    "type": "array",
                    "description": "The products' ids",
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
        sources={"product_ids": WHICH, "discount_percent": Source("number", "What discount?")},
        final=True,
        describe=_describe_total,
    )
    offer = "I can find tents, sleeping bags and backpacks, and total them."
    return Toolset(instructions=SYSTEM, offer=offer).holding([search, details, total])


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
