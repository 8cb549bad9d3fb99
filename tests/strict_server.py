"""A stand-in for a hosted server, which refuses what the strictest of them refuse.

Requests are held to the request types in the vendors' own packages, with no field left over.
"""

import json
from collections.abc import Iterator
from functools import cache

from pydantic import TypeAdapter

ALWAYS = {"model", "messages", "input", "system", "tools", "tool_choice", "stream"}


@cache
def request_type(api):
    if api == "messages":
        from anthropic.types import MessageCreateParams as Request
    elif api == "responses":
        from openai.types.responses import ResponseCreateParams as Request
    else:
        from openai.types.chat import CompletionCreateParams as Request
    return TypeAdapter(Request)


def whole(value):
    """pydantic checks an Iterable only as it is read."""
    if isinstance(value, dict):
        return {key: whole(inner) for key, inner in value.items()}
    return [whole(each) for each in value] if isinstance(value, list | Iterator) else value


def steps(api, request):
    """The conversation as (kind, id) pairs: user, assistant, call or result."""
    for message in request.get("input") or request["messages"]:
        content = message.get("content")
        parts = content if api == "messages" else [message, *message.get("tool_calls", [])]
        for part in parts:
            call_id = next(
                filter(None, map(part.get, ("call_id", "tool_use_id", "tool_call_id", "id"))), None
            )
            kind = part.get("type") or part["role"]
            if kind in ("function", "function_call", "tool_use"):
                yield "call", call_id
            elif kind in ("tool", "function_call_output", "tool_result"):
                yield "result", call_id
            else:
                assert part.get("text", "x").strip(), "an empty text block"
                assert part.get("content", "x") or part.get("tool_calls"), "an empty message"
                yield message.get("role", "assistant"), None


def check_strict_schema(schema, all_required):
    assert not {"minimum", "maximum", "minLength", "maxLength", "default"} & schema.keys()
    if "properties" in schema:
        assert schema["additionalProperties"] is False
        assert not all_required or set(schema["required"]) == set(schema["properties"])
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    for each in [*inner, *filter(None, [schema.get("items")])]:
        check_strict_schema(each, all_required)


def check(path, request, asked=()):
    api = path.rsplit("/", 1)[1]
    unasked = request.keys() - {*ALWAYS, *asked, *(["max_tokens"] if api == "messages" else [])}
    assert not unasked, f"unasked fields: {unasked}"
    assert whole(request_type(api).validate_python(request)) == request, "unknown inner fields"
    waiting, last = set(), None
    for kind, call_id in steps(api, request):
        assert (last, kind) != ("result", "user"), "a user message after a tool message"
        assert not (waiting and kind == "user"), "a call with no result"
        if kind in ("call", "result"):
            assert (call_id in waiting) == (kind == "result"), "a result with no call"
            waiting ^= {call_id}
        last = kind
    assert not waiting, "a call with no result"
    for tool in (tool.get("function", tool) for tool in request.get("tools", [])):
        if tool.get("strict"):
            check_strict_schema(tool.get("parameters") or tool["input_schema"], api != "messages")


def strict(respond, refused, asked=()):
    """`respond`, behind the checks. Each refusal is added to the list `refused`."""

    def checked(path, request):
        try:
            check(path, request, asked)
        except (AssertionError, ValueError) as error:
            refused.append(str(error)[:300])
            return 400, {}, json.dumps({"error": {"message": refused[-1]}}).encode()
        return respond(path, request)

    return checked
