import shutil
import subprocess
import sys
import threading
from decimal import Decimal

import pytest

from helpers import Guards, Limits, ModelError, Scripted, Tool, ToolCall, run_turn
from helpers.classroom import transcript
from helpers.paths import data_file
from helpers.shops import kirana
from helpers.tools import Counter

NUMBER = {"type": "object", "properties": {"n": {"type": "integer"}}}
LOOK = ToolCall("lookup_item", {"item": "rice 5kg"})
UPDATE = ToolCall("update_stock", {"item": "rice", "new_qty": 20})


@pytest.fixture
def shop(tmp_path):
    return shutil.copy(data_file("kirana.csv"), tmp_path / "shop.csv")


def served(name, **arguments):
    return Counter(kirana.tools()).serve_one(name, arguments)


@pytest.mark.parametrize(
    ("item", "qty", "total"),
    [
        ("rice 5kg", 4, "1596"),
        (" RICE  5 KG", 1, "399"),
        ("turmeric", 3, "118.13"),
        ("oil", 1, None),
    ],
)
def test_bills(item, qty, total):
    result = served("bill_total", item=item, qty=qty).result
    assert result.get("total_rupees") == (total and float(Decimal(total)))


@pytest.mark.parametrize(
    ("item", "qty", "fact"),
    [
        ("rice", 15, "only 14"),
        ("toor dal", 1, "sold out"),
        ("suger", 1, "Did you mean sugar 1kg?"),
        ("rice 10kg", 1, "Did you mean rice 5kg?"),
        ("basmati rice 10kg", 1, "We do not sell basmati rice 10kg."),
    ],
)
def test_the_real_data_refuses_and_never_substitutes(item, qty, fact):
    call = served("bill_total", item=item, qty=qty)
    assert call.outcome == "rejected" and fact in call.fact


def test_a_quantity_inside_the_name_gets_advice():
    assert "item 'bath soap' and qty 12" in served("lookup_item", item="a dozen bath soap").content


def test_a_question_about_the_count_is_not_billed():
    model = Scripted(ToolCall("bill_total", {"item": "rice 5kg", "qty": 2}), LOOK, "14 are left.")
    turn = run_turn(model, kirana.tools(), "How many rice 5kg are left?")
    assert [call.outcome for call in turn.calls] == ["rejected", "ran"]


@pytest.mark.parametrize(("question", "told"), [("Any soap?", False), ("Any besan?", True)])
def test_an_item_copied_from_the_description_is_not_reported_as_unsold(question, told):
    model = Scripted(ToolCall("lookup_item", {"item": "besan 500g"}), "We do not sell besan 500g.")
    assert ("besan" in run_turn(model, kirana.tools(), question).text) == told


def test_reads_run_at_once_and_keep_their_order():
    both = threading.Barrier(2, timeout=4)
    tool = Tool("meet", "Meets.", NUMBER, lambda n: (both.wait(), n)[1])
    calls = [ToolCall("meet", {"n": n}) for n in (2, 1)]
    turn = run_turn(Scripted(calls, "Met."), [tool], "Meet")
    assert [call.result for call in turn.calls] == [2, 1]


def test_a_slow_write_is_never_abandoned():
    tool = Tool("save", "Saves.", NUMBER, lambda n: threading.Event().wait(0.05) or n, writes=True)
    counter = Counter([tool], lambda _: "yes", Limits(tool_seconds=0.001))
    assert counter.serve_one("save", {"n": 3}).result == 3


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


@pytest.mark.parametrize(
    ("then", "status"),
    [
        ("You are welcome.", "answered"),
        ("I have updated the stock of rice 5kg from 14 to 20.", "answered"),
        ("Rice 5kg now has 14 left.", "unverified"),
        ("The stock of rice 5kg has been updated to 14.", "unverified"),
        ("I have updated the stock of tea 250g to 20.", "unverified"),
        (ModelError("Gone."), "model_error"),
        (UPDATE, "repeated_call"),
    ],
)
def test_whatever_follows_a_write_the_text_reports_it(shop, then, status):
    tools = kirana.tools(shop, writes=True)
    turn = run_turn(Scripted(UPDATE, then), tools, "Set rice to 20", approve=lambda _: "yes")
    assert turn.status == status
    assert "Stock of rice 5kg changed from 14 to 20." in turn.text


def test_one_write_does_not_cover_the_claim_of_another(shop):
    calls = [UPDATE, ToolCall("update_stock", {"item": "tea", "new_qty": -50})]
    model, tools = (
        Scripted(calls, "Rice and tea have been updated."),
        kirana.tools(shop, writes=True),
    )
    assert run_turn(model, tools, "Update both", approve=lambda _: "yes").status == "unverified"


def test_a_read_after_a_write_is_no_repeat(shop):
    model = Scripted(LOOK, UPDATE, LOOK, "There are 20 left.")
    turn = run_turn(model, kirana.tools(shop, writes=True), "Set it", approve=lambda _: "yes")
    assert (turn.status, turn.calls[2].result["packs_left"]) == ("answered", 20)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("It is 380 rupees.", "answered"),
        ("It is 14 rupees.", "unverified"),
        ("It is 999.", "unverified"),
    ],
)
def test_a_follow_up_may_use_earlier_results_but_not_refused_answers(answer, status):
    first = run_turn(Scripted(LOOK, "We have 999."), kirana.tools(), "Any rice 5kg?")
    model = Scripted(answer)
    assert run_turn(model, kirana.tools(), "And its price?", history=[first]).status == status
    assert "packs_left" in str(model.requests[0]) and "999" not in str(model.requests[0])


def test_an_old_write_does_not_cover_a_new_claim(shop):
    tools = kirana.tools(shop, writes=True)
    first = run_turn(Scripted(UPDATE, "Done."), tools, "Set rice to 20", approve=lambda _: "yes")
    assert run_turn(Scripted("Done."), tools, "Now wipe the tea", history=[first]).answer is None


def test_a_long_chat_drops_whole_old_turns():
    history = [run_turn(Scripted(LOOK, "Yes."), kirana.tools(), "Any rice?")] * 100
    model = Scripted("Bye.")
    run_turn(model, kirana.tools(), "Bye", history=history)
    sent = model.requests[0]
    assert len(str(sent)) < 5200 and sent[0]["role"] == "user" and sent[-1]["content"] == "Bye"
    ids = [message["tool_call_id"] for message in sent if message["role"] == "tool"]
    assert len(set(ids)) == len(ids) > 1


@pytest.mark.parametrize("question", ["", " ", "x" * 2001])
def test_an_empty_or_huge_question_is_refused(question):
    with pytest.raises(ValueError, match="The question is"):
        run_turn(Scripted("Hi."), [], question)


def test_each_guard_can_be_switched_off():
    model = Scripted(*[ToolCall("bill_total", {"item": "rice", "qty": -5})] * 2, "It is 7 rupees.")
    turn = run_turn(model, kirana.tools(), "Bill", guards=Guards(False, False, False))
    assert [call.result["total_rupees"] for call in turn.calls] == [-1995, -1995]
    assert turn.answer == "It is 7 rupees."


def test_markup_from_a_model_stays_text():
    attack = "<script>alert(1)</script> $x$"
    model = Scripted(ToolCall(attack, {attack: attack}), attack)
    page = transcript(run_turn(model, kirana.tools(), attack), with_json=True).html
    assert "<script" not in page and "$x$" not in page and "&lt;script" in page


def test_importing_the_loop_loads_no_notebook_library():
    heavy = "{'pandas', 'ipywidgets', 'matplotlib', 'IPython', 'pydantic'}"
    code = f"import sys, helpers, helpers.shops.kirana; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
