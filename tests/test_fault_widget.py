"""Injected faults, and lesson 05's widget, which needs no model."""

import pytest

from helpers import ModelError, Reply, Scripted, ToolCall, run_turn
from helpers.classroom import fault_widget
from helpers.classroom.fault_menu import FAULTS, FOUR_RICE
from helpers.classroom.fault_widget import both_loops, compare
from helpers.models import faults
from helpers.shops import kirana

ENDINGS = {  # what the customer reads, unguarded and guarded
    "Skipped tool": ("1720", "1596"),
    "Invented arguments": ("15960", ": 1596 "),
    "Same call for ever": ("all its steps", "kept making the same call"),
    "Answer contradicts result": ("1720", "1596"),
    "Broken JSON": ("JSONDecodeError", "1596"),
    "Unknown tool": ("KeyError", "1596"),
    "Tool raises": ("OSError", "could not find that out"),
    "Tool hangs": ("waits as long as", "could not find that out"),
    "Server says 429": ("crashed with Refused", "1596"),
}


def real_looking():
    return Scripted(
        Reply(calls=[FOUR_RICE.call], model="m", source="live"),
        Reply("That is 1596 rupees.", model="m", source="live"),
    )


def spoken(model, question=FOUR_RICE.question):
    return run_turn(model, kirana.tools(), question, speaker="model")


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_ends_as_the_lesson_says(name):
    for boxes, text in zip(both_loops(name).values(), ENDINGS[name], strict=True):
        assert text in boxes[-1].said
        assert all("(scripted)" in box.did for box in boxes if box.who == "Model")


@pytest.mark.parametrize(
    ("wrap", "sources"),
    [
        (lambda model: faults.opens_with(model, "It is 70 rupees."), ["scripted", "live", "live"]),
        (lambda model: faults.answers_with(model, "70 rupees."), ["live", "scripted", "live"]),
        (faults.stuck, ["live", "scripted", "scripted"]),
        (faults.Busy, ["live", "live"]),
    ],
)
def test_only_injected_replies_are_labelled_scripted(wrap, sources):
    assert [reply.source for reply in spoken(wrap(real_looking())).replies] == sources


def test_a_429_is_retried_and_nothing_happens_twice():
    model = real_looking()
    turn = spoken(busy := faults.Busy(model))
    assert (busy.statuses, len(model.requests), len(turn.calls)) == ([429, 200], 2, 1)


def test_retries_end():
    turn = spoken(busy := faults.Busy(real_looking(), refusals=99))
    assert (busy.statuses, turn.status) == ([429] * 3, "model_error")


def test_a_busy_server_passes_on_the_models_own_error():
    turn = run_turn(faults.Busy(Scripted(ModelError("No recording."))), [], "Hello")
    assert (turn.status, turn.text) == ("model_error", "No recording.")


def test_a_button_draws_both_loops(monkeypatch):
    shown = []
    monkeypatch.setattr(fault_widget, "show_widget", lambda widget, _: shown.append(widget))
    fault_widget.show_faults()
    buttons, screen = shown[0].children
    buttons.value = "Server says 429"
    assert "sent status 429 (scripted)" in screen.value
    assert "sent status 429, then 200 (scripted)" in screen.value


def test_a_reply_stays_text():
    page = compare("Tool raises", Scripted("<script>alert(1)</script>")).html
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_a_false_claim_with_no_number_passes_when_the_model_speaks():
    answer = "Our poha is organic. It is 42 rupees."
    model = Scripted(ToolCall("lookup_item", {"item": "poha 500g"}), answer)
    assert spoken(model, "How much is poha 500g?").answer == answer
