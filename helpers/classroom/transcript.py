"""A conversation, drawn so that it is plain who wrote each message and who ran what."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from helpers.classroom.page import View, card, code, raw_json, words
from helpers.classroom.responses import NO_REPLY, StandIn
from helpers.loop import Note, Turn
from helpers.loop.choice import NO_TOOL
from helpers.loop.telling import model_words
from helpers.models import Json, Reply
from helpers.tools import Call

OUTCOMES = {
    "ran": ("green", "ran {}"),
    "rejected": ("red", "rejected the call to {}"),
    "failed": ("red", "ran {}, and it failed"),
    "skipped": ("amber", "skipped the call to {}"),
    "held": ("amber", "is holding {} until a person types yes"),
    "declined": ("amber", "did not run {}: nobody typed yes"),
}
MOST_CALLS_DRAWN = 10
MOST_PROMPT_LINES = 5  # a longer system prompt is folded, or it would bury the conversation


@dataclass(frozen=True)
class Entry:
    """One box of a transcript."""

    tint: str
    who: str
    did: str
    said: str = ""  # words
    data: str = ""  # calls and results
    raw: Any = None
    folded: bool = False

    def view(self, with_json: bool = False) -> View:
        body = (words(self.said) if self.said else "") + (code(self.data) if self.data else "")
        if self.folded:
            body = f"<details><summary>show it</summary>{body}</details>"
        if with_json and self.raw is not None:
            body += raw_json(self.raw)
        backstage = self.who in ("Model", "Your code")  # the customer never sees these
        text = "\n    ".join(filter(None, [f"{self.who} · {self.did}", self.said, self.data]))
        return View(card(self.tint, self.who, self.did, body, indent=backstage), text)


def transcript(conversation: Turn | list[Json], by: str = "", with_json: bool = False) -> View:
    """Draw a `Turn`, or a list of messages built by hand.

    Messages do not say which model wrote them, so pass `by`, such as "smollm3-3b, recorded".
    """
    if isinstance(conversation, Turn):
        prompt = [_from_message(m) for m in conversation.messages[:1] if m["role"] == "system"]
        return joined(prompt + entries(conversation), with_json)
    if not by:
        raise ValueError("Say who replied, as in transcript(messages, by=llm.label).")
    for message in conversation:
        if isinstance(message, StandIn):  # the replies before it were real, and keep their label
            by = by.replace(NO_REPLY, message.earlier_source)
    return joined([_from_message(message, conversation, by) for message in conversation], with_json)


def joined(boxes: list[Entry], with_json: bool = False) -> View:
    views = [box.view(with_json) for box in boxes]
    return View("".join(view.html for view in views), "\n".join(view.text for view in views))


def entries(turn: Turn) -> list[Entry]:
    """A turn as boxes, from its question on. It may still be running."""
    boxes = [_from_message({"role": "user", "content": turn.question})]
    in_a_row = 0
    for event in turn.events:
        in_a_row = in_a_row + 1 if isinstance(event, Call) else 0
        if isinstance(event, Reply):
            by = "scripted" if event.model == "script" else f"{event.model}, {event.source}"
            boxes.append(_from_model(event.as_message(), by, event.raw))
        elif isinstance(event, Note):
            did = "did not accept that reply" + (", and asked again" if event.reprompt else "")
            boxes.append(Entry("red", "Your code", did, event.reprompt or event.problem))
        elif in_a_row <= MOST_CALLS_DRAWN:
            boxes.append(_from_call(event))
        elif in_a_row == MOST_CALLS_DRAWN + 1:
            boxes.append(Entry("amber", "Your code", "skipped more calls, which are not drawn"))
    if turn.status != "running":
        tint = "blue" if turn.status == "answered" else "amber"
        whose = "the model's words" if model_words(turn) else "words written by code"
        boxes.append(Entry(tint, "Customer", f"reads {whose} (status: {turn.status})", turn.text))
    return boxes


def _from_call(call: Call) -> Entry:
    if call.name == NO_TOOL.name:
        return Entry("grey", "Your code", f"runs nothing: {call.name} means that no tool is needed")
    tint, did = OUTCOMES[call.outcome]
    repairs = "\n".join(f"Repaired: {repair}" for repair in call.repairs)
    raw = {"role": "tool", "tool_call_id": call.id, "content": call.content}
    return Entry(tint, "Your code", did.format(call.name[:60]), repairs, call.content, raw)


def _from_model(message: Json, by: str, raw: Any = None) -> Entry:
    calls = [call["function"] for call in message.get("tool_calls") or []]
    lines = [f"{call['name']} {_as_text(call['arguments'])}" for call in calls[:MOST_CALLS_DRAWN]]
    if len(calls) > MOST_CALLS_DRAWN:
        lines.append(f"… and {len(calls) - MOST_CALLS_DRAWN} more")
    did = {0: "says", 1: "sends a tool call"}.get(len(calls), f"sends {len(calls)} tool calls")
    said = message.get("content") or ("" if calls else "(nothing)")
    return Entry("purple", "Model", f"{did} ({by})", said, "\n".join(lines), raw or message)


def _from_message(message: Json, conversation: Sequence[Json] = (), by: str = "") -> Entry:
    role, content = message["role"], str(message.get("content"))
    if isinstance(message, StandIn):
        return Entry("amber", "No model", "replied: this is an empty stand-in")
    if role == "assistant":
        return _from_model(message, by)
    if role == "tool":
        calls = (call for each in conversation for call in each.get("tool_calls") or [])
        names = {call.get("id"): call["function"]["name"] for call in calls}
        name = names.get(message.get("tool_call_id"), "a call")
        return Entry("green", "Your code", f"sends the result for {name}", "", content, message)
    if role == "system":
        long = len(content.splitlines()) > MOST_PROMPT_LINES
        return Entry("grey", "Your code", "sets the system prompt", content, "", message, long)
    first = next((each for each in conversation if each["role"] == "user"), message)
    if message is not first:  # a later question, or a re-prompt: the message does not say
        return Entry("blue", "Customer or your code", "sends a user message", content, raw=message)
    return Entry("blue", "Customer", "asks", content, raw=message)


def _as_text(arguments: Any) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
