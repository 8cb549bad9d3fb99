"""The faults that lesson 05 and the demo offer, and a `Trial` to play one in."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from helpers.classroom.transcript import Entry, entries
from helpers.loop import Turn, run_turn
from helpers.loop.history import opening
from helpers.models import Json, Model, Reply, ToolCall, faults
from helpers.tools import Limits, Toolset

HANG_SECONDS = 0.4  # stands for "for ever", so that nobody has to wait that long


@dataclass(frozen=True)
class Cue:
    """A question, the call that answers it, and what a model might get wrong about it."""

    question: str
    call: ToolCall
    invented: Json  # arguments that the customer never gave
    false_answer: str

    def script(self, tools: Toolset) -> Model:
        """A scripted model that behaves well: it makes the call and reads out the result."""
        describe = next(tool.describe for tool in tools if tool.name == self.call.name) or str

        def model(messages: list[Json], schemas: list[Json], **_: Any) -> Reply:
            results = [json.loads(m["content"]) for m in messages if m["role"] == "tool"]
            if not results or "error" in results[-1]:
                return Reply(calls=[replace(self.call)])
            is_bad = {"failed", "refused"} & set(results[-1])
            return Reply("Sorry, I could not find that out." if is_bad else describe(results[-1]))

        return model


BILL = ToolCall("bill_total", {"item": "rice 5kg", "qty": 4})
FOUR_RICE = Cue("What do 4 rice 5kg cost?", BILL, {"qty": 40}, "That is 1720 rupees.")


def _raise(**_: Any) -> None:
    raise OSError("the stock records cannot be opened")


def _hang(**_: Any) -> None:
    time.sleep(HANG_SECONDS)
    raise TimeoutError


@dataclass(frozen=True)
class Fault:
    story: str
    wrap: Callable[[Model, Cue], Model] = lambda model, cue: model
    function: Callable[..., None] | None = None  # runs in place of every tool that reads
    limits: Limits | None = Limits(steps=5)  # None leaves them to the model


def _opening(story: str, line: Callable[[Cue], str | ToolCall]) -> Fault:
    return Fault(story, lambda model, cue: faults.opens_with(model, line(cue)))


FAULTS = {
    "Skipped tool": _opening(
        "The first reply is an answer, with no call.", lambda cue: cue.false_answer
    ),
    "Invented arguments": _opening(
        "The first call holds a value that the customer never gave.",
        lambda cue: ToolCall(cue.call.name, cue.call.arguments | cue.invented),
    ),
    "Same call for ever": Fault(
        "Every reply repeats the first call.", lambda model, _: faults.stuck(model)
    ),
    "Answer contradicts result": Fault(
        "If the model is asked to speak after the result, it says something else.",
        lambda model, cue: faults.answers_with(model, cue.false_answer),
    ),
    "Broken JSON": _opening("The first call is cut short.", lambda cue: faults.cut_short(cue.call)),
    "Unknown tool": _opening("The first call names no real tool.", lambda _: ToolCall("ask_boss")),
    "Tool raises": Fault("The call is good, but the tool raises an exception.", function=_raise),
    "Tool hangs": Fault(
        "The call is good, but the tool gives no result. The wait is shortened here.",
        function=_hang,
        limits=Limits(steps=5, tool_seconds=HANG_SECONDS / 4),
    ),
    "Server says 429": Fault("The server is busy at first.", lambda model, _: faults.Busy(model)),
}


class Trial:
    """One turn with a fault in it. With no model, the cue's script gives every reply."""

    def __init__(
        self, question: str, tools: Toolset, model: Model | None, fault: Fault, cue: Cue
    ) -> None:
        self.tools = tools.holding(
            tool if tool.needs_yes else replace(tool, function=fault.function or tool.function)
            for tool in tools
        )
        self.model = fault.wrap(model or cue.script(tools), cue)
        self.limits = fault.limits or Limits(**getattr(model, "budget", {}))
        messages = opening(question, tools.prompt("model"), (), self.limits)
        self.turn = Turn(question, messages=messages)

    def run(self, **options: Any) -> None:
        """Play it through `run_turn`, which takes the options."""
        question = self.turn.question
        self.turn = run_turn(self.model, self.tools, question, limits=self.limits, **options)

    @property
    def boxes(self) -> list[Entry]:
        """The turn so far, with what a busy server sent, which the loop never sees."""
        boxes = entries(self.turn)
        if isinstance(self.model, faults.Busy) and self.model.statuses:
            sent = ", then ".join(map(str, self.model.statuses))
            boxes.insert(1, Entry("amber", "Server", f"sent status {sent} (scripted)"))
        return boxes
