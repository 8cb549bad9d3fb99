"""`tool_choice`: sent to the server, and enforced here too, because some servers ignore it."""

from collections.abc import Sequence

from helpers.models import Json, Model, Reply
from helpers.tools import Call, Tool


class Choice:
    """Holds a model to "auto", "none", "required" or the name of one tool."""

    def __init__(self, tools: Sequence[Tool], choice: str) -> None:
        names = [tool.name for tool in tools]
        if len(set(names)) < len(names):
            raise ValueError("Two tools have the same name.")
        if clash := {"auto", "none", "required"} & set(names):
            raise ValueError(f"Rename the tool {clash.pop()!r}: tool_choice uses that word.")
        options = ["auto", "none", *(["required"] if tools else []), *names]
        if choice not in options:
            raise ValueError(f"tool_choice is {choice!r}. Use one of: {', '.join(options)}.")
        self.tools, self.choice = tools, choice

    @property
    def allowed(self) -> Sequence[Tool]:
        if self.choice in ("auto", "required"):
            return self.tools
        return [tool for tool in self.tools if tool.name == self.choice]

    def ask(self, model: Model, messages: list[Json]) -> Reply:
        schemas = [tool.schema for tool in self.allowed or self.tools]
        if self.choice == "auto":
            return model(messages, schemas)
        return model(messages, schemas, tool_choice=self.choice)

    def saw(self, calls: list[Call]) -> None:
        """Once the forced call is made the model is free again, or it could never answer."""
        if self.choice == "none":
            self.tools = []  # the server ignored "none", so stop showing the tools at all
        elif any(call.fact or call.outcome == "ran" for call in calls):
            self.choice = "auto"

    def problem(self) -> str | None:
        """What is wrong with answering in words now, if anything."""
        if self.choice in ("auto", "none"):
            return None
        return f"You must call {'a tool' if self.choice == 'required' else self.choice} first."
