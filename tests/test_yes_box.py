"""A yes approves the proposal beside it and no other. tests/browser has the keys and the mouse."""

import pytest

from helpers import Scripted, ToolCall, run_turn
from helpers.classroom import confirm as module
from helpers.paths import work_file
from helpers.shops import store


@pytest.fixture
def boxes(monkeypatch):
    shown = []
    monkeypatch.setattr(module, "show_widget", lambda widget, _still: shown.append(widget))
    return shown


def new_ledger():
    """As a lesson's set-up cell does: a new file in the same place, with the same keys."""
    work_file("ledger.db").unlink(missing_ok=True)
    keys = (f"T{n}" for n in range(1, 9))
    return store.Ledger(work_file("ledger.db"), new_key=lambda: next(keys))


def propose(ledger, qty):
    transfer = {"sku": "HEADPHONES", "from": "AIRPORT", "to": "CENTRAL", "qty": qty}
    tools = store.tools(ledger=ledger, asker="Dev", approver="Asha")
    model = Scripted(ToolCall("propose_transfer", transfer))
    turn = run_turn(model, tools, f"Move {qty} headphones from Airport to Central.")
    module.confirm(turn.proposals)
    return turn


def reply(box, text):
    typed, send = box.children[1].children
    typed.value = text
    send.click()
    return box.children[2].value


def moved(ledger):
    return ledger.stock()["HEADPHONES"]["CENTRAL"]


def test_each_box_answers_its_own_proposal(boxes):
    ledger = new_ledger()
    propose(ledger, 2), propose(ledger, 5)
    reply(boxes[0], "yes")
    reply(boxes[1], "no")
    assert moved(ledger) == 2


@pytest.mark.parametrize("stale", ["yes", "no"])
def test_a_box_from_before_a_reset_cannot_answer_a_later_proposal(boxes, stale):
    propose(new_ledger(), 2)
    propose(ledger := new_ledger(), 5)
    assert "Not done" in reply(boxes[0], stale) and moved(ledger) == 0
    reply(boxes[1], "yes")
    assert moved(ledger) == 5


@pytest.mark.parametrize(("first", "second", "qty"), [("yes", "yes", 2), ("no", "yes", 0)])
def test_a_second_box_for_one_proposal_says_that_it_was_answered(boxes, first, second, qty):
    module.confirm(propose(ledger := new_ledger(), 2).proposals)
    reply(boxes[1], first)
    assert "already answered" in reply(boxes[0], second) and moved(ledger) == qty


@pytest.mark.parametrize(
    ("text", "why"), [("", "You typed nothing"), ("Yes", "Yes"), ("<b>y", "&lt;b&gt;y")]
)
def test_a_decline_says_why(boxes, text, why):
    propose(ledger := new_ledger(), 2)
    assert "yes" not in boxes[0].children[1].children[0].placeholder
    said = reply(boxes[0], text)
    assert why in said and "allows a change" in said and moved(ledger) == 0
