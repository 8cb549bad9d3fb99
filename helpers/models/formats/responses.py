"""OpenAI's Responses API: a conversation is a flat list of items."""

import json
from typing import Any

from ..reply import NATIVE, Json, Reply
from .shared import after_thinking, as_it_came, new_call, past_calls, present, text_of, tokens_in

PATH = "/responses"


def request(
    model: str, messages: list[Json], tools: list[Json], choice: str, options: Json
) -> Json:
    body: Json = {"model": model, "input": [item for m in messages for item in _items(m)]}
    if tools:
        body["tools"] = [{"type": "function", "strict": False, **t["function"]} for t in tools]
        if choice != "auto":
            named = {"type": "function", "name": choice}
            body["tool_choice"] = choice if choice in ("none", "required") else named
    return body | {"max_output_tokens" if k == "max_tokens" else k: v for k, v in options.items()}


def _items(message: Json) -> list[Json]:
    if message["role"] == "tool":
        result = {"call_id": message["tool_call_id"], "output": message["content"]}
        return [{"type": "function_call_output", **result}]
    calls = [
        {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(arguments)}
        for id, name, arguments in past_calls(message)
    ]
    text = {"role": message["role"], "content": message.get("content")}
    return as_it_came(message, "responses", calls, text)


def schema_field(schema: Json) -> Json:
    return {"text": {"format": {"type": "json_schema", "name": "call", "schema": schema}}}


def reply(body: Any) -> Reply:
    items = [present(item) for item in body["output"]]
    said = "".join(text_of(item["content"]) for item in items if item["type"] == "message")
    return Reply(
        after_thinking(said),
        [
            new_call(item.get("name"), item.get("arguments"), item.get("call_id"))
            for item in items
            if item["type"] == "function_call"
        ],
        cut_off=body.get("status") not in (None, "completed"),
        thought="<think>" in said or any(item["type"] == "reasoning" for item in items),
        tokens=tokens_in(body.get("usage"), "total_tokens"),
        extra={NATIVE: {"responses": items}},
    )


class Draft:
    """The last event holds the whole response, so only the words need reading on the way."""

    def __init__(self) -> None:
        self.response: Json = {}
        self.items: list[Json] = []
        self.ended = False

    def add(self, chunk: Json) -> str:
        kind = chunk.get("type")
        if kind == "response.output_item.done":
            self.items.append(chunk["item"])
        if kind in ("response.completed", "response.incomplete", "response.failed"):
            self.response = {"status": kind.removeprefix("response."), **chunk["response"]}
            self.ended = True
        return chunk["delta"] if kind == "response.output_text.delta" else ""

    def body(self) -> Json:
        return {**self.response, "output": self.response.get("output") or self.items}
