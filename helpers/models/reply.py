"""What a model sends back, in one shape for every server."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
NATIVE = "as_it_came"  # a message's key for the parts that only its own wire format understands


class ModelError(Exception):
    """No usable reply came. The message gives the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()  # Jupyter shows these lines in place of a traceback.


@dataclass
class ToolCall:
    """A request to run a tool. Nothing here has been checked, and nothing has run."""

    name: str
    arguments: Any = field(default_factory=dict)  # as sent: JSON text, an object, or rubbish
    id: str = ""
    extra: Json = field(default_factory=dict)  # fields that the server wants back


@dataclass
class Reply:
    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    cut_off: bool = False  # the server stopped it before it was whole
    model: str = "script"
    source: str = "scripted"  # or "recorded", or "live"
    tokens: int = 0  # read plus written, if the server counted them
    extra: Json = field(default_factory=dict)
    thought: bool = False  # it came with reasoning, which is in `extra`
    raw: Any = field(default=None, repr=False)  # the body as it arrived

    def as_message(self) -> Json:
        """This reply as the next message of the conversation."""
        message = {**self.extra, "role": "assistant", "content": self.text}
        if self.calls:
            message["tool_calls"] = [
                {**c.extra, "id": c.id, "function": {"name": c.name, "arguments": c.arguments}}
                for c in self.calls
            ]
        return message


# Called as model(messages, schemas), with tool_choice=... added when that is not "auto".
Model = Callable[..., Reply]
