"""One shop for every loop: the same descriptions, bounds, checks and results."""

from typing import Any

from helpers import Rejected, Toolset
from helpers.tools import Call


class SharedShop:
    """Our loop takes `tools` as they are. The others wrap `call`, and check names and types."""

    def __init__(self, tools: Toolset) -> None:
        self.tools, self.instructions = tools, tools.prompt("model")
        self.schemas = [tool.schema for tool in tools]
        self.calls: list[Call] = []  # each one that reached the shop

    def call(self, name: str, **arguments: Any) -> str:
        tool = {tool.name: tool for tool in self.tools}[name]
        call = Call(name, arguments)
        try:
            for field, rules in tool.parameters["properties"].items():
                if "minimum" in rules:
                    _keep_within(field, arguments[field], rules["minimum"], rules["maximum"])
            if tool.check:
                tool.check(**arguments)
            call.end("ran", tool.function(**arguments))
        except Rejected as refusal:
            call.end("rejected", refusal.result, refusal.fact)
        self.calls.append(call)
        return call.content


def _keep_within(field: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise Rejected(f"{field} must be a whole number from {least} to {most}, not {value}.")
