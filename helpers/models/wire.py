"""The two wire formats: "openai" (/chat/completions) and "ollama" (the native /api/chat)."""

import json
from typing import Any

from .reply import Json, ModelError, Reply, ToolCall

UNFINISHED = ("length", "model_length", "content_filter", "error", "abort", "repetition")
NOT_OPTIONS = ("think", "keep_alive", "format")  # Ollama ignores these inside "options"


def arguments_object(arguments: Any) -> Json:
    """A past call's arguments as an object. Servers refuse broken ones, so those become {}."""
    try:
        for _ in range(2):
            arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}


def write_message(api: str, message: Json) -> Json:
    """One message of the conversation, as this kind of server wants it."""
    message = {key: value for key, value in message.items() if value is not None}
    if message["role"] == "tool":
        name = message.pop("name", "")
        if api == "ollama":
            message["tool_name"] = name
    if "tool_calls" in message:
        message["tool_calls"] = [_write_call(api, call) for call in message["tool_calls"]]
    return message


def _write_call(api: str, call: Json) -> Json:
    name = call["function"]["name"] or "unnamed"
    arguments = arguments_object(call["function"]["arguments"])
    if api == "ollama":
        return {**call, "function": {"name": name, "arguments": arguments}}
    text = json.dumps(arguments, ensure_ascii=False)
    return {**call, "type": "function", "function": {"name": name, "arguments": text}}


def write_request(
    api: str, model: str, messages: list[Json], tools: list[Json], choice: str, sampling: Json
) -> Json:
    """The body to post. `choice` is "auto", "none", "required" or a tool's name."""
    body: Json = {"model": model, "messages": [write_message(api, m) for m in messages]}
    if tools:
        body["tools"] = tools
        if choice != "auto":
            named = {"type": "function", "function": {"name": choice}}
            body["tool_choice"] = choice if choice in ("none", "required") else named
    sampling = {key: value for key, value in sampling.items() if value is not None}
    if api == "ollama":
        body |= {key: sampling.pop(key) for key in NOT_OPTIONS if key in sampling}
        if "max_tokens" in sampling:
            sampling["num_predict"] = sampling.pop("max_tokens")
        # Left to itself, Ollama makes room in a full context by dropping the question.
        return {**body, "stream": False, "truncate": False, "options": sampling}
    return {**body, **sampling}


def error_in(body: Any) -> str | None:
    """The server's own words for what went wrong, wherever it put them."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict):
        return None
    error = body.get("error") or body.get("detail")
    if not error and isinstance(body.get("message"), str):
        error = body["message"]
    if isinstance(error, dict):
        error = error.get("message", error)
    return str(error) if error else None


def read_reply(api: str, body: Any) -> Reply:
    """The reply in a response's body. Raises `ModelError` if there is none."""
    try:
        if api == "ollama":
            message, reason = body["message"], body.get("done_reason")
            reason = "abort" if body.get("done") is False else reason
            counts = [body.get("prompt_eval_count"), body.get("eval_count")]
        else:
            message, reason = body["choices"][0]["message"], body["choices"][0].get("finish_reason")
            counts = [(body.get("usage") or {}).get("total_tokens")]
        return Reply(
            text=text_of(message.get("content") or message.get("refusal")),
            calls=[_read_call(call) for call in message.get("tool_calls") or []],
            cut_off=reason in UNFINISHED,
            tokens=sum(count for count in counts if isinstance(count, int)),
            extra=_others(message, "role", "content", "tool_calls"),
            raw=body,
        )
    except (LookupError, TypeError, AttributeError):
        raise ModelError(
            "The server's response holds no readable reply. Try again, and check that "
            "LLM_BASE_URL is an OpenAI-compatible address (most end in /v1)."
        ) from None


def _read_call(call: Json) -> ToolCall:
    function = call.get("function") or {}
    name, call_id = (
        v if isinstance(v, str) else "" for v in (function.get("name"), call.get("id"))
    )
    extra = _others(call, "id", "type", "function", "index")
    return ToolCall(text_of(name), function.get("arguments"), call_id, extra)


def text_of(content: Any) -> str:
    if isinstance(content, list):  # some servers send text as a list of parts
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    return (content or "").encode("utf-8", "replace").decode("utf-8")  # no half characters


def _others(fields: Json, *known: str) -> Json:
    return {key: value for key, value in fields.items() if key not in known and value is not None}
