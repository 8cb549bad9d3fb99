"""Anthropic's Messages API: a message is a list of blocks, and results are the user's blocks."""

from typing import Any

from ..reply import NATIVE, Json, Reply
from .shared import after_thinking, as_it_came, new_call, past_calls, present, text_of, tokens_in

PATH = "/messages"
MAX_TOKENS = 4096  # this format requires a limit
UNFINISHED = ("max_tokens", "model_context_window_exceeded", "pause_turn", "refusal")


def request(
    model: str, messages: list[Json], tools: list[Json], choice: str, options: Json
) -> Json:
    body: Json = {"model": model, "max_tokens": MAX_TOKENS, "messages": []}
    if system := [message["content"] for message in messages if message["role"] == "system"]:
        body["system"] = "\n\n".join(system)
    turns = body["messages"]
    for message in (message for message in messages if message["role"] != "system"):
        role = "assistant" if message["role"] == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:  # the results of one reply share one message
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _blocks(message)
    if tools:
        functions = [tool["function"] for tool in tools]
        body["tools"] = [
            present(f, "parameters") | {"input_schema": f["parameters"]} for f in functions
        ]
        if choice != "auto":
            kinds = {"none": {"type": "none"}, "required": {"type": "any"}}
            body["tool_choice"] = kinds.get(choice, {"type": "tool", "name": choice})
    return body | options


def _blocks(message: Json) -> list[Json]:
    if message["role"] == "tool":
        result = {"tool_use_id": message["tool_call_id"], "content": message["content"]}
        return [{"type": "tool_result", **result}]
    calls = [
        {"type": "tool_use", "id": id, "name": name, "input": arguments}
        for id, name, arguments in past_calls(message)
    ]
    return as_it_came(message, "anthropic", calls, {"type": "text", "text": message.get("content")})


def schema_field(schema: Json) -> Json:
    return {}  # Ollama takes no schema in this format, so the loop alone enforces a forced call


def reply(body: Any) -> Reply:
    content = body["content"] or []  # Ollama sends null for a call that was cut off
    # The API refuses a text block with nothing in it, even its own.
    blocks = [present(b) for b in content if b["type"] != "text" or b["text"].strip()]
    said = text_of(content)
    return Reply(
        after_thinking(said),
        [
            new_call(block.get("name"), block.get("input"), block.get("id"))
            for block in blocks
            if block["type"] == "tool_use"
        ],
        cut_off=body.get("stop_reason") in UNFINISHED,
        thought="<think>" in said or any("thinking" in block["type"] for block in blocks),
        tokens=tokens_in(body.get("usage"), "input_tokens", "output_tokens"),
        extra={NATIVE: {"anthropic": blocks}},
    )


class Draft:
    def __init__(self) -> None:
        self.message: Json = {}
        self.blocks: dict[int, Json] = {}
        self.ended = False

    def add(self, chunk: Json) -> str:
        kind, delta = chunk.get("type"), present(chunk.get("delta"), "type")
        self.ended = kind == "message_stop"
        if kind == "message_start":
            self.message = chunk["message"]
        elif kind == "message_delta":
            usage = present(self.message.get("usage")) | present(chunk.get("usage"))
            self.message |= delta | {"usage": usage}
        elif kind == "content_block_start":
            self.blocks[chunk["index"]] = chunk["content_block"]
            return chunk["content_block"].get("text") or ""
        elif kind == "content_block_delta":
            block = self.blocks[chunk["index"]]
            for key in delta.keys() & {"text", "thinking", "signature", "partial_json"}:
                block[key] = (block.get(key) or "") + delta[key]
            return delta.get("text", "")
        return ""

    def body(self) -> Json:
        for block in self.blocks.values():
            if text := block.pop("partial_json", ""):
                block["input"] = text  # the gate parses it, and refuses it if it is not whole
        return {**self.message, "content": list(self.blocks.values())}
