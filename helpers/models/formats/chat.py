"""OpenAI's Chat Completions, which most servers copy."""

import json
from typing import Any

from ..reply import NATIVE, Json, Reply
from .fragments import REASONING, Fragments
from .shared import after_thinking, new_call, past_calls, present, text_of, tokens_in

PATH = "/chat/completions"
UNFINISHED = ("length", "model_length", "content_filter", "error", "abort", "repetition")


def request(
    model: str, messages: list[Json], tools: list[Json], choice: str, options: Json
) -> Json:
    body: Json = {"model": model, "messages": [write_message(m) for m in messages]}
    if tools:
        body["tools"] = tools
        if choice != "auto":
            named = {"type": "function", "function": {"name": choice}}
            body["tool_choice"] = choice if choice in ("none", "required") else named
    return body | options


def write_message(message: Json, arguments_as_text: bool = True) -> Json:
    written = present(message, NATIVE, *(["name"] if message["role"] == "tool" else []))
    written |= message.get(NATIVE, {}).get("openai", {})
    calls, originals = [], message.get("tool_calls") or []
    for call, (_, name, arguments) in zip(originals, past_calls(message), strict=True):
        sent = json.dumps(arguments, ensure_ascii=False) if arguments_as_text else arguments
        kind = {"type": "function"} if arguments_as_text else {}
        calls.append({**call, **kind, "function": {"name": name, "arguments": sent}})
    return written | ({"tool_calls": calls} if calls else {})


def schema_field(schema: Json) -> Json:
    named = {"name": "call", "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def reply(body: Any) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    read = read_message(choice["message"], choice.get("finish_reason"))
    read.tokens = tokens_in(usage, "total_tokens")
    read.thought |= tokens_in(usage.get("completion_tokens_details"), "reasoning_tokens") > 0
    return read


def read_message(message: Json, reason: Any) -> Reply:
    content = message.get("content") or message.get("refusal")
    read = Reply(after_thinking(text_of(content)), cut_off=reason in UNFINISHED)
    read.extra = present(message, "role", "content", "tool_calls", NATIVE)
    if content and content != read.text:  # it holds reasoning too
        read.extra[NATIVE] = {"openai": {"content": content}}
    read.thought = any(read.extra.get(key) for key in (NATIVE, *REASONING))
    for sent in message.get("tool_calls") or []:
        function = sent.get("function") or {}
        read.calls.append(new_call(function.get("name"), function.get("arguments"), sent.get("id")))
        read.calls[-1].extra = present(sent, "id", "type", "function", "index")
    return read


class Draft:
    ended = False  # only the marker [DONE] ends this kind of stream

    def __init__(self) -> None:
        self.outer: Json = {}  # the fields around the message, such as the token counts
        self.fragments = Fragments()
        self.reason: Any = None

    def add(self, chunk: Json) -> str:
        self.outer |= present(chunk)
        choice: Json = next((c for c in chunk.get("choices") or [] if not c.get("index")), {})
        if self.reason not in UNFINISHED:
            self.reason = choice.get("finish_reason") or self.reason
        delta = present(choice.get("delta"))
        for fragment in delta.pop("tool_calls", []):
            self.fragments.add_call(present(fragment))
        return self.fragments.add_fields(delta)

    def body(self) -> Json:
        choice = {"message": self.fragments.whole(), "finish_reason": self.reason}
        return {**self.outer, "choices": [choice]}
