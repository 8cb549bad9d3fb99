"""The gate: a call's name must be on the list, and its arguments fit and have a source."""

import json
import re
from collections.abc import Sequence
from typing import Any

from .tool import Rejected, Tool

MAX_ARGUMENT_CHARACTERS = 20_000
RANGE_RULES = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def find_tool(tools: Sequence[Tool], name: str) -> Tool:
    for tool in tools:
        if tool.name == name:
            return tool
    if not tools:
        raise Rejected("No tool may be called now. Answer in words.", fact="")
    names = ", ".join(tool.name for tool in tools)
    raise Rejected(f"There is no tool {name[:60]!r} to call. The tools are: {names}.", retry=True)


def parse(arguments: Any, repairs: list[str]) -> dict[str, Any]:
    """The arguments as a dictionary. Broken JSON is never completed or guessed at."""
    if arguments is None or arguments == "":
        repairs.append("empty arguments were read as {}")
        return {}
    try:
        if isinstance(arguments, str):
            arguments = json.loads(arguments, object_pairs_hook=_no_key_twice)
            if isinstance(arguments, str):
                arguments = json.loads(arguments, object_pairs_hook=_no_key_twice)
                repairs.append("the arguments were encoded as JSON twice")
        size = len(json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode())
    except ValueError, TypeError, RecursionError:
        broken = "The arguments are not whole, valid JSON. Send them again."
        raise Rejected(broken, retry=True) from None
    if not isinstance(arguments, dict):
        raise Rejected("The arguments must be one JSON object, with a key for each.", retry=True)
    if size > MAX_ARGUMENT_CHARACTERS:
        raise Rejected("The arguments are too long. Send shorter ones.", retry=True)
    return arguments


def _no_key_twice(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key appears twice")
    return dict(pairs)


def repair(value: Any, schema: Any, repairs: list[str], name: str = "") -> Any:
    """Make only the changes that lose nothing, such as "4" to 4, and note each one."""
    if not isinstance(schema, dict):
        return value
    kinds = schema.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    mended = value
    if isinstance(value, str) and "string" not in kinds:
        mended = _decoded(value, kinds)
    if kinds == ["array"] and isinstance(mended, str) and re.fullmatch(r"\w[\w -]*", mended):
        mended = [mended]  # one plain name, where a list of them belongs
    if isinstance(mended, float) and "integer" in kinds and mended.is_integer():
        mended = int(mended) if abs(mended) < 2**53 else mended
    if type(mended) is not type(value):
        repairs.append(f"{name}: {json.dumps(value)} was read as {json.dumps(mended)}")
    if isinstance(mended, list):
        return [repair(part, schema.get("items"), repairs, name) for part in mended]
    if not isinstance(mended, dict):
        return mended
    fields, kept = schema.get("properties", {}), {}
    for key, part in mended.items():
        if part is None and key in fields and key not in schema.get("required", []):
            repairs.append(f"{key}: null was read as left out")
        else:
            kept[key] = repair(part, fields.get(key), repairs, key)
    return kept


def _decoded(text: str, kinds: list[str]) -> Any:
    """A value that arrived inside a string, if the schema wants that kind."""
    if text.lower() in ("true", "false") and "boolean" in kinds:
        return text.lower() == "true"
    if text == "null" and "null" in kinds:
        return None
    is_number = re.fullmatch(r"-?[0-9.]{1,15}", text) and {"integer", "number"} & set(kinds)
    if is_number or {"[": "array", "{": "object"}.get(text[:1]) in kinds:
        try:
            return parse({"value": json.loads(text, object_pairs_hook=_no_key_twice)}, [])["value"]
        except Rejected, ValueError, RecursionError:
            pass
    return text


def validate(tool: Tool, arguments: dict[str, Any]) -> None:
    """Raise `Rejected`, naming each field that is wrong and what to send."""
    errors = list(tool.validator.iter_errors(arguments))[:4]
    if errors:
        message = " ".join(_explain(tool, error) for error in errors)
        # A number out of range is usually what the person asked for. A model that is invited to
        # "correct" -5 picks a number that nobody wanted, so that refusal is final.
        if all(map(_is_the_request, errors)):
            raise Rejected(message)
        wrong = [str(error.instance_path[0]) for error in errors if error.instance_path]
        asks = (tool.sources[name].ask for name in wrong if name in tool.sources)
        raise Rejected(message, retry=True, fact=next(asks, ""))  # in case the model gives up


def _is_the_request(error: Any) -> bool:
    fraction = error.kind.name == "type" and isinstance(error.instance, float)
    return fraction or error.kind.name in RANGE_RULES


def _explain(tool: Tool, error: Any) -> str:
    fields = tool.parameters.get("properties", {})
    name = ".".join(map(str, error.instance_path))
    rules, said = fields.get(name), error.message[:200]
    if error.kind.name == "additionalProperties" and not name:
        return f"{said}. The arguments are: {', '.join(fields) or 'none'}."
    if isinstance(rules, dict):
        sent = json.dumps(error.instance, ensure_ascii=False)[:60]
        if "enum" in rules:
            return f"{name} must be one of {', '.join(map(str, rules['enum']))}, not {sent}."
        low, high = rules.get("minimum"), rules.get("maximum")
        if error.kind.name in ("type", "minimum", "maximum") and None not in (low, high):
            kind = "a whole number" if rules.get("type") == "integer" else "a number"
            return f"{name} must be {kind} from {low} to {high}, not {sent}."
    return f"{name}: {said}." if name else f"{said}."


def unheard(tool: Tool, arguments: dict[str, Any], heard: str) -> list[str]:
    """The arguments that should have a source, and have none. A default needs none."""
    fields = tool.parameters.get("properties", {})
    return [
        name
        for name, source in tool.sources.items()
        if arguments.get(name) not in (None, fields[name].get("default"))
        and not source.was_heard(arguments[name], heard)
    ]


def made_up(tool: Tool, name: str, value: Any) -> Rejected:
    """Tells the model what to change. If it cannot, the person is asked."""
    if name in tool.parameters.get("required", []):
        fix = f"Use the {name} that the user gave. If there is none, use another tool."
    else:
        fix = f"Leave {name} out."
    message = f"The user did not give {name} {json.dumps(value, ensure_ascii=False)[:200]}. {fix}"
    return Rejected(message, retry=True, fact=tool.sources[name].ask or f"Please give the {name}.")
