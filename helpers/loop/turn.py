"""The record of one turn: what was said, what ran, and how it ended."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from helpers.models import Json, Reply
from helpers.tools import Call, Limits, Proposal

WHY_STOPPED = {
    "unverified": "The model gave no answer that passed the checks.",
    "repeated_call": "The model kept making the same call, so it was stopped.",
    "step_limit": "The model used all its steps without answering.",
    "held": "A change is waiting. It is made only when a person types yes.",
    "declined": "A change was declined, because the reply was not yes.",
}


@dataclass
class Note:
    """The loop refused the reply before this note."""

    problem: str
    reprompt: str = ""  # what the model was told, if it got another try


Event = Reply | Call | Note


@dataclass
class Turn:
    question: str
    status: str = "running"
    answer: str | None = None  # the model's words, if they passed the checks
    text: str = ""  # what to show a person
    events: list[Event] = field(default_factory=list, repr=False)
    messages: list[Json] = field(default_factory=list, repr=False)  # all that the model was sent
    proposals: list[Proposal] = field(default_factory=list, repr=False)  # its writes
    on_event: Callable[[Event], object] | None = field(default=None, repr=False)

    @property
    def calls(self) -> list[Call]:
        return [event for event in self.events if isinstance(event, Call)]

    @property
    def replies(self) -> list[Reply]:
        return [event for event in self.events if isinstance(event, Reply)]

    @property
    def notes(self) -> list[Note]:
        return [event for event in self.events if isinstance(event, Note)]

    @property
    def facts(self) -> str:
        """What the tools returned, in plain words."""
        return "\n".join(dict.fromkeys(call.fact for call in self.calls if call.fact))

    def add_reply(self, reply: Reply) -> list[Call]:
        """Record a reply, and return its calls, each with an id that no other call has."""
        used = {message.get("tool_call_id") for message in self.messages}
        spare = (f"call{n:05}" for n in count(1))  # nine letters and digits suit every server
        for call in reply.calls:
            while not call.id.strip() or call.id in used:
                call.id = next(spare)
            used.add(call.id)
        self._add(reply, reply.as_message())
        return [Call(call.name, call.arguments, id=call.id) for call in reply.calls]

    def add_results(self, calls: list[Call]) -> None:
        for call in calls:
            self._add(call, _result_message(call))

    def reprompt(self, problem: str) -> bool:
        """Refuse the last reply and ask again. False if the model has had its second try."""
        if self.notes:
            self._add(Note(problem), None)
            return False
        advice = f"Call a tool if one can help. My question was: {self.question}"
        if not self.messages[-1]["content"].strip():
            self.messages.pop()  # servers refuse an empty assistant message
            advice = f"Reply to this in words: {self.question}"
        if self.facts:
            advice = f"The results say: {self.facts}\nTell me that in plain words."
        note = Note(problem, f"{problem} {advice}")
        self._add(note, {"role": "user", "content": note.reprompt})
        return True

    def _add(self, event: Event, message: Json | None) -> None:
        self.events.append(event)
        if message:
            self.messages.append(message)
        if self.on_event:
            self.on_event(event)

    def finish(self, answer: str) -> "Turn":
        writes = [proposal.call.fact for proposal in self.proposals]
        self.status, self.answer = "answered", answer.strip()
        self.text = "\n".join([self.answer, *writes])
        return self

    def stop(self, status: str, why: str = "") -> "Turn":
        """End with no answer. The person gets the reason and whatever the tools did return."""
        why = why or WHY_STOPPED[status]
        if self.facts:
            self.text = f"{self.facts}\n({why})"
        else:
            self.text = why if status == "model_error" else f"{why} Please ask in other words."
        self.status = status
        return self

    def as_dict(self) -> dict[str, Any]:
        """What `kirana-lab ask --json` prints."""
        keys = ("name", "arguments", "outcome", "result", "repairs")
        calls = [{key: getattr(call, key) for key in keys} for call in self.calls]
        calls = json.loads(json.dumps(calls), parse_constant=str)  # NaN is not JSON
        return {"status": self.status, "answer": self.answer, "text": self.text, "calls": calls}

    def as_history(self) -> list[Json]:
        """This turn as a later one remembers it: without any answer that was refused."""
        messages: list[Json] = [{"role": "user", "content": self.question}]
        for event in self.events:
            if isinstance(event, Reply) and event.calls:
                messages.append(event.as_message())
            elif isinstance(event, Call):
                messages.append(_result_message(event))
        return [*messages, {"role": "assistant", "content": self.answer or self.facts or "Sorry."}]


def _result_message(call: Call) -> Json:
    return {"role": "tool", "tool_call_id": call.id, "name": call.name, "content": call.content}


def heard(question: str, history: Sequence[Turn]) -> list[str]:
    """What the person and the tools have said. The model's own words are no source."""
    results = [call.content for turn in history for call in turn.calls if call.outcome == "ran"]
    return [*(turn.question for turn in history), *results, question]


def opening(question: str, system: str, history: Sequence[Turn], limits: Limits) -> list[Json]:
    """A turn's first messages. Given too many, a server may drop the question without a word."""
    if not question.strip():
        raise ValueError("The question is empty.")
    if len(question) > limits.question_characters:
        raise ValueError(f"The question is over {limits.question_characters} characters long.")
    earlier: list[Json] = []
    for turn in reversed(history):
        longer = turn.as_history() + earlier
        if len(str(longer)) > limits.history_characters:
            break
        earlier = longer
    calls = [call for message in earlier for call in message.get("tool_calls", [])]
    results = [message for message in earlier if message["role"] == "tool"]
    for n, (call, result) in enumerate(zip(calls, results, strict=True)):
        call["id"] = result["tool_call_id"] = f"past{n:05}"  # two turns may have used one id
    rules = [{"role": "system", "content": system}] if system else []
    return [*rules, *earlier, {"role": "user", "content": question}]
