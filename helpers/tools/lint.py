"""A linter for tool definitions. A server may accept a broken one without a word."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

import jsonschema_rs

from .tool import Tool

TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
PYTHON_NAMES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
}
KEYWORDS = (
    "type description title enum const default examples items properties required format pattern "
    "additionalProperties minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength "
    "maxLength minItems maxItems uniqueItems"
)


class Problem(NamedTuple):
    where: str  # the path to it, such as function.parameters.required
    why: str  # what is wrong, and what that does
    fix: str

    def __str__(self) -> str:
        return f"{self.where}: {self.why} {self.fix}"


def lint(definition: Tool | Any) -> list[Problem]:
    """Every problem found in a `Tool`, or in one entry of a request's "tools" list."""
    definition = definition.schema if isinstance(definition, Tool) else definition
    if not isinstance(definition, dict) or not isinstance(definition.get("function"), dict):
        why = 'A definition is one dictionary, with the tool inside it under "function".'
        shape = '{"type": "function", "function": {"name": …, "description": …, "parameters": …}}'
        return [Problem("function", why, f"Write {shape}.")]
    return [*_label(definition), *_parameters(definition["function"].get("parameters"))]


def _label(definition: dict[str, Any]) -> Iterator[Problem]:
    kind, name = definition.get("type"), definition["function"].get("name")
    if kind != "function":
        why = f"It is {_shown(kind)}. Servers may refuse a kind of tool that they do not know."
        yield Problem("type", why, 'Write "function".')
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name)):
        why = f"It is {_shown(name)}. The model must copy it exactly, and servers limit its form."
        yield Problem("function.name", why, "Use 1 to 64 letters, digits, _ or -.")
    if not _has_words(definition["function"].get("description")):
        why = "It says nothing, so the model has only the name to choose this tool by."
        yield Problem("function.description", why, "Say what the tool does and when to use it.")


def _parameters(schema: Any, where: str = "function.parameters") -> Iterator[Problem]:
    if not isinstance(schema, dict) or schema.get("type") != "object":
        why = "A model sends all the arguments as one JSON object, so this must describe an object."
        yield Problem(where, why, 'Write {"type": "object", "properties": {…}, "required": […]}.')
        return
    problems = list(_value(schema, where))
    yield from problems
    if not problems:  # whatever else would stop the gate from using it
        try:
            jsonschema_rs.validator_for(schema, offline=True)
        except ValueError as error:
            why = f"The gate cannot use this schema: {str(error).splitlines()[0][:200]}."
            yield Problem(where, why, "Correct that value.")


def _value(schema: Any, where: str) -> Iterator[Problem]:
    """The schema of one value, and of everything inside it."""
    if not isinstance(schema, dict):
        why = f"It is {_shown(schema)}, but each value needs a schema of its own."
        yield Problem(where, why, 'Write a dictionary, such as {"type": "string"}.')
        return
    if "$ref" in schema:
        why = "Ollama drops $ref, so the model would learn nothing about this value."
        yield Problem(f"{where}.$ref", why, "Write the schema out in place.")
        return
    if branches := [key for key in ("anyOf", "oneOf", "allOf") if key in schema]:
        why = "Servers differ in how much of a choice between schemas they show to the model."
        fix = 'Give one type. To make a value optional, leave its name out of "required".'
        yield Problem(f"{where}.{branches[0]}", why, fix)
        return
    kinds = schema["type"] if isinstance(schema.get("type"), list) else [schema.get("type")]
    for kind in kinds:
        if kind not in TYPES:
            why = f"It is {_shown(kind)}, not a JSON Schema type, so no call can be checked by it."
            meant = PYTHON_NAMES.get(str(kind).lower())
            fix = f'Write "{meant}".' if meant else f"Use one of: {', '.join(TYPES)}."
            yield Problem(f"{where}.type", why, fix)
    yield from _spelling(schema, where)
    yield from _contradictions(schema, where)
    if "array" in kinds and "items" not in schema:
        why = "Nothing says what the list holds, so the model guesses and the gate passes anything."
        yield Problem(f"{where}.items", why, 'Add, for example, "items": {"type": "string"}.')
    elif "array" in kinds:
        yield from _value(schema["items"], f"{where}.items")
    if "object" in kinds:
        yield from _fields(schema, where)


def _fields(schema: dict[str, Any], where: str) -> Iterator[Problem]:
    fields, required = schema.get("properties"), schema.get("required")
    if not isinstance(fields, dict):
        why = "No arguments are listed here, so the model cannot know what to send."
        yield Problem(f"{where}.properties", why, "Map each name to its schema, or write {}.")
        return
    for name, field in fields.items():
        yield from _value(field, f"{where}.properties.{name}")
        explained = not isinstance(field, dict) or "enum" in field
        if not (explained or _has_words(field.get("description"))):
            why = "It says nothing, so the model must guess the meaning and the unit from the name."
            fix = "Say what the value is. An example helps."
            yield Problem(f"{where}.properties.{name}.description", why, fix)
    if fields and not isinstance(required, list):
        why = "With no list here every argument is optional, so an empty call passes the gate."
        fix = "List the arguments that the function cannot do without, or write [] for none."
        yield Problem(f"{where}.required", why, fix)
    for name in required if isinstance(required, list) else []:
        if not isinstance(name, str) or name not in fields:
            why = f"It lists {_shown(name)}, which is not in properties, so no call can pass."
            yield Problem(f"{where}.required", why, "Spell it the same way in both places.")


def _spelling(schema: dict[str, Any], where: str) -> Iterator[Problem]:
    known = KEYWORDS.split()
    for key in map(str, schema):
        meant = {"min": ["minimum"], "max": ["maximum"]}.get(key)
        if key not in known and (meant := meant or get_close_matches(key, known, 1, 0.8)):
            why = "JSON Schema skips a word that it does not know, so this rule does nothing."
            yield Problem(f"{where}.{key}", why, f'Write "{meant[0]}".')


def _contradictions(schema: dict[str, Any], where: str) -> Iterator[Problem]:
    low, high = schema.get("minimum"), schema.get("maximum")
    if isinstance(low, int | float) and isinstance(high, int | float) and low > high:
        why = f"No number is both at least {low} and at most {high}, so no call can pass."
        yield Problem(f"{where}.minimum", why, "Swap the two bounds.")
    if schema.get("enum") == []:
        yield Problem(f"{where}.enum", "It is empty, so no call can pass.", "List the choices.")
    try:
        fits = jsonschema_rs.validator_for(schema, offline=True).is_valid
        offered = [("enum", value) for value in schema.get("enum", [])]
        if schema.get("default") is not None:
            offered.append(("default", schema["default"]))
        misfits = [(key, value) for key, value in offered if not fits(value)]
    except ValueError:
        return  # the schema itself is broken, which another rule reports
    for key, value in misfits:
        why = f"It offers {_shown(value)}, which the gate would reject by this same schema."
        yield Problem(f"{where}.{key}", why, "Change the value, or the rule that it breaks.")


def _has_words(text: Any) -> bool:
    return isinstance(text, str) and bool(text.strip())


def _shown(value: Any) -> str:
    return "missing" if value is None else json.dumps(value, default=repr)[:60]
