"""`tool_choice`: sent to the server, and enforced here too, because some servers ignore it."""

import json
from annotationlib import Format
from collections.abc import Sequence
from copy import deepcopy
from inspect import signature

from ..models import Json, Model, ModelError, Reply
from ..tools import Call, Limits, Tool

# When a call is required, the model still needs a way to say that none fits.
NO_TOOL = Tool(
    "no_tool",
    "For small talk, or when all that was asked is done.",
    {"type": "object", "properties": {}},
    lambda **_: "ok",
    final=True,
)


def takes_a_choice(model: Model) -> bool:
    """A model may take just messages and tools. Its type hints are left unread: they may fail."""
    return len(signature(model, annotation_format=Format.FORWARDREF).parameters) != 2


class Choice:
    """Holds a model to "auto", "none", "required" or the name of one tool."""

    def __init__(
        self, tools: Sequence[Tool], choice: str, limits: Limits, heard: Sequence[str] = ()
    ) -> None:
        names = [tool.name for tool in tools]
        if len(set(names)) < len(names):
            raise ValueError("Two tools have the same name.")
        if clash := {"auto", "none", "required", NO_TOOL.name} & set(names):
            raise ValueError(f"Rename the tool {clash.pop()!r}: tool_choice uses that word.")
        options = ["auto", "none", *(["required"] if tools else []), *names]
        if choice not in options:
            raise ValueError(f"tool_choice is {choice!r}. Use one of: {', '.join(options)}.")
        self.tools, self.choice, self.limits = tools, choice, limits
        self.heard = heard  # it grows as results come in
        self.resting: set[str] = set()  # tools that a forced call should not use this time
        self.calls_only = False  # set when the model's words would be of no use

    @property
    def allowed(self) -> Sequence[Tool]:
        if self.choice == "auto" and self.calls_only:
            return [*self.tools, NO_TOOL]
        if self.choice in ("auto", "required"):
            return self.tools
        return [tool for tool in self.tools if tool.name == self.choice]

    def ask(self, model: Model, messages: list[Json]) -> Reply:
        schemas = [tool.schema for tool in self.allowed or self.tools]
        if len(json.dumps([messages, schemas])) > self.limits.request_characters:
            raise ModelError("This turn has grown too long for the model. Ask for less at once.")
        choice = "required" if self.choice == "auto" and self.calls_only else self.choice
        if choice == "auto" or not takes_a_choice(model):
            return model(messages, schemas)
        if self.calls_only and getattr(model, "force_by_schema", False):
            schemas = [self._marked(tool) for tool in self.allowed or self.tools]
        return model(messages, schemas, tool_choice=choice)

    def _marked(self, tool: Tool) -> Json:
        """The schema, with notes for models/forcing.py: the ids that the model may write, and
        whether the tool is resting. Removing a tool instead would spoil the server's cache."""
        schema = deepcopy(tool.schema)
        parameters = schema["function"]["parameters"]
        for name, source in tool.sources.items():
            if source.pattern:
                rules = parameters["properties"][name]
                rules.get("items", rules)["x-heard"] = source.ids_in("\n".join(self.heard))
        if tool.name in self.resting:
            parameters["x-resting"] = True
        return schema

    def saw(self, calls: list[Call]) -> None:
        """Once the forced call is made the model is free again, or it could never answer."""
        if self.choice == "none":
            self.tools = []  # the server ignored "none", so stop showing the tools at all
        elif any(call.outcome != "skipped" and not call.to_correct for call in calls):
            self.choice = "auto"

    def problem(self) -> str | None:
        """What is wrong with answering in words now, if anything."""
        if self.choice in ("auto", "none"):
            return None
        return f"You must call {'a tool' if self.choice == 'required' else self.choice} first."
