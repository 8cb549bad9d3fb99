"""What several wire formats need."""

import json
from typing import Any

from ..reply import NATIVE, Json, ToolCall


def arguments_object(arguments: Any) -> Json:
    """A past call's arguments as an object. Servers refuse broken ones, so those become {}."""
    try:
        for _ in range(2):
            arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
        json.dumps(arguments, allow_nan=False)
    except ValueError, RecursionError:
        return {}
    return arguments if isinstance(arguments, dict) else {}


def past_calls(message: Json) -> list[tuple[str, str, Json]]:
    """The id, name and arguments of each call in a message, fit to be sent back."""
    functions = ((call["id"], call["function"]) for call in message.get("tool_calls") or [])
    return [(id, f["name"] or "unnamed", arguments_object(f["arguments"])) for id, f in functions]


def as_it_came(message: Json, api: str, calls: list[Json], text: Json) -> list[Json]:
    """A reply's own parts in their own order, reasoning included, with its calls mended."""
    kind = "tool_use" if api == "anthropic" else "function_call"
    waiting, parts = list(calls), message.get(NATIVE, {}).get(api, [])
    parts = [part | waiting.pop(0) if part["type"] == kind else part for part in parts]
    has_text = any(part["type"] in ("text", "message") for part in parts)
    return [*parts, *([text] if message.get("content") and not has_text else []), *waiting]


def new_call(name: Any, arguments: Any, call_id: Any) -> ToolCall:
    name, call_id = (value if isinstance(value, str) else "" for value in (name, call_id))
    return ToolCall(text_of(name), arguments, call_id)


def text_of(content: Any) -> str:
    if isinstance(content, list):  # text as a list of parts
        content = "".join(
            part.get("text") or part.get("refusal") or ""
            for part in content
            if part.get("type") in ("text", "output_text", "refusal")
        )
    return (content or "").encode("utf-8", "replace").decode("utf-8")  # no half characters


def after_thinking(text: str) -> str:
    """Some servers leave a model's reasoning in its text, before </think>."""
    if "</think>" in text:
        return text.rpartition("</think>")[2].lstrip()
    return "" if text.lstrip().startswith("<think>") else text


def tokens_in(counts: Json | None, *names: str) -> int:
    return sum(count for name in names if isinstance(count := (counts or {}).get(name), int))


def present(fields: Json | None, *less: str) -> Json:
    """The fields that are not null. Some servers refuse their own nulls when they get them back."""
    return {k: value for k, value in (fields or {}).items() if value is not None and k not in less}
