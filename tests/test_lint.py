"""The linter finds each kind of broken definition, and nothing in a sound one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.paths import data_file
from helpers.shops import kirana, outdoor, store
from helpers.shops.store.ledger import Ledger
from helpers.tools.lint import KEYWORDS, TYPES, lint


def definition(field=None, kind="function", parameters=None, **function):
    fields = {"n": {"type": "integer", "description": "How many", **(field or {})}}
    schema = {"type": "object", "properties": fields, "required": ["n"], **(parameters or {})}
    label = {"name": "count", "description": "Count things.", "parameters": schema}
    return {"type": kind, "function": label | function}


def test_the_courses_own_tools_pass(tmp_path):
    tools = [*kirana.tools(data_file("kirana.csv"), writes=True), *outdoor.tools()]
    tools += store.tools(Ledger(tmp_path / "ledger.db"), asker="Meena")
    assert [f"{tool.name}: {problem}" for tool in tools for problem in lint(tool)] == []


@pytest.mark.parametrize(
    "sound",
    [
        definition(),
        definition(parameters={"required": []}),
        definition(parameters={"properties": {}, "required": []}),
        definition({"type": ["integer", "null"], "default": None, "x-unit": "kg"}),
        definition({"description": "", "enum": [1, 2]}),
    ],
)
def test_a_sound_definition_passes(sound):
    assert lint(sound) == []


@pytest.mark.parametrize(
    ("broken", "where", "said"),
    [
        (definition()["function"], "function", 'under "function"'),
        (definition(kind="functions"), "type", 'Write "function"'),
        (definition(name="count things"), "name", "1 to 64 letters"),
        (definition(description=" "), "function.description", "when to use it"),
        (definition(parameters={"type": "array"}), "parameters", "one JSON object"),
        (definition(parameters={"properties": ["n"]}), "properties", "Map each name"),
        (definition(parameters={"properties": {"n": "int"}}), "n", "schema of its own"),
        (definition(parameters={"required": None}), "required", "empty call"),
        (definition(parameters={"required": ["m"]}), "required", '"m", which is not'),
        (definition({"type": "int"}), "n.type", 'Write "integer"'),
        (definition({"type": None}), "n.type", "It is missing"),
        (definition({"description": ""}), "n.description", "unit"),
        (definition({"type": "array"}), "n.items", "what the list holds"),
        (definition({"type": "array", "items": {"type": "str"}}), "items.type", 'Write "string"'),
        (definition({"$ref": "#/$defs/N"}), "$ref", "Ollama drops"),
        (definition({"anyOf": [{"type": "null"}]}), "anyOf", 'out of "required"'),
        (definition({"max": 5}), "n.max", 'Write "maximum"'),
        (definition({"minimun": 5}), "n.minimun", 'Write "minimum"'),
        (definition({"minimum": 5, "maximum": 1}), "n.minimum", "Swap"),
        (definition({"enum": []}), "n.enum", "empty"),
        (definition({"enum": [1, "2"]}), "n.enum", 'offers "2"'),
        (definition({"minimum": 1, "default": 0}), "n.default", "offers 0"),
        (definition({"minimum": "1"}), "parameters", "gate cannot use"),
        (definition({"required": True}), "parameters", "gate cannot use"),
    ],
)
def test_each_fault_is_found_once_with_its_fix(broken, where, said):
    (problem,) = lint(broken)
    assert problem.where.endswith(where)
    assert said in str(problem)


def test_several_faults_are_all_reported():
    broken = definition({"type": "int"}, "functions", {"required": None}, description="")
    places = [problem.where.rpartition(".")[2] for problem in lint(broken)]
    assert places == ["type", "description", "type", "required"]


KEYS = st.sampled_from(KEYWORDS.split())
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from([*TYPES, "", "("]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(KEYS, JSON, max_size=3))
def test_any_json_gets_problems_with_fixes_and_never_an_exception(rubbish):
    for broken in (rubbish, definition(rubbish), definition(parameters=rubbish)):
        assert all(problem.why and problem.fix for problem in lint(broken))
