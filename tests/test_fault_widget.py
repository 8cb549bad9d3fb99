"""Injected faults, and lesson 05's widget, which needs only recordings."""

import pytest

from helpers import ModelError, Reply, Scripted, ToolCall, connect, run_turn
from helpers.classroom.fault_menu import FAULTS, FOUR_RICE
from helpers.classroom.fault_widget import compare, fault_picker, trial
from helpers.models import faults
from helpers.shops import kirana

# fault: (the bare loop's status and text), (run_turn's status and text)
ENDINGS = {
    "Skipped tool": (("answered", "1720"), ("answered", "1596")),
    "Invented arguments": (("answered", "15960"), ("answered", "14")),
    "Same call for ever": (("step_limit", "nothing"), ("repeated_call", "1596")),
    "Answer contradicts result": (("answered", "1720"), ("answered", "1596")),
    "Broken JSON": (("crashed", "JSONDecodeError"), ("answered", "380")),
    "Unknown tool": (("crashed", "KeyError"), ("answered", "380")),
    "Tool raises": (("crashed", "OSError"), ("answered", "cannot be opened")),
    "Tool hangs": (("hung", "nothing"), ("unverified", "no result within")),
    "Server says 429": (("crashed", "429"), ("answered", "1596")),
}


def real_looking():
    return Scripted(
        Reply(calls=[FOUR_RICE.call], model="m", source="live"),
        Reply("That is 1596 rupees.", model="m", source="live"),
    )


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_ends_as_the_lesson_says(name):
    for guarded, (status, text) in zip((False, True), ENDINGS[name], strict=True):
        turn = trial(connect(), name, guarded).turn
        assert turn.status == status
        assert text in turn.text.replace(",", "")


@pytest.mark.parametrize(
    ("wrap", "sources"),
    [
        (lambda model: faults.opens_with(model, "It is 7 rupees."), ["scripted", "live", "live"]),
        (lambda model: faults.answers_with(model, "It is 7 rupees."), ["live", "scripted", "live"]),
        (faults.stuck, ["live", "scripted", "scripted"]),
        (faults.Busy, ["live", "live"]),
    ],
)
def test_only_injected_replies_are_labelled_scripted(wrap, sources):
    turn = run_turn(wrap(real_looking()), kirana.tools(), FOUR_RICE.question)
    assert [reply.source for reply in turn.replies] == sources


def test_a_429_is_retried_and_nothing_happens_twice():
    model = real_looking()
    busy = faults.Busy(model)
    turn = run_turn(busy, kirana.tools(), FOUR_RICE.question)
    assert (busy.statuses, len(model.requests), len(turn.calls)) == ([429, 200], 2, 1)


def test_retries_end():
    busy = faults.Busy(real_looking(), refusals=99)
    turn = run_turn(busy, kirana.tools(), FOUR_RICE.question)
    assert (busy.statuses, turn.status) == ([429] * 3, "model_error")


def test_a_busy_server_passes_on_the_models_own_error():
    turn = run_turn(faults.Busy(Scripted(ModelError("No recording."))), [], "Hello")
    assert (turn.status, turn.text) == ("model_error", "No recording.")


def test_a_button_draws_both_loops():
    buttons, screen = fault_picker(connect()).children
    buttons.value = "Server says 429"
    assert "sent status 429 (scripted)" in screen.value
    assert "sent status 429, then 200 (scripted)" in screen.value


def test_a_reply_stays_text():
    page = compare(Scripted("<script>alert(1)</script>"), "Tool raises").html
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_an_invented_quantity_that_is_on_the_shelf_passes_the_gate():
    model = Scripted(ToolCall("bill_total", {"item": "rice 5kg", "qty": 5}), "Here you are.")
    assert run_turn(model, kirana.tools(), FOUR_RICE.question).calls[0].outcome == "ran"


def test_a_false_claim_with_no_number_passes_the_checks():
    answer = "Our poha is organic. It is 42 rupees."
    model = Scripted(ToolCall("lookup_item", {"item": "poha 500g"}), answer)
    assert run_turn(model, kirana.tools(), "How much is poha 500g?").answer == answer
