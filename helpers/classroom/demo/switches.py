"""What the demo's switches mean, and which of their positions are recorded."""

from dataclasses import dataclass, replace

from helpers import connect
from helpers.classroom.demo.shops import DISCOUNT, SHOPS
from helpers.classroom.fault_menu import FAULTS, FOUR_RICE, Cue
from helpers.course import pin, recordings
from helpers.loop import Guards
from helpers.models import Connection, Model
from helpers.tools import Tool, Toolset

RECORDINGS, COURSE_LIVE, NO_FAULT = "Recordings", "Course model, live", "No fault"
# A shop's own instructions are written for a model that only makes calls.
SPEAKING = "You work at a shop. Use the tools for facts. Answer in one short sentence."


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
    vague = {"properties": {name: fields[name] | {"description": "a value"} for name in fields}}
    return replace(tool, description="gets data", parameters=tool.parameters | vague)


@dataclass(frozen=True)
class Switches:
    shop: str
    question: str
    speaker: str = "model"
    blur: bool = False
    model: str = RECORDINGS
    fault: str = NO_FAULT
    guards: Guards = Guards()

    @property
    def cue(self) -> Cue:
        return SHOPS[self.shop][1]

    @property
    def is_scripted(self) -> bool:
        """Recordings cannot cover every fault with every switch, so a script plays those turns."""
        on_cue = self.fault != NO_FAULT and self.question == self.cue.question
        return on_cue and self.model == RECORDINGS

    def tools(self) -> Toolset:
        tools = SHOPS[self.shop][0]()
        if self.speaker == "model":
            tools.speaking = SPEAKING
        tools = FAULTS[self.fault].tools(tools) if self.fault != NO_FAULT else tools
        return tools.holding(map(blurred, tools)) if self.blur else tools

    def __str__(self) -> str:
        off = [name for name, on in vars(self.guards).items() if not on]
        parts = [
            self.shop,
            "every reply is scripted" if self.is_scripted else self.model,
            f"{self.speaker} speaks",
            f"guards off: {', '.join(off)}" if off else "",
            "descriptions blurred" if self.blur else "",
            f"fault: {self.fault}" if self.fault != NO_FAULT else "",
        ]
        return " · ".join(filter(None, parts))


RECORDED = [
    Switches("Kirana", FOUR_RICE.question, "code"),
    Switches("Kirana", "Is toor dal 1kg in stock?", "code"),
    Switches("Kirana", FOUR_RICE.question, "model"),
    Switches("Kirana", FOUR_RICE.question, "code", blur=True),
    Switches("Kirana, with writes", "Set the stock of rice 5kg to 20.", "code"),
    Switches("Store", "Do you have headphones at Central?", "code"),
    Switches("Store", "Where is my order ORD-482913?", "code"),
    Switches("Store, with writes", "Move 2 headphones from Airport to Central.", "code"),
    Switches("Outdoor gear", DISCOUNT.question, "code"),
]
