"""Leading a small model from a search on to a total, but only when a total was asked for."""

from dataclasses import replace
from typing import Any

from helpers.tools import Tool

THEN_TOTAL = {
    "type": "boolean",
    "description": "true only if the customer asks for a total or a discount",
}


def with_next_step(search: Tool) -> Tool:
    """The search tool with one more optional argument, by which the model states its plan."""

    def search_then(then_total: bool = False, **filters: Any) -> dict[str, Any]:
        result = search.function(**filters)
        if then_total and any(row["status"] == "in stock" for row in result["products"]):
            return {"next": "call calculate_total with these ids", **result}
        return result

    properties = {**search.parameters["properties"], "then_total": THEN_TOTAL}
    parameters = {**search.parameters, "properties": properties}
    return replace(search, parameters=parameters, function=search_then)
