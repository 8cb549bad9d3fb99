"""Ollama's own format. It differs from Chat Completions in small ways."""

from typing import Any

from ..reply import Json, Reply
from . import chat
from .fragments import Fragments
from .shared import present, tokens_in

PATH = "/api/chat"
NOT_OPTIONS = ("think", "keep_alive", "format", "truncate", "shift", "logprobs", "top_logprobs")


def request(
    model: str, messages: list[Json], tools: list[Json], choice: str, options: Json
) -> Json:
    body = chat.request(model, [], tools, choice, {})
    for message in messages:
        name = {"tool_name": message.get("name", "")} if message["role"] == "tool" else {}
        body["messages"].append(chat.write_message(message, arguments_as_text=False) | name)
    # Left to itself, Ollama makes room in a full context by dropping the question.
    body |= {"stream": False, "truncate": False}
    inner = present(options, "options", *NOT_OPTIONS) | options.get("options", {})
    if "max_tokens" in inner:
        inner["num_predict"] = inner.pop("max_tokens")
    outer = {key: options[key] for key in NOT_OPTIONS if key in options}
    return body | outer | ({"options": inner} if inner else {})


def schema_field(schema: Json) -> Json:
    return {"format": schema}


def reply(body: Any) -> Reply:
    reason = "abort" if body.get("done") is False else body.get("done_reason")
    read = chat.read_message(body["message"], reason)
    read.tokens = tokens_in(body, "prompt_eval_count", "eval_count")
    return read


class Draft:
    def __init__(self) -> None:
        self.outer: Json = {}
        self.fragments = Fragments()
        self.ended = False

    def add(self, chunk: Json) -> str:
        self.outer |= present(chunk)
        self.ended = chunk.get("done") is True
        return self.fragments.add_fields(present(chunk.get("message")))  # its calls come whole

    def body(self) -> Json:
        return {**self.outer, "message": self.fragments.whole()}
