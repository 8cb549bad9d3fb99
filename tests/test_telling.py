"""What the person is told about writes, failures and amounts, whoever speaks."""

import shutil

import pytest

from helpers import ModelError, Rejected, Scripted, Tool, ToolCall, run_turn
from helpers.paths import data_file
from helpers.shops import kirana

ANY = {"type": "object", "additionalProperties": True}
LOOK = ToolCall("lookup_item", {"item": "rice 5kg"})
UPDATE = ToolCall("update_stock", {"item": "rice", "new_qty": 20})
RECEIPT = "Stock of rice 5kg changed from 14 to 20."
either_speaker = pytest.mark.parametrize("speaker", ["code", "model"])


def yes(_):
    return "yes"


def raising(error):
    def function():
        raise error

    return function


@pytest.fixture
def tools(tmp_path):
    return kirana.tools(shutil.copy(data_file("kirana.csv"), tmp_path / "shop.csv"), writes=True)


@either_speaker
@pytest.mark.parametrize("arguments", [{"item": "rice", "new_qty": -50}, {"item": "rice"}, "{"])
def test_all_set_is_not_said_of_a_rejected_write(tools, speaker, arguments):
    model = Scripted(ToolCall("update_stock", arguments), "All set!")
    turn = run_turn(model, tools, "Set rice to -50", approve=yes, speaker=speaker)
    assert (turn.status, turn.answer) == ("write_failed", None)
    assert turn.text.endswith("Nothing was changed.") and "All set" not in turn.text


def test_a_write_that_raised_is_not_called_done_or_harmless():
    book = Tool("book", "Books.", ANY, raising(OSError("password=hunter2")), writes=True)
    turn = run_turn(Scripted(ToolCall("book"), "All set!"), [book], "Book it", approve=yes)
    assert turn.status == "write_failed" and "All set" not in turn.text
    assert "part of the way" in turn.text and turn.text.endswith("Nothing was changed.")


@either_speaker
def test_a_claim_with_no_call_is_followed_by_the_truth(tools, speaker):
    first = run_turn(Scripted(UPDATE, "Done."), tools, "Rice to 20", approve=yes, speaker=speaker)
    for history in ([], [first]):
        model = Scripted("I've restocked it.")
        turn = run_turn(model, tools, "Restock the tea", history=history, speaker=speaker)
        assert turn.text.endswith("Nothing was changed.")


@either_speaker
@pytest.mark.parametrize("then", ["Welcome.", "It is 999.", ModelError("Gone."), UPDATE])
def test_whatever_follows_a_write_it_gets_one_receipt(tools, speaker, then):
    turn = run_turn(Scripted(UPDATE, then), tools, "Rice to 20", approve=yes, speaker=speaker)
    assert turn.text.count(RECEIPT) == 1 and "Nothing was changed" not in turn.text


@either_speaker
def test_one_write_does_not_cover_another(tools, speaker):
    calls = [UPDATE, ToolCall("update_stock", {"item": "tea", "new_qty": -50})]
    question = "Set rice to 20, tea to -50"
    turn = run_turn(Scripted(calls, "Both done."), tools, question, approve=yes, speaker=speaker)
    assert turn.status == "write_failed" and RECEIPT in turn.text and "Both" not in turn.text


@either_speaker
def test_a_corrected_write_is_an_answer(tools, speaker):
    model = Scripted(ToolCall("update_stock", {"item": "rice"}), UPDATE, "Both done.")
    assert run_turn(model, tools, "Rice to 20", approve=yes, speaker=speaker).answer == RECEIPT


@either_speaker
@pytest.mark.parametrize(("typed", "status"), [("yes", "answered"), ("no", "declined")])
def test_the_turn_follows_a_later_answer(tools, speaker, typed, status):
    turn = run_turn(Scripted(UPDATE, "Done."), tools, "Set rice to 20", speaker=speaker)
    assert turn.status == "held" and "Needs a yes" in turn.text
    turn.proposals[0].answer(typed)
    assert turn.status == status and "Needs a yes" not in turn.text
    assert (turn.text == RECEIPT) == (typed == "yes")


def test_a_count_from_before_an_update_is_never_shown(tools):
    turn = run_turn(Scripted([LOOK, UPDATE]), tools, "Set rice to 20", approve=yes)
    assert turn.text == RECEIPT


def test_a_read_that_a_write_may_have_outdated_says_so(tools):
    calls = [ToolCall("lookup_item", {"item": "tea"}), UPDATE]
    turn = run_turn(Scripted(calls), tools, "Any tea? Set rice to 20", approve=yes)
    assert turn.text.startswith("Before the change: tea 250g")


@pytest.mark.parametrize("writes", [False, True])
def test_a_raw_result_never_reaches_the_person(writes):
    tool = Tool("who", "Finds.", ANY, lambda: {"name": "Asha", "pin": "secret"}, writes=writes)
    turn = run_turn(Scripted(ToolCall("who"), "It is 999."), [tool], "Who?", approve=yes)
    assert turn.status == "unverified" and "secret" not in turn.text
    assert ("Done: who" in turn.text) == writes


@pytest.mark.parametrize("where", ["function", "check", "describe", "prepare"])
def test_an_exception_is_for_the_programmer_alone(where, caplog):
    error = OSError("password=hunter2")

    def broken(*_):
        raise error

    tool = Tool("who", "Finds.", ANY, **{"function": dict, "describe": str, where: broken})
    for speaker in ("code", "model"):
        turn = run_turn(Scripted(ToolCall("who"), ""), [tool], "Who?", speaker=speaker)
        assert "hunter2" not in f"{turn.text} {turn.messages} {turn.as_dict()} {turn.calls}"
        assert turn.calls[0].error is error and turn.status != "answered"
    assert "hunter2" in caplog.text


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("Maggi 2-Minute Noodles and 7UP 750ml come to ₹1,596.00.", True),
        ("Order ORD\u2011482913 has 3 items.", True),
        ("You paid 250, and delivery is 40.", True),
        ("It is 1,569.", False),
        ("It is $9.", False),
        ("It is 4.50.", False),
        ("It is 77.", False),
    ],
)
def test_an_amount_needs_a_source(answer, shown):
    order = {"id": "ORD-482913", "items": ["Maggi 2-Minute Noodles", "7UP 750ml"], "total": 1596}
    tools = [
        Tool("order", "Finds.", ANY, lambda: order),
        Tool("echo", "Refuses.", ANY, raising(Rejected("77 is wrong", retry=True))),
    ]
    model = Scripted([ToolCall("order"), ToolCall("echo")], answer)
    turn = run_turn(model, tools, "I paid 250", system="Delivery costs 40.")
    assert turn.answer == (answer if shown else None)


def test_answer_checks_are_the_users_hook():
    def no_organic(text, evidence):
        return "Not known." if "organic" in text and "organic" not in evidence.results else None

    tool = Tool("rice", "Finds.", ANY, dict, answer_checks=(no_organic,))
    turn = run_turn(Scripted(ToolCall("rice"), "Organic rice.", "Rice."), [tool], "Rice?")
    assert (turn.answer, turn.notes[0].problem) == ("Rice.", "Not known.")
