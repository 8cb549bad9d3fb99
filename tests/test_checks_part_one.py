"""The checks of lessons 01 to 03 pass a right answer, and fail each likely mistake."""

import inspect
from copy import deepcopy

import pytest

from helpers import by_hand
from helpers.classroom.checks.lesson01 import check_schema
from helpers.classroom.checks.lesson02 import check_loop
from helpers.classroom.checks.lesson03 import check_dispatcher, check_tool

SCHEMA = by_hand.bill_tool["function"]["parameters"]


def edited(function, old, new):
    source = inspect.getsource(function)
    names = {**vars(by_hand), "run_lookup": by_hand.run_call}
    assert old in source
    exec(source.replace(old, new), names)
    return names[function.__name__]


def with_qty(**qty):
    return {**SCHEMA, "properties": {**SCHEMA["properties"], "qty": qty}}


def test_right_answers_pass():
    assert check_schema(lambda: SCHEMA)
    assert check_loop(by_hand.run_loop)
    assert check_dispatcher(edited(by_hand.run_call, "type(error).__name__", "str(error)"))


@pytest.mark.parametrize(
    ("schema", "advice"),
    [
        (None, '"type": "object" and "properties"'),
        ({"parameters": SCHEMA}, '"type": "object" and "properties"'),
        (SCHEMA["properties"], '"type": "object" and "properties"'),
        (with_qty(type="text"), 'Text has the type "string"'),
        (with_qty(type="integer", maximum="100"), "no quotes round a number"),
        ({**SCHEMA, "additionalProperties": "False"}, "no quotes round a number or False"),
        ({**SCHEMA, "required": ["item, qty"]}, '"required" as two separate strings'),
        (by_hand.bill_tool, 'inside "parameters"'),
        (with_qty(type=int), "not int"),
        (with_qty(type="int"), "not int"),
        (with_qty(type="number", minimum=1, maximum=100), '"integer"'),
        (with_qty(type="integer", maximum=100), '"minimum"'),
        ({**SCHEMA, "required": ["item"]}, '"required"'),
        ({**SCHEMA, "additionalProperties": True}, '"additionalProperties"'),
    ],
)
def test_a_wrong_schema_fails(schema, advice):
    verdict = check_schema(lambda: schema)
    assert not verdict and advice in verdict.text


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("for _ in range(max_steps)", "while True", "It did not stop. | Your loop did not stop"),
        ("run(call)", "run_lookup(call)", "from `run`, the argument"),
        ("run(call)", "json.dumps(run(call))", "tool_message makes the JSON"),
        ('not message.get("tool_calls")', 'message.get("tool_calls") is None', "an empty list"),
        ("    return None", "        return None", "goes after the loop"),
        ("range(max_steps)", "range(5)", "Ask once a step"),
        ("messages.append(message)", "pass", "Append each reply"),
        ('not message.get("tool_calls")', 'message["content"]', "Ask once a step"),
        ('in message["tool_calls"]', 'in message["tool_calls"][:1]', "for each call"),
        ("ask(llm, messages,", "ask(llm, messages[-1:],", "Send all the messages"),
        ('return message["content"]', "return message", "Return the answer's content"),
    ],
)
def test_a_wrong_loop_fails(old, new, advice):
    verdict = check_loop(edited(by_hand.run_loop, old, new))
    assert not verdict and advice in verdict.text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("functions[call", "FUNCTIONS[call"),
        ("except Exception", "except KeyError"),
        (
            '**json.loads(call["function"]["arguments"])',
            '*json.loads(call["function"]["arguments"]).values()',
        ),
        ('{"error": type(error).__name__}', "None"),
        ("type(error).__name__", "error"),
        ('call["function"]["name"]', 'call["name"]'),
    ],
)
def test_a_wrong_dispatcher_fails(old, new):
    assert "not right yet" in check_dispatcher(edited(by_hand.run_call, old, new)).text


def test_a_new_tool_needs_a_right_function_and_a_definition():
    def under(max_price):
        return {"items": [n for n, row in by_hand.shop.items() if float(row["price"]) < max_price]}

    schema = {"properties": {"max_price": {"type": "number"}}, "required": ["max_price"]}
    tool = {"function": {"name": "items_under", "description": "Cheap items", "parameters": schema}}
    optional = deepcopy(tool)
    del optional["function"]["parameters"]["required"]

    assert check_tool({"items_under": under}, [by_hand.bill_tool, tool])
    assert not check_tool({"items_under": lambda max_price: under(max_price + 0.01)}, [tool])
    assert not check_tool({"items_under": under}, [by_hand.bill_tool])
    assert not check_tool({"items_under": under}, [optional])
    assert not check_tool({}, [tool])

    same_words, extra = deepcopy(tool), deepcopy(tool)
    same_words["function"]["description"] = by_hand.bill_tool["function"]["description"]
    extra["function"]["parameters"]["properties"]["qty"] = {"type": "integer"}
    for tools, advice in [
        ([by_hand.bill_tool, same_words], "routes by descriptions"),
        ([tool, tool.copy()], "use deepcopy"),  # what editing bill_tool.copy() leaves
        ([extra], "its arguments"),
    ]:
        verdict = check_tool({"items_under": under}, tools)
        assert not verdict and advice in verdict.text
