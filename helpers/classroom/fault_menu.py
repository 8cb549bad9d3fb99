"""The faults that lesson 05 and the demo offer, each fitted to a shop by a `Cue`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from helpers.classroom.transcript import Entry
from helpers.models import Model, ToolCall, faults
from helpers.tools import Limits, Tool

HANG_SECONDS = 0.4  # stands for "for ever", so that nobody has to wait that long


@dataclass(frozen=True)
class Cue:
    """A question, the call that answers it, and what a model might get wrong about it."""

    question: str
    call: ToolCall
    invented: dict[str, Any]  # arguments that the customer never gave
    false_answer: str


FOUR_RICE = Cue(
    "What do 4 rice 5kg cost?",
    ToolCall("bill_total", {"item": "rice 5kg", "qty": 4}),
    {"qty": 40},
    "That is 1720 rupees.",
)


class StillWaiting(Exception):
    """Ends a hang, which nothing in the loop would have ended."""


def _raise(**_: Any) -> None:
    raise OSError("the stock records cannot be opened")


def _hang(**_: Any) -> None:
    time.sleep(HANG_SECONDS)
    raise StillWaiting


@dataclass(frozen=True)
class Fault:
    story: str
    wrap: Callable[[Model, Cue], Model] = lambda model, cue: model
    function: Callable[..., None] | None = None  # runs in place of every tool that reads
    limits: Limits = Limits()

    def tools(self, tools: Sequence[Tool]) -> list[Tool]:
        return [
            replace(tool, function=self.function) if self.function and not tool.needs_yes else tool
            for tool in tools
        ]


FAULTS = {
    "Skipped tool": Fault(
        "The first reply is a confident answer, with no call.",
        lambda model, cue: faults.opens_with(model, cue.false_answer),
    ),
    "Invented arguments": Fault(
        "The first call holds a value that the customer never gave.",
        lambda model, cue: faults.opens_with(
            model, ToolCall(cue.call.name, cue.call.arguments | cue.invented)
        ),
    ),
    "Same call for ever": Fault(
        "Every reply repeats the first call.", lambda model, cue: faults.stuck(model)
    ),
    "Answer contradicts result": Fault(
        "The tool gives the right result, and the answer says something else.",
        lambda model, cue: faults.answers_with(model, cue.false_answer),
    ),
    "Broken JSON": Fault(
        "The first call's arguments stop before their closing brace.",
        lambda model, cue: faults.opens_with(model, faults.cut_short(cue.call)),
    ),
    "Unknown tool": Fault(
        "The first call names a tool that does not exist.",
        lambda model, cue: faults.opens_with(model, ToolCall("ask_manager", cue.call.arguments)),
    ),
    "Tool raises": Fault("The call is good, but the tool raises an exception.", function=_raise),
    "Tool hangs": Fault(
        "The call is good, but the tool gives no result. Both waits are shortened here.",
        function=_hang,
        limits=Limits(tool_seconds=HANG_SECONDS / 4),
    ),
    "Server says 429": Fault(
        "The server refuses the first request with status 429, which means too many requests.",
        lambda model, cue: faults.Busy(model),
    ),
}


def with_statuses(boxes: list[Entry], model: Model) -> list[Entry]:
    """Add what a busy server sent. The loop never sees that, so a turn does not record it."""
    if not (isinstance(model, faults.Busy) and model.statuses):
        return boxes
    sent = ", then ".join(map(str, model.statuses))
    at = next(n for n, box in enumerate(boxes, 1) if box.who == "Customer")
    return [*boxes[:at], Entry("amber", "Server", f"sent status {sent} (scripted)"), *boxes[at:]]
