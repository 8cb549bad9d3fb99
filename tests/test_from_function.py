"""A typed function becomes a tool with a flat schema, or a clear error."""

import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, Literal

import pytest
from pydantic import AfterValidator, Field

from helpers.tools import Counter
from helpers.tools.from_function import tool_from
from helpers.tools.lint import lint


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


@dataclass
class Tree:
    branches: list[Tree]


def taking(hint, *default):
    def echo(value):
        """Say it back.

        Args:
            value: The value.
        """
        return repr(value)

    echo.__annotations__, echo.__defaults__ = {"value": hint}, default
    return echo


def run(tool, **arguments):
    return Counter([tool]).serve_one(tool.name, arguments)


SIZES = {"type": "string", "enum": ["small", "large"]}


@pytest.mark.parametrize(
    ("hint", "schema", "sent", "received"),
    [
        (str, {"type": "string"}, "a", "a"),
        (int, {"type": "integer"}, "4", 4),
        (float, {"type": "number"}, 1.5, 1.5),
        (bool, {"type": "boolean"}, False, False),
        (Decimal, {"type": "number"}, 189.99, Decimal("189.99")),
        (Literal["small", "large"], SIZES, "small", "small"),
        (Literal["a"], {"type": "string", "enum": ["a"]}, "a", "a"),
        (Size, SIZES, "large", Size.LARGE),
        (Size | None, SIZES, "large", Size.LARGE),
        (list[Size], {"type": "array", "items": SIZES}, ["small"], [Size.SMALL]),
        (list[int] | None, {"type": "array", "items": {"type": "integer"}}, [1], [1]),
        ("int", {"type": "integer"}, 4, 4),
    ],
)
def test_each_type_is_flat_and_arrives_as_that_type(hint, schema, sent, received):
    tool = tool_from(taking(hint))
    assert tool.parameters["properties"]["value"] == {**schema, "description": "The value."}
    assert run(tool, value=sent).result == repr(received)
    assert lint(tool) == []


@pytest.mark.parametrize(
    ("hint", "words", "good", "bad"),
    [
        (Annotated[int, Field(ge=1, le=14)], "at least 1, at most 14", 14, 15),
        (Annotated[int | None, Field(gt=0)], "more than 0", 1, 0),
        (Annotated[float, Field(lt=2.5)] | None, "less than 2.5", 2, 2.5),
        (Annotated[Decimal, Field(ge=0.5)], "at least 0.5", 0.5, 0.49),
        (Annotated[str, Field(pattern=r"^P\d+$")], r"matching ^P\d+$", "P1", "Q1"),
        (Annotated[list[int], Field(max_length=1)], "at most 1 in the list", [1], [1, 2]),
        (list[Annotated[int, Field(ge=1)]], "each at least 1", [1], [0]),
        (set[int], "no repeats", [1], [1, 1]),
        (date, "in date format, YYYY-MM-DD", "2026-10-10", "2026-13-10"),
    ],
)
def test_a_bound_is_enforced_and_also_said_in_words(hint, words, good, bad):
    tool = tool_from(taking(hint))
    assert tool.parameters["properties"]["value"]["description"] == f"The value ({words})"
    assert [run(tool, value=value).outcome for value in (good, bad)] == ["ran", "rejected"]


@pytest.mark.parametrize(
    ("hint", "default", "shown"),
    [
        (int, 0, "0"),
        (bool, False, "false"),
        (Size, Size.SMALL, "small"),
        (Decimal, Decimal(2), "2"),
    ],
)
def test_a_default_makes_an_argument_optional(hint, default, shown):
    tool = tool_from(taking(hint, default))
    assert tool.parameters["required"] == []
    assert tool.parameters["properties"]["value"]["description"] == f"The value (default {shown})"
    assert run(tool).result == run(tool, value=None).result == repr(default)
    assert lint(tool) == []


def test_only_an_argument_that_takes_none_may_be_left_out():
    assert run(tool_from(taking(int))).outcome == "rejected"
    assert run(tool_from(taking(int | None))).result == "None"
    assert run(tool_from(taking(Literal["a", None]))).result == "None"


@pytest.mark.parametrize(
    "doc",
    [
        "Hire a\ntent.\n\nArgs:\n    nights: How\n        long.\n\nReturns:\n    A price.",
        "Hire a tent.\n\nParameters\n----------\nnights : int\n    How long.",
        "Hire a tent.\n\n:param nights: How long.\n:return: A price.",
    ],
)
def test_docstring_styles(doc):
    def hire(nights: int): ...

    hire.__doc__ = doc
    tool = tool_from(hire)
    assert (tool.name, tool.description) == ("hire", "Hire a tent.")
    assert tool.parameters["properties"]["nights"]["description"] == "How long."


def test_a_method_with_descriptions_in_its_hints():
    class Shop:
        def hire(self, title: Annotated[str, "A"], *, n: Annotated[int, Field(description="B")]):
            """Hire."""

    fields = tool_from(Shop().hire).parameters["properties"]
    assert {name: field["description"] for name, field in fields.items()} == {
        "title": "A",
        "n": "B",
    }


def test_a_write_is_held_and_its_validators_run_before_anyone_is_asked():
    def even(number):
        if number % 2:
            raise ValueError("it must be even")
        return number

    tool = tool_from(taking(Annotated[int, AfterValidator(even)]), writes=True)
    assert [run(tool, value=value).outcome for value in (2, 3)] == ["held", "rejected"]


@pytest.mark.parametrize(
    "hint", [dict, dict[str, int], Any, list, int | str, tuple[int, str], Tree, list[Tree], Counter]
)
def test_a_type_with_no_flat_schema_is_refused(hint):
    with pytest.raises(TypeError, match="echo, parameter value: .* has no flat schema. Use str"):
        tool_from(taking(hint))


def test_an_async_function_is_awaited():
    async def measure(size: Size):
        """Measure it."""
        return size.name

    assert run(tool_from(measure), size="large").result == "LARGE"


def test_other_functions_that_cannot_be_tools():
    def untyped(value):
        """Do it."""

    def starred(*values: int):
        """Do it."""

    def stale(value: int):
        """Do it.

        Args:
            old: Renamed.
        """

    for function, said in [
        (untyped, "add a type hint"),
        (starred, "by name"),
        (Tree, "a function or a method"),
        (stale, "describes old"),
        (lambda: 1, "needs a docstring"),
        (taking("Missing"), "'Missing' is not defined"),
        (taking(int, Field(ge=1)), "put Field in the hint"),
    ]:
        with pytest.raises(TypeError, match=said):
            tool_from(function)


def test_importing_helpers_does_not_load_pydantic():
    code = "import sys, helpers.shops.outdoor; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_a_hint_that_was_never_imported_is_named():
    def book(day: Weekday):  # noqa: F821
        """Book a seat."""

    with pytest.raises(TypeError, match="book: a type hint cannot be read.*Weekday"):
        tool_from(book)
