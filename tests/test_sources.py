"""Arguments come from somewhere."""

import pytest

from helpers import Scripted, Source, Tool, ToolCall, run_turn
from helpers.shops import kirana
from helpers.tools.words import numbers_in


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("4 rice 5kg", [4]),
        ("-3, −4 or minus two", [-3, -4, -2]),
        ("teen agarbatti, paanch sabun, तीन", [3, 5, 3]),
        ("twenty five, twenty-one, two hundred fifty", [25, 21, 250]),
        ("half a dozen, a dozen, 2 dozen", [6, 12, 24]),
        ("soap x3, 2x tea, $1,200.50, 15%, Rs.300", [3, 2, 1200.5, 15, 300]),
        ("Maggi 2-Minute, 7UP, P004, ORD-482913, 1.5kg", []),
    ],
)
def test_numbers_as_people_give_them(text, numbers):
    assert numbers_in(text) == numbers


@pytest.mark.parametrize(
    ("kind", "value", "heard", "found"),
    [
        ("id", "ORD-482913", "where is ord\u2011482913?", True),
        ("id", "ORD-48291", "where is ORD-482913?", False),
        ("id", "ORD", "where is ORD-482913?", False),
        ("id", ["P1", "P2"], '{"id": "P1"}', False),
        ("number", 1, "a soap", True),
        ("number", "four", "4 soaps", True),
        ("number", "lots", "lots of soap", False),
        ("number", -2.5, "make it -2.50", True),
        ("number", 5, "rice 5kg", False),
        ("name", "sugar 1kg", "1 kilo suger", True),
        ("name", "PHONE_CASE", "any phone cases?", True),
        ("name", "rice 5kg", "some rice", False),
        ("name", "basmati rice", "some rice", False),
        ("name", "rice", "what is the price", False),
        ("name", "XL", "a small one", False),
        ("name", "दाल", "दिल", False),
    ],
)
def test_each_kind_of_source(kind, value, heard, found):
    assert Source(kind).was_heard(value, heard) == found


def test_an_id_counts_once_a_result_has_held_it():
    schema = {"type": "object", "properties": {"id": {"type": "string"}}}
    find = Tool("find", "Finds.", {"type": "object"}, lambda: ["A7"], describe=str)
    get = Tool("get", "Gets.", schema, lambda id: id, describe=str, sources={"id": Source("id")})
    guess = ToolCall("get", {"id": "A7"})
    turn = run_turn(Scripted(guess, ToolCall("find"), guess, "Done."), [find, get], "Mine?")
    assert [call.outcome for call in turn.calls] == ["rejected", "ran", "ran"]
    stuck = run_turn(Scripted(guess), [find, get], "Mine?")
    assert (stuck.status, stuck.text) == ("needs_details", "Please give the id.")


def test_a_source_for_no_argument_is_a_mistake():
    with pytest.raises(ValueError, match="no argument"):
        Tool("get", "Gets.", {"type": "object"}, print, sources={"id": Source("id")})


def test_the_gates_own_limits_are_no_source_in_this_turn_or_the_next():
    def bill(qty):
        return ToolCall("bill_total", {"item": "sugar", "qty": qty})

    first = run_turn(Scripted([bill(1), bill(0)], bill(1)), kirana.tools(), "1.5 sugar")
    second = run_turn(Scripted(bill(100), bill(1)), kirana.tools(), "go on", history=[first])
    assert "1 to 100" in first.text
    assert {call.outcome for call in first.calls + second.calls} <= {"rejected", "skipped"}
