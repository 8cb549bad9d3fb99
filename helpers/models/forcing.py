"""Forcing calls on Ollama, which ignores `tool_choice` but obeys a JSON Schema for the reply."""

import json

from .reply import NATIVE, Json, Reply, ToolCall


def calls_schema(tools: list[Json]) -> Json:
    """A schema that only a list of calls to these tools fits."""
    ready = [tool for tool in tools if _is_ready(tool["function"].get("parameters", {}))]
    choices = [
        {
            "type": "object",
            "properties": {
                "name": {"const": tool["function"]["name"]},
                "arguments": _shape(tool["function"].get("parameters") or {"type": "object"}),
            },
            "required": ["name", "arguments"],
        }
        for tool in ready or tools
    ]
    return {"type": "array", "items": {"anyOf": choices}, "minItems": 1}


def _is_ready(parameters: Json) -> bool:
    """False if the loop has marked it "x-resting", or it needs an id and "x-heard" lists none."""
    needed = (parameters.get("properties", {}).get(n, {}) for n in parameters.get("required", []))
    lacks_an_id = any('"x-heard": []' in json.dumps(rules) for rules in needed)
    return not (lacks_an_id or parameters.get("x-resting"))


def _shape(schema: Json) -> Json:
    """Types and choices, but no bounds: made to fit "1 to 100", a model turns 150 into 15."""
    schema = schema if isinstance(schema, dict) else {}  # `true` is a schema too
    shape: Json = {k: schema[k] for k in ("type", "enum", "const", "required") if k in schema}
    if shape.get("type") == "integer":  # nor may it have to turn 1.5 into 1 or 15
        shape["type"] = "number"
    if schema.get("x-heard"):
        shape["enum"] = schema["x-heard"]
    if "properties" in schema:
        shape["properties"] = {name: _shape(each) for name, each in schema["properties"].items()}
    if isinstance(schema.get("items"), dict):
        shape["items"] = _shape(schema["items"])
    return shape


def with_calls(reply: Reply) -> Reply:
    """Forced calls arrive as the reply's text. Anything else is left for the loop to refuse."""
    try:
        sent = json.loads(reply.text)
        sent = sent if isinstance(sent, list) else [sent]
        calls = [ToolCall(str(each["name"]), each["arguments"]) for each in sent]
    except ValueError, LookupError, TypeError, RecursionError:
        return reply
    reply.extra.pop(NATIVE, None)  # it is sent back as calls, not as that text
    reply.text, reply.calls = "", reply.calls + calls
    return reply
