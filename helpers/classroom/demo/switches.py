"""What the demo's switches mean, and which of their positions are recorded."""

from dataclasses import dataclass, replace

from helpers import connect, files
from helpers.classroom.fault_menu import FAULTS, FOUR_RICE, Cue, Fault, Trial
from helpers.course import pin, recordings
from helpers.loop import Guards
from helpers.models import Connection, Model, ToolCall
from helpers.paths import data_file, work_file
from helpers.shops import kirana, outdoor, store
from helpers.tools import Tool

RECORDINGS, COURSE_LIVE, NO_FAULT = "Recordings", "Course model, live", "No fault"
KIRANA_COPY, LEDGER_COPY = "demo_kirana.csv", "demo_store.sqlite"  # the only files it writes to
# One prompt for every shop when the model speaks. The demo's recordings were made with it.
SPEAKING = "You work at a shop. Use the tools for facts. Answer in one short sentence."

HEADPHONES = Cue(
    "Are there headphones at the Riverside store?",
    ToolCall("check_inventory", {"sku": "HEADPHONES", "storeId": "RIVERSIDE"}),
    {"storeId": "AIRPORT"},
    "Yes, we have 25 in stock.",
)
DISCOUNT = Cue(
    "What does P004 cost with 10% off?",
    ToolCall("calculate_total", {"product_ids": ["P004"], "discount_percent": 10}),
    {"discount_percent": 50},
    "That comes to $259.99.",
)

SHOPS = {  # how to make its tools, and the question that its faults are fitted to
    "Kirana": (lambda: kirana.tools(), FOUR_RICE),
    "Kirana, with writes": (lambda: kirana.tools(work_file(KIRANA_COPY), writes=True), FOUR_RICE),
    "Store": (lambda: store.tools(), HEADPHONES),
    "Store, with writes": (
        lambda: store.tools(store.Ledger(work_file(LEDGER_COPY)), asker="presenter"),
        HEADPHONES,
    ),
    "Outdoor gear": (lambda: outdoor.tools(), DISCOUNT),
}


def reset_copies() -> None:
    """Undo every write that the demo has made."""
    files.replace(work_file(KIRANA_COPY), data_file("kirana.csv").read_bytes())
    work_file(LEDGER_COPY).unlink(missing_ok=True)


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

    def trial(self, model: Model) -> Trial:
        tools = SHOPS[self.shop][0]()
        tools.speaking = SPEAKING
        if self.blur:
            tools = tools.holding(map(blurred, tools))
        fault = FAULTS.get(self.fault, Fault(NO_FAULT, limits=None))
        return Trial(self.question, tools, None if self.is_scripted else model, fault, self.cue)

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
