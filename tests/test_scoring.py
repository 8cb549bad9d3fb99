"""The scorer, the question sets and the reply cache. Every model here is scripted."""

import csv
import json
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import ModelError, Scripted, ToolCall, run_turn
from helpers.classroom.checks.lesson14 import try_cases, try_scorer
from helpers.scoring import load_questions, score
from helpers.scoring.questions import SETS
from helpers.scoring.remembering import Remembering
from helpers.shops import kirana
from helpers.tools import Counter as Dispatcher
from tests.scripted_server import body_for

LESSON = {question.id: question for question in load_questions("lesson")}
PRICE, STOCK, TOTAL, BASKET, SHORT, _, COMPARE, _, MISS, TOO_MANY = LESSON.values()
TOOLS = kirana.tools(PRICE.shop)


def look(item):
    return ToolCall("lookup_item", {"item": item})


def bill(item, qty):
    return ToolCall("bill_total", {"item": item, "qty": qty})


def served(calls):
    return [Dispatcher(TOOLS).serve_one(call.name, call.arguments) for call in calls]


FULL_BASKET = [bill("frooti", 2), bill("ketchup", 1), bill("lux", 3)]


@pytest.mark.parametrize(
    ("question", "calls", "verdict"),
    [
        (PRICE, [look("coconut oil")], "right"),
        (PRICE, [bill("coconut oil", 1)], "right"),
        (PRICE, [bill("coconut oil", 2)], "wrong"),
        (PRICE, [look("mustard oil")], "withheld"),
        (STOCK, [look("good day")], "right"),
        (STOCK, [bill("good day", 1)], "wrong"),
        (STOCK, [look("parle")], "withheld"),
        (TOTAL, [bill("salt", 6)], "right"),
        (TOTAL, [bill("salt", 6), bill("tata salt", 6)], "right"),
        (TOTAL, [bill("salt", 7)], "wrong"),
        (TOTAL, [bill("salt", 6), bill("sugar", 1)], "wrong"),
        (TOTAL, [look("salt")], "withheld"),
        (BASKET, FULL_BASKET, "right"),
        (BASKET, FULL_BASKET[:2], "wrong"),
        (BASKET, [*FULL_BASKET[:2], look("lux")], "withheld"),
        (SHORT, [bill("paneer", 1), bill("curd", 2)], "right"),
        (SHORT, [bill("curd", 2)], "wrong"),
        (COMPARE, [look("bournvita"), look("nescafe")], "right"),
        (COMPARE, [look("bournvita")], "withheld"),
        (MISS, [look("almond milk")], "right"),
        (MISS, [look("milk")], "withheld"),
        (MISS, [look("candles")], "withheld"),
        (TOO_MANY, [bill("brown bread", 30)], "right"),
        (TOO_MANY, [bill("brown bread", 3)], "wrong"),
        (TOO_MANY, [bill("brown bread 2kg", 30)], "withheld"),
        (TOO_MANY, [look("white bread")], "withheld"),
    ],
)
def test_calls_are_marked_by_what_came_of_them(question, calls, verdict):
    calls = served(calls)
    assert score(question, "\n".join(call.fact for call in calls), calls).verdict == verdict


@pytest.mark.parametrize(
    ("question", "text", "verdict"),
    [
        (TOTAL, "Six packets come to Rs 168.00.", "right"),
        (TOTAL, "That is 186 rupees.", "wrong"),
        (TOTAL, "Salt is 28 rupees each, and we have 45.", "withheld"),
        (TOTAL, " ", "withheld"),
        (TOTAL, None, "withheld"),
        (BASKET, "In all, 323.40.", "right"),
        (BASKET, "308 rupees and 15.40 GST make 323.40.", "right"),
        (BASKET, "That is 308 rupees.", "wrong"),
        (BASKET, "79.80, 120.75 and 122.85, so 333.40 in all.", "wrong"),
        (COMPARE, "No: 249 against 195, so 54 more.", "right"),
        (STOCK, "We have none.", "unmarked"),
    ],
)
def test_plain_text_is_marked_by_its_amounts(question, text, verdict):
    assert score(question, text).verdict == verdict


def test_a_turn_that_reports_its_missing_line_is_not_wrong():
    model = Scripted(FULL_BASKET[:2], ToolCall("no_tool"))
    turn = run_turn(model, TOOLS, BASKET.question)
    assert turn.left_out and score(BASKET, turn).verdict == "withheld"


def test_a_bill_that_was_put_right_before_anyone_saw_it_is_not_wrong():
    assert (
        score(TOTAL, "168 rupees.", served([bill("salt", 7), bill("salt", 6)])).verdict == "right"
    )


def test_a_claim_with_no_call_behind_it_is_not_right():
    assert score(STOCK, "Yes, we have Good Day.", []).verdict == "withheld"


def test_a_servers_error_is_never_marked_as_an_answer():
    turn = run_turn(Scripted(ModelError("Wait 168 seconds.")), TOOLS, TOTAL.question)
    assert "168" in turn.text and score(TOTAL, turn).verdict == "unmarked"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(list(LESSON.values())), st.text())
def test_any_text_gets_a_reason_and_a_false_amount_is_always_wrong(question, text):
    assert score(question, text).reason
    assert score(question, f"{text} 98765 rupees").verdict == "wrong"


@pytest.mark.parametrize("name", SETS)
def test_expected_figures_come_from_the_shop_file(name):
    for question in load_questions(name):
        with question.shop.open(encoding="utf-8", newline="") as file:
            rows = {row["item"].lower(): row for row in csv.DictReader(file)}
        for need in question.needs:
            if need.fact in ("not_sold", "which"):
                found = sum(need.item in item for item in rows)
                assert found > 1 if need.fact == "which" else found == 0, question.id
                continue
            row = rows[need.item]
            price, stock, gst = Fraction(row["price"]), int(row["qty"]), int(row.get("gst", 5))
            billable = need.qty in range(1, min(stock, 100) + 1)
            paise = int(price * Fraction(need.qty or 0) * (100 + gst) + Fraction(1, 2))
            holds = {
                "in_stock": stock > 0,
                "sold_out": stock == 0,
                "count": need.value == stock,
                "price": need.value == price,
                "total": billable and need.value == Fraction(paise, 100),
                "refusal": not billable,
            }[need.fact]
            assert holds, question.id


@pytest.mark.parametrize("name", ["tuning", "second_shop", "counter_tuning", "lesson"])
def test_the_calls_that_the_key_implies_are_marked_right(name):
    questions = load_questions(name)
    shop = Dispatcher(kirana.tools(questions[0].shop))
    for question in questions:
        wanted = [
            look(n.item) if n.qty is None else bill(n.item, float(n.qty)) for n in question.needs
        ]
        calls = [shop.serve_one(call.name, call.arguments) for call in wanted]
        text = "\n".join(call.fact for call in calls) or "Hello!"
        assert score(question, text, calls).verdict == "right", (question.id, text)


def test_the_held_out_half_has_the_same_kinds_and_other_questions():
    halves = load_questions("counter_tuning"), load_questions("counter_held_out")
    tuning, held_out = (Counter(question.kind for question in half) for half in halves)
    assert tuning == held_out and tuning.total() == 52
    asked = [question.question for question in [*halves[0], *halves[1], *LESSON.values()]]
    assert len(set(asked)) == len(asked)


def own_set(folder, need, **more):
    (folder / "dairy.csv").write_text("item,price,qty\ncurd 200g,20,4\n", encoding="utf-8")
    questions = [{"id": "1", "kind": "price", "question": "Curd?", "needs": [need], **more}]
    data = {"format": 1, "shop": "dairy.csv", "questions": questions}
    (folder / "mine.json").write_text(json.dumps(data), encoding="utf-8")
    return folder / "mine.json"


def test_your_own_answer_key_counts(tmp_path):
    need = {"fact": "total", "item": "curd 200g", "qty": 2, "typed": "crud"}
    for value, verdict in ((42, "right"), (40, "wrong")):
        [question] = load_questions(own_set(tmp_path, need | {"value": value}))
        turn = run_turn(Scripted(bill("curd", 2)), kirana.tools(question.shop), "2 curd")
        assert score(question, turn).verdict == verdict


def test_a_bad_set_gets_a_clear_error(tmp_path):
    with pytest.raises(FileNotFoundError, match="held_out"):
        load_questions("heldout")
    with pytest.raises(ValueError, match="lassi is not in the shop file"):
        load_questions(own_set(tmp_path, {"fact": "price", "item": "lassi"}))
    with pytest.raises(ValueError, match="value"):
        load_questions(own_set(tmp_path, {"fact": "price", "item": "curd 200g"}))
    with pytest.raises(ValueError, match="a list of questions"):
        load_questions(own_set(tmp_path, {"fact": "in_stock", "item": "curd 200g"}, before="Hi"))


def live_server(serve):
    def respond(path, request):
        body = json.dumps(body_for(path, calls=[("lookup_item", {"item": "rice 5kg"})])).encode()
        return 200, {"X-Reply-Source": "live"}, body

    return serve(respond)


def asking(text):
    return [{"role": "user", "content": text}], []


def test_a_live_run_shows_progress_and_carries_on_after_an_interrupt(
    serve, tmp_path, monkeypatch, capsys
):
    monkeypatch.delenv("LLM_MODE")
    server = live_server(serve)
    first = Remembering(server.connect(), tmp_path)(*asking("a"))
    model = Remembering(server.connect(), tmp_path)  # as after a restart
    replies = [model(*asking(text)) for text in model.with_progress("abca")]
    assert [request["messages"][0]["content"] for request in server.requests] == ["a", "b", "c"]
    assert replies[0] == first
    assert "4/4" in capsys.readouterr().err


def test_a_kept_reply_is_never_given_for_another_model_or_a_recording(serve, tmp_path, monkeypatch):
    server, other = live_server(serve), live_server(serve)
    with monkeypatch.context() as patch:
        patch.delenv("LLM_MODE")
        for llm in (server.connect(), server.connect(seed=1), other.connect()):
            Remembering(llm, tmp_path)(*asking("a"))
    Remembering(server.connect(), tmp_path)(*asking("a"))
    assert (len(server.requests), len(other.requests)) == (3, 1)


def marker(errors="unmarked", same=dict.__eq__, empty="withheld"):
    def mark(wanted, turn):
        if errors and turn.status == "model_error":
            return errors
        bill = {c.result["item"]: c.result["qty"] for c in turn.calls if c.outcome == "ran"}
        return "right" if same(bill, wanted) else "wrong" if bill else empty

    return mark


@pytest.mark.parametrize(
    "mistake",
    [
        {"errors": None},
        {"errors": "withheld"},
        {"empty": "wrong"},
        {"same": lambda bill, wanted: bill.keys() == wanted.keys()},
        {"same": lambda bill, wanted: bill.items() >= wanted.items()},
        {"same": lambda bill, wanted: list(bill.items()) == list(wanted.items())},
    ],
)
def test_lesson_14_passes_a_right_scorer_and_no_other(mistake):
    assert try_scorer(marker()) and not try_scorer(marker(**mistake))


def test_lesson_14_wants_cases_that_can_be_billed_and_catch_each_bug():
    basket, refusal = ("Both", {"Tata Salt 1kg": 2, "Lux Soap 100g": 1}), ("99 salt", {})
    ones = ("Both", dict.fromkeys(basket[1], 1))
    assert try_cases(lambda: [basket, refusal])
    weak = [[], ["Hi"], [basket], [ones, refusal], [("2", {"Tata Salt 1kg": 2}), refusal]]
    bad_lines = [{"salt": 2}, {"Tata Salt 1kg": 46}, {"Tata Salt 1kg": "2"}, {5: 2}]
    for cases in [*weak, *([basket, refusal, ("?", line)] for line in bad_lines)]:
        assert not try_cases(cases.copy), cases
