"""Ollama ignores `tool_choice`, but obeys a JSON Schema for the reply. So calls are forced by one."""

import json

from .reply import Json, Reply, ToolCall


def calls_schema(tools: list[Json]) -> Json:
    """A schema that only a call to one of these tools fits."""
    choices = [
        {
            "type": "object",
            "properties": {
                "name": {"const": tool["function"]["name"]},
                "arguments": _shape(tool["function"].get("parameters") or {"type": "object"}),
            },
            "required": ["name", "arguments"],
        }
        for tool in tools
    ]
    return {"anyOf": choices}


def _shape(schema: Json) -> Json:
    """Types and choices, but no bounds: made to fit "1 to 100", a model turns 150 into 15."""
    shape = {key: schema[key] for key in ("type", "enum", "const", "required") if key in schema}
    if "properties" in schema:
        shape["properties"] = {name: _shape(each) for name, each in schema["properties"].items()}
    if isinstance(schema.get("items"), dict):
        shape["items"] = _shape(schema["items"])
    return shape


def with_calls(reply: Reply) -> Reply:
    """A forced call arrives as the reply's text. Anything else is left for the loop to refuse."""
    try:
        sent = json.loads(reply.text)
        calls = [ToolCall(str(each["name"]), each["arguments"]) for each in [sent]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return reply
    reply.text, reply.calls = "", reply.calls + calls
    return reply
