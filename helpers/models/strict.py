"""Strict mode: the server lets a model write only arguments that fit, if the schema obeys rules."""

import json

from .reply import Json

KEPT = ("type", "description", "enum", "const")
UNUSABLE = {"$ref", "oneOf", "allOf", "not", "if", "patternProperties", "prefixItems"}


class Unfit(Exception):
    """Strict mode cannot say this, such as an object with any keys at all."""


def strict_tool(tool: Json, all_required: bool) -> Json:
    """The tool in strict mode, or as it was if its schema cannot be made to fit."""
    function = tool["function"]
    try:
        schema = {"type": "object", "properties": {}, **function.get("parameters", {})}
        fitted = {"parameters": _fit(schema, all_required), "strict": True}
    except Unfit:
        return tool
    return {**tool, "function": function | fitted}


def _fit(schema: Json, all_required: bool) -> Json:
    if not isinstance(schema, dict) or UNUSABLE & schema.keys():
        raise Unfit
    fitted = {key: schema[key] for key in KEPT if key in schema}
    kinds = str(schema.get("type", ""))
    if "anyOf" in schema:
        fitted["anyOf"] = [_fit(each, all_required) for each in schema["anyOf"]]
    elif "array" in kinds:
        fitted["items"] = _fit(schema.get("items", {}), all_required)
    elif "object" in kinds and "properties" in schema and not schema.get("additionalProperties"):
        fields = {name: _fit(each, all_required) for name, each in schema["properties"].items()}
        required = schema.get("required", [])
        if all_required:  # an optional argument is then left out by sending null
            fields = {n: f if n in required else _or_null(f) for n, f in fields.items()}
            required = list(fields)
        fitted |= {"properties": fields, "required": required, "additionalProperties": False}
    elif not kinds or "object" in kinds:
        raise Unfit
    # Bounds become words, for the gate to enforce. Made to fit "1 to 100", 150 would become 15.
    rules = {k: v for k, v in schema.items() if k not in (*fitted, "title", "$schema", "$defs")}
    if rules:
        fitted["description"] = f"{schema.get('description', '')} {json.dumps(rules)}".strip()
    return fitted


def _or_null(schema: Json) -> Json:
    if not isinstance(schema.get("type"), str) or "const" in schema:
        return {"anyOf": [schema, {"type": "null"}]}
    choices = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return schema | {"type": [schema["type"], "null"]} | choices
