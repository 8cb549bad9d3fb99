"""The record of one turn: what was said, what ran, and what the person reads."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from ..models import Json, Reply
from ..tools import Call, Proposal, Toolset
from . import telling
from .choice import NO_TOOL


@dataclass
class Note:
    """The loop would not end the turn on the reply before this note."""

    problem: str
    reprompt: str = ""  # what the model was told, if anything


Event = Reply | Call | Note


@dataclass(repr=False)
class Turn:
    question: str
    speaker: str = "model"  # or "code": whose sentences the person reads
    tools: Toolset = field(default_factory=Toolset)
    events: list[Event] = field(default_factory=list)
    messages: list[Json] = field(default_factory=list)  # what the model was sent
    proposals: list[Proposal] = field(default_factory=list)  # its writes
    on_event: Callable[[Event], object] | None = None
    ending: str = "running"  # how the loop ended; `status` also knows what became of the writes
    words: str = ""  # the model's answer, once it has passed the checks
    why: str = ""  # what went wrong with the server

    @property
    def status(self) -> str:
        return telling.status(self.ending, self.calls)

    @property
    def text(self) -> str:
        """What to show a person. It is worked out afresh, so it reports a yes that came later."""
        return telling.text(self)

    @property
    def answer(self) -> str | None:
        return (telling.model_words(self) or self.text) if self.status == "answered" else None

    @property
    def calls(self) -> list[Call]:
        return [e for e in self.events if isinstance(e, Call) and e.name != NO_TOOL.name]

    @property
    def replies(self) -> list[Reply]:
        return [event for event in self.events if isinstance(event, Reply)]

    @property
    def notes(self) -> list[Note]:
        return [event for event in self.events if isinstance(event, Note)]

    @property
    def facts(self) -> str:
        """What the tools returned, in plain words."""
        return "\n".join(telling.facts(self.calls))

    @property
    def left_out(self) -> list[str]:
        return self.tools.left_out(self.question, self.calls) if self.tools.left_out else []

    def add_reply(self, reply: Reply) -> list[Call]:
        """Record a reply, and return its calls, each with an id that no other call has."""
        used = {message.get("tool_call_id") for message in self.messages}
        spare = (f"call{n:05}" for n in count(1))  # nine letters and digits suit every server
        for call in reply.calls:
            while not call.id.strip() or call.id in used:
                call.id = next(spare)
            used.add(call.id)
        self.add(reply, reply.as_message())
        step = len(self.replies)
        return [Call(call.name, call.arguments, id=call.id, step=step) for call in reply.calls]

    def add_results(self, calls: list[Call]) -> None:
        for call in calls:
            self.add(call, result_message(call))

    def ask_again(self, problem: str, advice: str) -> None:
        """Tell the model what is wrong, in an order of messages that every server takes."""
        last = self.messages[-1]
        if last["role"] == "tool":
            self.messages.append({"role": "assistant", "content": self.facts or "(no answer)"})
        elif not last["content"].strip():
            last["content"] = "(no answer)"
        note = Note(problem, f"{problem} {advice}")
        self.add(note, {"role": "user", "content": note.reprompt})

    def add(self, event: Event, message: Json | None = None) -> None:
        self.events.append(event)
        if message:
            self.messages.append(message)
        if self.on_event:
            self.on_event(event)

    def stop(self, ending: str, why: str = "") -> Turn:
        self.ending, self.why = ending, why
        return self

    def as_dict(self) -> dict[str, Any]:
        """The turn as plain JSON values."""
        keys = ("name", "arguments", "outcome", "result", "repairs")
        calls = [{key: getattr(call, key) for key in keys} for call in self.calls]
        calls = json.loads(json.dumps(calls), parse_constant=str)  # NaN is not JSON
        shown = ("status", "speaker", "answer", "text")
        return {**{key: getattr(self, key) for key in shown}, "calls": calls}

    def __repr__(self) -> str:
        return f"Turn(question={self.question!r}, status={self.status!r}, text={self.text!r})"


def result_message(call: Call) -> Json:
    return {"role": "tool", "tool_call_id": call.id, "name": call.name, "content": call.content}
