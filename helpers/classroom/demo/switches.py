"""What the demo's switches mean: from their positions to one turn of the loop."""

from dataclasses import dataclass, field, replace
from typing import Any

from helpers import connect
from helpers.classroom.demo.shops import SHOPS
from helpers.classroom.fault_menu import FAULTS, Fault
from helpers.course import pin, recordings
from helpers.loop import Guards
from helpers.loop.turn import Event
from helpers.models import Connection, Json, Model, Reply, ToolCall
from helpers.tools import Call, Tool

RECORDINGS, COURSE_LIVE, NO_FAULT = "Recordings", "Course model, live", "No fault"


def model_menu(*more: Connection) -> dict[str, Model]:
    """The recordings, the course model, the model that the settings name, and any others."""
    menu: dict[str, Model] = {
        RECORDINGS: connect(mode="record" if recordings.being_made() else "recorded"),
        COURSE_LIVE: connect(mode="live"),
    }
    named = connect()
    for model in more if named.model == pin.NAME else (named, *more):
        name = f"{model.model}, live"
        menu[f"{name} ({len(menu) + 1})" if name in menu else name] = model
    return menu


def blurred(tool: Tool) -> Tool:
    """The same tool, with descriptions that say nothing."""
    fields = tool.parameters["properties"]
    vague = {name: {**rules, "description": "a value"} for name, rules in fields.items()}
    return replace(
        tool, description="gets data", parameters=tool.parameters | {"properties": vague}
    )


class StandIn:
    """A scripted model that behaves well: it makes one good call and reads out what came back."""

    def __init__(self, call: ToolCall) -> None:
        self.call, self.fact = call, ""

    def hear(self, event: Event) -> None:
        if isinstance(event, Call):
            self.fact = event.fact

    def __call__(self, messages: list[Json], tools: list[Json], **_: Any) -> Reply:
        return Reply(self.fact) if self.fact else Reply(calls=[replace(self.call)])


@dataclass(frozen=True)
class Switches:
    shop: str
    question: str
    model: str = RECORDINGS
    fault: str = NO_FAULT
    guards: Guards = field(default_factory=Guards)
    blur: bool = False

    @property
    def injected(self) -> Fault:
        return FAULTS.get(self.fault, Fault(""))

    @property
    def is_scripted(self) -> bool:
        """Recordings cannot cover every fault with every switch, so a script plays those turns."""
        on_cue = self.fault != NO_FAULT and self.question == SHOPS[self.shop].cue.question
        return on_cue and self.model == RECORDINGS

    def tools(self) -> list[Tool]:
        tools = self.injected.tools(SHOPS[self.shop].tools())
        return [blurred(tool) for tool in tools] if self.blur else tools

    def __str__(self) -> str:
        off = [name for name, on in vars(self.guards).items() if not on]
        parts = [
            self.shop,
            "every reply is scripted" if self.is_scripted else self.model,
            f"guards off: {', '.join(off)}" if off else "all guards on",
            "descriptions blurred" if self.blur else "",
            f"fault: {self.fault}" if self.fault != NO_FAULT else "",
        ]
        return " · ".join(filter(None, parts))
