"""The tools as typed functions, for the libraries that make a schema from type hints."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from benchmarks.loops import Shop


def typed_functions(shop: Shop, finish: Callable[[str], str] = str) -> list[Callable[..., str]]:
    """`finish` sees each result before the library does."""
    lookup, bill = (schema["function"] for schema in shop.schemas)
    item_field, qty_field = map(_field, bill["parameters"]["properties"].values())

    def lookup_item(item: Annotated[str, item_field]) -> str:
        return finish(shop.call("lookup_item", item=item))

    def bill_total(item: Annotated[str, item_field], qty: Annotated[int, qty_field]) -> str:
        return finish(shop.call("bill_total", item=item, qty=qty))

    lookup_item.__doc__, bill_total.__doc__ = lookup["description"], bill["description"]
    return [lookup_item, bill_total]


def _field(rules: dict[str, Any]) -> Any:
    """The bounds are in the schema, but the shop enforces them, so its wording is kept."""
    return Field(description=rules["description"], json_schema_extra=rules)
