"""Lesson 15's checks pass a right answer, and say what is wrong with a plausible wrong one."""

from copy import deepcopy

import pytest

from helpers.classroom.checks.lesson15 import try_narrow, try_strict
from helpers.shops import outdoor


def ids_of(total):
    return total["function"]["parameters"]["properties"]["product_ids"]


def narrow(tools, ids, copy=deepcopy, place=lambda field: field["items"]):
    search, total = copy(tools)
    place(ids_of(total))["enum"] = ids
    return [search, total] if ids else [search]


def with_an_empty_enum(tools, ids):
    search, total = deepcopy(tools)
    ids_of(total)["items"]["enum"] = ids
    return [search, total]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (narrow, "· passed"),
        (lambda tools, ids: tools, '"enum" in the "items"'),
        (lambda tools, ids: None, "Return both tools"),
        (lambda tools, ids: narrow(tools, ids)[-1:], "Return both tools"),
        (lambda tools, ids: narrow(tools, ids, place=lambda field: field), 'in the "items"'),
        (lambda tools, ids: narrow(tools, ids and ["P001", "P002"]), "exactly the ids"),
        (lambda tools, ids: narrow(tools, ids, copy=list), "only a deepcopy"),
        (with_an_empty_enum, "only the search tool"),
        (lambda tools, ids: tools["total"], "crashed"),
    ],
)
def test_narrowed_tools(answer, said):
    search, _, total = outdoor.tools()
    tools = [search.schema, total.schema]
    before = deepcopy(tools)
    verdict = try_narrow(answer, tools)
    assert verdict.passed == (said == "· passed") and said in verdict.text
    assert tools == before


def make_strict(schema, skip=""):
    schema = schema if skip == "copy" else deepcopy(schema)
    for name, rules in schema["properties"].items():
        for limit in {"minimum", "maximum"} - {skip}:
            rules.pop(limit, None)
        if skip != "null" and (name not in schema["required"] or skip == "optional"):
            rules["type"] = [rules["type"], "null"]
            if "enum" in rules and skip != "enum":
                rules["enum"].append(None)
    closed = {"required": list(schema["properties"]), "additionalProperties": False}
    return schema | {key: value for key, value in closed.items() if key != skip}


@pytest.mark.parametrize(
    ("skip", "said"),
    [
        ("", "· passed"),
        ("copy", "only a deepcopy"),
        ("minimum", 'Leave "minimum"'),
        ("maximum", 'Leave "maximum"'),
        ("null", 'Add "null"'),
        ("optional", "may not be null"),
        ("enum", "needs None"),
        ("required", "List every property"),
        ("additionalProperties", "additionalProperties"),
    ],
)
def test_a_strict_schema_with_one_step_left_out(skip, said):
    verdict = try_strict(lambda schema: make_strict(schema, skip))
    assert verdict.passed == (not skip) and said in verdict.text


@pytest.mark.parametrize("returned", [None, True, "{}", {"type": "int"}])
def test_what_is_no_schema_is_told_so(returned):
    assert "Return a JSON Schema" in try_strict(lambda schema: returned).text
