"""One shop for every loop: the same descriptions, bounds, checks and results."""

import json
from typing import Any

from helpers import Rejected, Toolset
from helpers.tools import Call


class SharedShop:
    """Our loop takes `tools` as they are. The others wrap `call`, and check names and types."""

    def __init__(self, tools: Toolset, direct: bool = False) -> None:
        self.tools, self.direct = tools, direct
        self.instructions = tools.prompt("code" if direct else "model")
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
        if not self.direct or call.to_correct:
            return call.content
        if call.outcome == "ran" and tool.describe:
            call.fact = tool.describe(json.loads(call.content))
        return call.fact


def _keep_within(field: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise Rejected(f"{field} must be a whole number from {least} to {most}, not {value}.")
