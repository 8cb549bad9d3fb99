"""A `Tool` from a typed function and its docstring. Only this module needs pydantic."""

import inspect
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, cast, get_type_hints

import docstring_parser
from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema

from .tool import Rejected, Tool

Schema = dict[str, Any]
USABLE = "str, int, float, Decimal, bool, date, a Literal, an Enum, or a list of one of those"
# Ollama drops these keywords before the model reads the schema, so the description says them too.
IN_WORDS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "more than {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "less than {}",
    "multipleOf": "a multiple of {}",
    "minLength": "at least {} characters",
    "maxLength": "at most {} characters",
    "pattern": "matching {}",
    "format": "in {} format",
    "minItems": "at least {} in the list",
    "maxItems": "at most {} in the list",
    "uniqueItems": "no repeats",
    "default": "default {}",
}


def tool_from(function: Callable[..., Any], **options: Any) -> Tool:
    """Name, description and schema, read from `function`. `options` are other fields of `Tool`.

    Pass `writes=True` if the function changes anything. Raises `TypeError`, with the fix, for a
    function that a flat schema cannot describe.
    """
    if not inspect.isroutine(function):
        raise TypeError("A tool is made from a function or a method.")
    name = function.__name__
    try:
        parameters = inspect.signature(function).parameters
        hints = get_type_hints(function, include_extras=True)
    except NameError as error:
        raise TypeError(f"{name}: a type hint cannot be read, because {error}.") from None
    description, notes = _read_docstring(function)
    arguments = {
        key: Argument(name, parameter, hints.get(key), notes.get(key, ""))
        for key, parameter in parameters.items()
    }

    def convert(**sent: Any) -> dict[str, Any]:
        """JSON values as the types that the function asks for, such as an Enum's member."""
        nones = {key: None for key, each in arguments.items() if each.none_if_left_out}
        return nones | {key: arguments[key].convert(value) for key, value in sent.items()}

    schema = {
        "type": "object",
        "properties": {key: each.schema for key, each in arguments.items()},
        "required": [key for key, each in arguments.items() if each.required],
    }
    tool = Tool(name, description, schema, lambda **sent: function(**convert(**sent)), convert)
    return replace(tool, **options)


def _read_docstring(function: Callable[..., Any]) -> tuple[str, dict[str, str]]:
    """The tool's description, and each argument's. Google, NumPy and Sphinx styles are read."""
    name, doc = function.__name__, docstring_parser.parse(inspect.getdoc(function) or "")
    description = " ".join((doc.description or "").split())
    if not description:
        raise TypeError(f"{name} needs a docstring: it is how the model knows when to call it.")
    notes = {each.arg_name: " ".join((each.description or "").split()) for each in doc.params}
    if strays := [key for key in notes if key not in inspect.signature(function).parameters]:
        raise TypeError(f"{name}: the docstring describes {strays[0]}, which is no parameter.")
    return description, notes


class Argument:
    """One parameter of a function, as the model will see it."""

    def __init__(self, tool: str, parameter: inspect.Parameter, hint: Any, note: str) -> None:
        self.name, default = parameter.name, parameter.default
        where = f"{tool}, parameter {self.name}"
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"{where}: a model passes each argument by name. Remove *, ** or /.")
        if hint is None:
            raise TypeError(f"{where}: add a type hint. Use {USABLE}.")
        if isinstance(default, FieldInfo):
            raise TypeError(f"{where}: put Field in the hint, as in Annotated[int, Field(ge=1)].")
        try:
            self.adapter = TypeAdapter(hint)
            written = self.adapter.json_schema(schema_generator=DecimalAsNumber)
            definitions = written.pop("$defs", {})
            written, takes_none = _without_null(written)
            self.schema = _flat(written, definitions)
        except PydanticUserError, TypeError:
            raise TypeError(
                f"{where}: {inspect.formatannotation(hint)} has no flat schema. Use {USABLE}. "
                "Give each field of an object a parameter of its own."
            ) from None
        self.none_if_left_out = takes_none and default is parameter.empty
        self.required = default is parameter.empty and not takes_none
        if default is not parameter.empty and default is not None:
            self.schema["default"] = self.adapter.dump_python(default, mode="json", warnings=False)
            if self.schema["type"] == "number":  # pydantic writes a Decimal as text
                self.schema["default"] = json.loads(str(self.schema["default"]))
        labels = [each for each in getattr(hint, "__metadata__", ()) if isinstance(each, str)]
        self._describe(note or " ".join(labels) or self.schema.get("description", ""))

    def _describe(self, note: str) -> None:
        of_items = [f"each {rule}" for rule in _rules_in_words(self.schema.get("items", {}))]
        rules = ", ".join(of_items + _rules_in_words(self.schema))
        if note or rules:
            both = f"{note.removesuffix('.')} ({rules})"
            self.schema["description"] = both if note and rules else note or rules

    def convert(self, value: Any) -> Any:
        try:
            return self.adapter.validate_json(json.dumps(value))
        except ValidationError as error:
            raise Rejected(f"{self.name}: {error.errors()[0]['msg']}.") from None


class DecimalAsNumber(GenerateJsonSchema):
    """Left alone, pydantic describes a Decimal as "a number or a string"."""

    def decimal_schema(self, schema: Any) -> Schema:
        rules = ("ge", "gt", "le", "lt", "multiple_of")
        bounds: Any = {key: float(schema[key]) for key in rules if key in schema}
        return self.float_schema(bounds)


def _rules_in_words(schema: Schema) -> list[str]:
    shown = {k: v if isinstance(v, str) else json.dumps(v) for k, v in schema.items()}
    rules = [words.format(shown[key]) for key, words in IN_WORDS.items() if key in schema]
    return rules + ["YYYY-MM-DD"] if schema.get("format") == "date" else rules


def _without_null(schema: Schema) -> tuple[Schema, bool]:
    """`int | None` becomes plain `int`: a model says "none" by leaving the argument out."""
    if None in schema.get("enum", []):
        choices = tuple(each for each in schema["enum"] if each is not None)
        return TypeAdapter(cast(Any, Literal)[choices]).json_schema(), True
    others = [each for each in schema.get("anyOf", []) if each != {"type": "null"}]
    if len(others) == 1:
        return others[0] | {key: value for key, value in schema.items() if key != "anyOf"}, True
    return schema, False


def _flat(schema: Schema, definitions: Schema) -> Schema:
    """The same rules with no $ref, which Ollama would drop, leaving the argument bare."""
    if "$ref" in schema:  # popped, so that a type which contains itself cannot loop
        schema = definitions.pop(schema["$ref"].rpartition("/")[2], {}) | schema
    flat = {key: value for key, value in schema.items() if key not in ("$ref", "title")}
    if "const" in flat:
        flat["enum"] = [flat.pop("const")]
    if flat.get("type") == "array":
        flat["items"] = _flat(flat.get("items", {}), definitions)
    elif flat.get("type") not in ("string", "integer", "number", "boolean"):
        raise TypeError
    return flat
