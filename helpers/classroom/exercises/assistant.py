"""Exercise 06: the two things that the learner's loop is given, `ask` and `run`."""

import json
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from helpers.classroom.exercises.files import save_note
from helpers.classroom.exercises.shop import Shop, read_tools
from helpers.classroom.exercises.verdicts import Function, attempt
from helpers.classroom.page import View, table
from helpers.classroom.responses import StandIn
from helpers.classroom.transcript import transcript
from helpers.models import Connection, Json, ModelError
from helpers.tools import Counter, Tool


@dataclass
class Chat:
    """One question's messages, what the loop returned, and which model replied."""

    question: str
    messages: list[Json] = field(repr=False)
    answer: str | None
    by: str
    sent: list[Json] = field(default_factory=list, repr=False)  # `messages`, from `as_sent`

    @property
    def calls(self) -> list[Json]:
        return [call["function"] for m in self.messages for call in m.get("tool_calls") or []]

    @property
    def results(self) -> list[str]:
        return _results(self.sent or self.messages)

    @property
    def shown(self) -> list[Json]:
        """The messages. Where the model replied to other words than the learner's, both."""
        shown = list(self.messages)
        for at, sent in enumerate(self.sent):
            later = (m for m in self.sent[at:] if not isinstance(m, StandIn))
            replied = any(m["role"] == "assistant" for m in later)
            if replied and (yours := shown[at].get("content")) != sent.get("content"):
                shown[at] = {**sent, "content": f"{yours}\nThe model read: {sent['content']}"}
        return shown

    def transcript(self) -> View:
        return transcript(self.shown, by=self.by)


def _results(messages: list[Json]) -> list[str]:
    return [message["content"] for message in messages if message["role"] == "tool"]


def as_tools(shop: Shop, definitions: list[Json], functions: list[Function]) -> list[Tool]:
    """The learner's tool definitions, joined to their lookup and their bill."""
    by_name = dict(zip(("lookup_item", "bill_total"), functions, strict=True))
    return [
        Tool(f["name"], f["description"], f["parameters"], partial(by_name[f["name"]], shop))
        for f in (each["function"] for each in definitions if each["type"] == "function")
    ]


def run(tools: list[Tool], call: Json) -> Json:
    """Check a call against its schema, and run it. A bad call gets an error as its result."""
    return Counter(tools).serve_one(call["function"]["name"], call["function"]["arguments"]).result


def agrees(yours: object, wanted: Json) -> bool:
    """True if a result gives the same facts. An error may be in any words."""
    if not isinstance(yours, dict):
        return False
    if "error" in wanted:
        return isinstance(yours.get("error"), str) and bool(yours["error"].strip())
    return "error" not in yours and all(yours.get(key) == wanted[key] for key in wanted)


def ask(
    llm: Connection, shop: Shop, own_wording: bool, messages: list[Json], tools: list[Json]
) -> Json:
    """The model's next message. Only the course's wording has recordings, so it is the default."""
    if not own_wording:
        tools = [tool.schema for tool in read_tools(shop)]
    try:
        return llm(as_sent(shop, own_wording, messages), tools).as_message()
    except ModelError as error:
        print(error)
        return StandIn(role="assistant", content="")


def as_sent(shop: Shop, own_wording: bool, messages: list[Json]) -> list[Json]:
    """A result is put in the course's words only if it agrees. A wrong one is sent as it is."""
    if own_wording:
        return messages
    calls: Json = {}
    ours, sent = read_tools(shop), []
    for message in messages:
        calls |= {call["id"]: call for call in message.get("tool_calls") or []}
        if message["role"] == "tool":
            call, content = calls[message["tool_call_id"]], message["content"]
            if agrees(attempt(json.loads, content).value, wanted := run(ours, call)):
                content = json.dumps(wanted)
            message = {"role": "tool", "tool_call_id": call["id"], "content": content}
        sent.append(message)
    return sent


def overview(chats: list[Chat]) -> View | None:
    rows = [
        {
            "Question": chat.question,
            "Tool calls": "\n".join(f"{c['name']} {c['arguments']}" for c in chat.calls) or "none",
            "Tool results": "\n".join(_results(chat.shown)),
            "Answer": f"{chat.answer}\n({chat.by})" if chat.answer else "(no answer)",
        }
        for chat in chats
    ]
    return table(rows) if rows else None


def save_transcript(chats: list[Chat]) -> Path:
    sections = {f"Question {n}": chat.transcript().text for n, chat in enumerate(chats, 1)}
    return save_note("06_transcript.md", "The kirana assistant", sections)
