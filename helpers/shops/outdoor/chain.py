"""Leading a small model from a search on to a total, but only when a total was asked for."""

from dataclasses import replace
from typing import Any

from helpers.tools import Tool


def with_next_step(search: Tool) -> Tool:
    """The search tool with two more optional arguments, in which the model states its plan."""
    plan = {
        "then_total": {
            "type": "boolean",
            "description": "true only if the customer asks for a total or a discount",
        },
        "discount_percent": {"type": "number", "description": "Percent off that total"},
    }

    def search_then(then_total: bool = False, discount_percent: float = 0, **filters: Any) -> Any:
        result = search.function(**filters)
        if then_total and any(row["status"] == "in stock" for row in result["products"]):
            step = f"call calculate_total with these ids and discount_percent {discount_percent}"
            return {"next": step, **result}
        return result

    parameters = {**search.parameters, "properties": search.parameters["properties"] | plan}
    return replace(search, parameters=parameters, function=search_then)
