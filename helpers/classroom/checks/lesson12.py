"""Lesson 12's checks. The streams are scripted."""

import json
from copy import deepcopy
from typing import Any

from helpers.classroom.exercises.scripts import tool_call
from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check


def _part(index: int, arguments: str | None, name: str | None = None, **id: str | None) -> Any:
    fields = {"name": name, "arguments": arguments}
    return {"index": index, **id, "function": {k: v for k, v in fields.items() if v is not None}}


def _ends(reason: str | None) -> str:
    return f"data: {json.dumps({'choices': [{'delta': {}, 'finish_reason': reason}]})}"


FIRST, REST = _part(0, '{"qty": 1', "bill_total", id="a1"), _part(0, "2}")
NULLS = {"index": 0, "id": None, "function": {"name": None, "arguments": "2}"}}
BILL, LOOKUP = tool_call("a1", "bill_total", '{"qty": 12}'), tool_call("b2", "lookup_item", "{}")
NAME_ONLY = [_part(0, None, "lookup_item", id="b2"), _part(0, "{}")]
MIXED = [FIRST, _part(1, "{", "lookup_item", id="b2"), REST, _part(1, "}")]
CUT = tool_call("a1", "bill_total", '{"qty": 1')
FRAGMENTS = [  # what is tried, the fragments, the calls, and advice
    ("two fragments", [FIRST, REST], [BILL], "Keep the id and name, and join the arguments."),
    ("a later id and name of None", [FIRST, NULLS], [BILL], "Keep the first id and name."),
    ("a fragment with no arguments", NAME_ONLY, [LOOKUP], 'Use .get("arguments") or "".'),
    ("two calls, mixed", MIXED, [BILL, LOOKUP], "Keep one call for each index."),
    ("unfinished arguments", [FIRST], [CUT], "Leave the arguments as the text that came."),
    ("no fragments", [], [], "With no fragments, return an empty list."),
]
MORE, END, COUNTS = _ends(None), "data: [DONE]", 'data: {"choices": [], "usage": {}}'
STREAMS = [
    ("tool_calls, [DONE]", [MORE, _ends("tool_calls"), END], True, "This stream is whole."),
    ("stop, [DONE]", [MORE, _ends("stop"), END], True, '"stop" is a good ending too.'),
    ("stop, token counts, [DONE]", [_ends("stop"), COUNTS, END], True, "Use choices_in(lines)."),
    ("no [DONE]", [MORE, _ends("tool_calls")], False, "Look for the end marker."),
    ("length, [DONE]", [MORE, _ends("length"), END], False, "Look at finish_reason too."),
    ("content_filter, [DONE]", [_ends("content_filter"), END], False, "Allow only good reasons."),
    ("no finish_reason, [DONE]", [MORE, END], False, "Allow only good reasons."),
    ("no lines", [], False, "An empty stream is not whole."),
]


def _trials(function: Function, table: list[Any]) -> Cases:
    for tried, given, expected, advice in table:
        got = attempt(function, deepcopy(given))
        if got.error:
            yield case(f"{tried}: {given}", expected, got, advice)
        else:  # shown whole, with its keys in the learner's order
            yield case(tried, expected, repr(got.value), advice, got.value == expected)


@check("assemble")
def check_assemble(assemble: Function) -> Cases:
    return _trials(assemble, FRAGMENTS)


@check("is_whole")
def check_is_whole(is_whole: Function) -> Cases:
    return _trials(is_whole, STREAMS)
