"""One shop for every loop: the same descriptions, bounds, real-data checks and result wording."""

from collections.abc import Sequence
from typing import Any

from helpers import Rejected, Tool
from helpers.tools.tool import to_json


class SharedShop:
    """Our loop takes `tools` as they are. The others wrap `call`, and check names and types."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        self.tools = tools
        self.schemas = [tool.schema for tool in tools]

    def call(self, name: str, **arguments: Any) -> str:
        tool = {tool.name: tool for tool in self.tools}[name]
        try:
            for field, rules in tool.parameters["properties"].items():
                if "minimum" in rules:
                    _keep_within(field, arguments[field], rules["minimum"], rules["maximum"])
            if tool.check:
                tool.check(**arguments)
            return to_json(tool.function(**arguments))
        except Rejected as refusal:
            return to_json(refusal.result)


def _keep_within(field: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise Rejected(f"{field} must be a whole number from {least} to {most}, not {value}.")
