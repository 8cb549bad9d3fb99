"""The checks in lessons 04 and 05 pass right answers, and fail the usual wrong ones."""

import json

import pytest

from helpers.by_hand import shop
from helpers.classroom.checks import lesson04 as four
from helpers.classroom.checks import lesson05 as five


def test_our_own_answers_pass():
    assert four.try_name(four.check_name) and four.try_schema(four.check_schema)
    assert four.try_data(four.check_data)
    assert five.try_repeat(five.our_is_repeat) and five.try_numbers(five.our_unsupported)


def test_a_reason_may_be_worded_in_other_ways():
    def reworded(check, old, new):
        return lambda *call: check(*call) and check(*call).replace(old, new).upper()

    assert four.try_schema(reworded(four.check_schema, "qty", "The quantity"))
    assert four.try_data(reworded(four.check_data, "only 0", "sold out"))


def test_a_crash_gets_advice_about_its_cause():
    verdict = four.try_data(lambda _, sent: sent["qty"] > shop[sent["item"]]["qty"])
    assert "use int()" in verdict.text and "Return None" not in verdict.text


def lets_true_through(name, arguments):
    is_true = isinstance(arguments, dict) and arguments.get("qty") is True
    return None if is_true else four.check_schema(name, arguments)


def refuses_the_last_pack(name, arguments):
    left = int(shop.get(arguments["item"], {"qty": -1})["qty"])
    return f"only {left}" if arguments.get("qty") == left else four.check_data(name, arguments)


def same_arguments(call, earlier):
    sent = [json.loads(each["function"]["arguments"]) for each in (call, *earlier)]
    return sent[0] in sent[1:]


def any_message_counts(answer, messages):
    as_results = [{"role": "tool", "content": m["content"] or ""} for m in messages[:-1]]
    return five.our_unsupported(answer, as_results)


@pytest.mark.parametrize(
    ("trial", "wrong"),
    [
        (four.try_name, lambda name, _: None),
        (four.try_name, lambda name, _: None if name in four.FUNCTIONS else "Unknown tool."),
        (four.try_schema, lets_true_through),
        (four.try_schema, lambda *_: "item or qty is wrong"),
        (four.try_data, refuses_the_last_pack),
        (four.try_data, lambda _, sent: None if sent["item"] in shop else f"No {sent['item']}."),
        (five.try_repeat, lambda call, earlier: call in earlier),
        (five.try_repeat, lambda call, old: call["function"] in [c["function"] for c in old]),
        (five.try_repeat, lambda call, earlier: five.our_is_repeat(call, earlier[-1:])),
        (five.try_repeat, same_arguments),
        (five.try_numbers, lambda *_: []),
        (five.try_numbers, any_message_counts),
        (five.try_numbers, lambda answer, messages: five.our_unsupported(answer, messages[-2:])),
    ],
)
def test_a_wrong_answer_fails(trial, wrong):
    assert "not right yet" in trial(wrong).text
