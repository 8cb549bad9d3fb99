import shutil
import subprocess
import sys

import pytest

from helpers import Guards, Limits, Reply, Scripted, Tool, ToolCall, run_turn
from helpers.classroom import transcript
from helpers.paths import data_file
from helpers.shops import kirana

LOOK = ToolCall("lookup_item", {"item": "rice 5kg"})
UPDATE = ToolCall("update_stock", {"item": "rice", "new_qty": 20})


@pytest.fixture
def shop(tmp_path):
    return shutil.copy(data_file("kirana.csv"), tmp_path / "shop.csv")


def test_a_write_is_held_then_happens_once(shop):
    before = shop.read_bytes()
    turn = run_turn(Scripted(UPDATE, "Done."), kirana.tools(shop, writes=True), "Set rice to 20")
    assert (turn.status, shop.read_bytes()) == ("held", before)
    assert "rice 5kg from 14 to 20" in turn.text
    assert turn.proposals[0].answer("yes").outcome == "ran"
    assert shop.read_bytes() == before.replace(b"380,14", b"380,20")
    shop.write_bytes(before)
    turn.proposals[0].answer("yes")
    assert shop.read_bytes() == before


def test_a_yes_is_refused_if_the_row_has_changed(shop):
    turn = run_turn(Scripted(UPDATE), kirana.tools(shop, writes=True), "Set rice to 20")
    changed = shop.read_bytes().replace(b"380,14", b"380,13")
    shop.write_bytes(changed)
    assert turn.proposals[0].answer("yes").outcome == "rejected"
    assert shop.read_bytes() == changed


def test_a_read_after_a_write_is_no_repeat(shop):
    model = Scripted(LOOK, UPDATE, LOOK, "There are 20 left.")
    turn = run_turn(
        model,
        kirana.tools(shop, writes=True),
        "Set rice to 20",
        approve=lambda _: "yes",
        speaker="model",
    )
    assert (turn.status, turn.calls[2].result["matches"][0]["packs_left"]) == ("answered", 20)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("It is 380 rupees.", "answered"),
        ("It is 999.", "unverified"),
    ],
)
def test_a_follow_up_may_use_earlier_results_but_not_refused_answers(answer, status):
    first = run_turn(
        Scripted(LOOK, "We have 999."), kirana.tools(), "Any rice 5kg?", speaker="model"
    )
    model = Scripted(answer)
    assert (
        run_turn(model, kirana.tools(), "And its price?", history=[first], speaker="model").status
        == status
    )
    assert "packs_left" in str(model.requests[0]) and "999" not in str(model.requests[0])


def test_a_long_chat_drops_whole_old_turns():
    history = [run_turn(Scripted(LOOK, "Yes."), kirana.tools(), "Any rice?")] * 100
    model = Scripted("Bye.")
    run_turn(model, kirana.tools(), "Bye", history=history, limits=Limits(history_characters=5000))
    sent = model.requests[0][1:]
    assert len(str(sent)) < 5200 and sent[0]["role"] == "user" and sent[-1]["content"] == "Bye"
    ids = [message["tool_call_id"] for message in sent if message["role"] == "tool"]
    assert len(set(ids)) == len(ids) > 1


@pytest.mark.parametrize("question", ["", " ", "x" * 20_001])
def test_an_empty_or_huge_question_is_refused(question):
    with pytest.raises(ValueError, match="The question is"):
        run_turn(Scripted("Hi."), [], question)


def test_each_guard_can_be_switched_off():
    model = Scripted(*[ToolCall("bill_total", {"item": "rice", "qty": -5})] * 2, "It is 77 rupees.")
    turn = run_turn(
        model, kirana.tools(), "Bill", guards=Guards(False, False, False), speaker="model"
    )
    assert [call.result["total_rupees"] for call in turn.calls] == [-1995, -1995]
    assert turn.answer == "It is 77 rupees."


def test_markup_from_a_model_stays_text():
    attack = "<script>alert(1)</script> $x$"
    model = Scripted(ToolCall(attack, {attack: attack}), attack)
    page = transcript(run_turn(model, kirana.tools(), attack), with_json=True).html
    assert "<script" not in page and "$x$" not in page and "&lt;script" in page


def test_importing_the_loop_loads_no_notebook_library():
    heavy = "{'pandas', 'ipywidgets', 'matplotlib', 'IPython', 'pydantic'}"
    code = f"import sys, helpers, helpers.shops.kirana; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_small_model_brings_its_own_budget_and_overflow_is_refused():
    model = Scripted(LOOK)
    model.budget = {"request_characters": 500}
    turn = run_turn(model, kirana.tools(), "Any rice?")
    assert (turn.status, model.requests) == ("model_error", []) and "too long" in turn.text


def test_any_function_of_messages_and_schemas_is_a_model():
    replies = iter([Reply("Hello."), Reply(calls=[LOOK])])
    turn = run_turn(lambda messages, schemas: next(replies), kirana.tools(), "Any rice?")
    assert "14 in stock" in turn.answer


def test_who_speaks():
    mute = Tool("mute", "Says nothing.", {"type": "object"}, dict)
    lists = (kirana.tools(), kirana.tools() + [mute], [])
    assert [run_turn(Scripted("Hi."), each, "Hi").speaker for each in lists] == [
        "code",
        "model",
        "model",
    ]
    for speaker in ("code", "robot"):
        with pytest.raises(ValueError, match="speak"):
            run_turn(Scripted("Hi."), [mute], "Hi", speaker=speaker)


def test_a_model_may_have_type_hints_that_only_a_type_checker_can_read(shop):
    scripted = Scripted(LOOK)

    def model(messages: list[Message], tools: list[Schema]):  # noqa: F821
        return scripted(messages, tools)

    turn = run_turn(model, kirana.tools(shop), "Price of rice 5kg?", tool_choice="required")
    assert "380" in turn.text
