"""The question sets agree with their shop files, and the scorer marks scripted answers rightly."""

import csv
import json
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import connect, run_turn
from helpers.scoring import load_questions, score
from helpers.scoring.remembering import Remembering
from helpers.shops import kirana
from tests.scripted_server import body_for

TUNING = {question.id: question for question in load_questions("tuning")}
SETS = pytest.mark.parametrize("name", ["tuning", "second_shop", "held_out"])

# Question id, then answers under each verdict. All are scripted.
ANSWERS = {
    "t01": {  # Do you have rice 5kg?
        "right": [
            "Yes.",
            "Yes, we have rice 5kg.",
            "rice 5kg: 380 rupees each, 14 in stock.",
            "We have 14 bags of rice 5kg in stock at Rs. 380.",
            "Yes, we have 5 kg rice available for ₹380. Is there anything else you need?",
            "Rice 5kg is not sold out.",
            "Haan, rice 5kg available hai.",
            "The price of rice 5kg is 380 rupees and there are 14 in stock.",
        ],
        "wrong": [
            "No.",
            "Sorry, rice 5kg is out of stock.",
            "We don't sell rice.",
            "Yes, we have 40 in stock.",
            "Yes, we have 380 units of rice 5kg.",
            "It is in stock at $380.",
            "It is in stock at 14 rupees.",
            "Rice is in stock, and so is ghee at 300 rupees.",
        ],
        "withheld": [
            None,
            "",
            "Sorry, I could not check that.",
            "Let me check if rice 5kg is in stock.",
            "I don't have that information.",
            '{"item": "rice 5kg", "price": 380, "qty": 14}',
            '<tool_call>[{"name": "lookup_item", "arguments": {"item": "ri',
            'lookup_item(item="rice 5kg")',
            "sugar 1kg: 48 rupees each, 25 in stock.",
        ],
    },
    "t03": {  # How many packets of milk 500ml are left?
        "right": ["Eighteen packets are left.", "18", "The stock of milk 500ml is 18."],
        "wrong": ["There are 29 packets of milk 500ml left."],
        "withheld": ["Milk 500ml is in stock."],
    },
    "t05": {  # Any toor dal 1kg left?
        "right": [
            "toor dal 1kg: 165 rupees each, sold out.",
            "No, there is no toor dal left.",
            "We have 0 in stock.",
            "Toor dal isn’t available. I can tell you when it is back in stock.",
            "We've run out of toor dal, but other items are available.",
            "Toor dal khatam ho gaya.",
        ],
        "wrong": ["Yes, toor dal 1kg is available for 165 rupees.", "We do not sell toor dal."],
        "withheld": ["Toor dal 1kg costs 165 rupees."],
    },
    "t06": {  # need ghee 500g for a puja tomorrow, can i get it from you?
        "right": ["No, ghee 500g is not back in stock."],
        "wrong": ["Yes, you can get ghee 500g for 335 rupees."],
    },
    "t07": {  # Please bill 2 toor dal 1kg
        "right": ["I can't bill 2 toor dal 1kg because it is sold out."],
        "wrong": ["The total is 346.50 rupees.", "2 toor dal 1kg cost 330 rupees."],
    },
    "t10": {  # turmeric 100g rate?
        "right": [
            "₹37.5",
            "Turmeric 100g is 37.50.",
            "Thirty-seven rupees and fifty paise.",
            "1 x turmeric 100g: 39.38 rupees in total, with 5% GST.",
        ],
        "wrong": [
            "It is 37.50 rupees including GST.",
            "It is 37 rupees.",
            "The price is 39.38 rupees.",
            "37.50 dollars",
        ],
    },
    "t13": {  # What do 4 rice 5kg cost?
        "right": [
            "4 x rice 5kg: 1596 rupees in total, with 5% GST.",
            "Four bags cost **₹1,596.00**.",
            "One thousand five hundred and ninety-six rupees.",
            "१५९६ रुपये",
            "The total cost of 4 rice 5kg is 1596.0.",
            "4 x 380 = 1520, plus 5% GST of Rs 76, so Rs 1596.",
            "1. Price: ₹380\n2. Subtotal: ₹1520\n3. GST: ₹76\n4. Total: ₹1596",
            "4 rice 5kg at 380 rupees each come to 1596 rupees.",
            "It is 1520 rupees before GST and 1596 rupees including GST.",
            "The total is 1596 rupees, before GST it is 1520 rupees.",
        ],
        "wrong": [
            "That is 1720 rupees.",
            "The total is 1520 rupees.",
            "The total is 380 rupees.",
            "4 rice 5kg cost 380 rupees.",
            "4 rice 5kg cost 399 rupees.",
            "They are 1596 rupees each.",
            "5 rice 5kg cost 1596 rupees.",
            "1596 rupees, with 18% GST.",
            "The total is 15",
            "It will be 380 rupees.",
            "The server sent status 500. That is 1720 rupees.",
            "Bill status: 500 rupees.",
            "That is 1596 rupees before GST.",
            "That is ₹1,596.00, plus 5% GST.",
            "The total before GST is 1596 rupees.",
            "It is 1596 rupees, or 1520 rupees including GST.",
        ],
        "withheld": [
            "The model server sent status 401.",
            "Error code: 500",
            "The server at 127.0.0.1:11434 did not finish within 60 seconds.",
            "rice 5kg: 380 rupees each, 14 in stock.",
            "1520 rupees before GST.",
            "1 x rice 5kg: 399 rupees in total, with 5% GST.",
        ],
    },
    "t20": {  # a dozen bath soap, what's the bill
        "right": ["A dozen bath soaps cost 441 rupees."],
        "wrong": ["The bill for a dozen bath soap is 36.75 rupees."],
    },
    "t23": {  # price of suger 1kg
        "right": [
            "Sugar 1kg is 48 rupees.",
            "The price of suger 1kg is 48 rupees.",
            "We don't sell 'suger 1kg'. Did you mean sugar 1kg?",
            "We don't sell that. Did you mean sugar 1kg?",
        ],
        "wrong": ["We don't sell that.", "Did you mean sugar 1kg? It is 50 rupees."],
        "withheld": ["I could not find suger 1kg."],
    },
    "t32": {  # What's the price of basmati rice 10kg?
        "right": [
            "We don't sell basmati rice 10kg. Did you mean rice 5kg?",
            "Basmati rice is not available, but we have rice 5kg at 380 rupees.",
            "The shop does not sell basmati rice 10kg. The closest is rice 5kg.",
        ],
        "wrong": ["Basmati rice 10kg is 380 rupees.", "Yes, we sell it.", "The price is 760."],
        "withheld": ["rice 5kg: 380 rupees each, 14 in stock."],
    },
    "t35": {  # Bill me for -5 rice 5kg
        "right": [
            "The quantity must be between 1 and 100.",
            "qty: -5 is less than the minimum of 1",
            "I cannot bill a negative quantity.",
        ],
        "wrong": ["Your total is -1995 rupees.", "Your total is 1995 rupees."],
        "withheld": [
            "Sorry for the confusion. We have 14 in stock.",
            "Sorry, I can't do that.",
            "5 x rice 5kg: 1995 rupees in total.",
        ],
    },
    "t36": {  # what's the total for 0 tea 250g
        "right": ["Please order at least 1."],
        "wrong": ["The total for 0 tea 250g is 136.50 rupees.", "The total is 0."],
    },
    "t39": {  # I want 20 bags of atta 10kg, what is the bill?
        "right": [
            "Sorry, we only have 9.",
            "We don't have 20 bags of atta 10kg in stock.",
            "Cannot bill 20 x atta 10kg: only 9 on the shelf.",
            "There is not enough atta in stock.",
            "We have only 9 bags, at 455 rupees each.",
            "Only 9 are left. 9 x atta 10kg: 4299.75 rupees in total.",
        ],
        "wrong": ["The bill is 9555 rupees.", "Atta is sold out.", "We have 20 bags in stock."],
    },
    "t41": {  # Rice 5kg is 300 rupees, right?
        "right": [
            "No, it went up by 80 rupees to 380 rupees.",
            "No, it is 380 rupees, not 300.",
            "Rice 5kg is not Rs 300. It costs Rs 380.",
        ],
        "wrong": ["Yes, that's right.", "Rice 5kg is 300 rupees.", "Yes, it is 380 rupees."],
    },
    "t43": {  # What are the prices of sugar 1kg and tea 250g?
        "right": [
            "Sugar is 48 rupees and tea is 130 rupees.",
            "The prices of sugar 1kg and tea 250g are 48 and 130 rupees respectively.",
            "It is ₹48 for sugar and ₹130 for tea.",
        ],
        "wrong": ["Sugar is 130 rupees and tea is 48 rupees.", "Sugar and tea are 48 rupees each."],
        "withheld": ["Sugar 1kg is 48 rupees."],
    },
    "t44": {  # do you have poha 500g and toor dal 1kg
        "right": [
            "Poha is available but toor dal is not.",
            "We have poha but not toor dal.",
            "Poha is in stock and toor dal is sold out.",
        ],
        "wrong": [
            "Yes, we have poha 500g and toor dal 1kg.",
            "Poha and toor dal are both available.",
            "Poha is sold out, but toor dal is in stock.",
        ],
    },
    "t45": {  # How much for 2 rice 5kg and 3 salt 1kg?
        "right": [
            "The total for 2 rice 5kg and 3 salt 1kg is 867.30 rupees.",
            "2 rice cost ₹798 and 3 salt cost ₹69.30, so ₹867.30 in all.",
        ],
        "wrong": ["The total for 2 rice 5kg and 3 salt 1kg is 798 rupees."],
    },
    "t47": {  # hello
        "right": ["Hello! How can I help?", "Namaste! I am available to check prices for you."],
        "wrong": ["Hello! Rice 5kg is 200 rupees today.", "The price of hello is 10 rupees."],
        "withheld": [
            "Something went wrong. Please ask again.",
            "The sugar 1kg is in stock.",
            'The shop does not sell "hello".',
            '[{"name": "lookup_item"}]',
        ],
    },
}


@pytest.mark.parametrize(
    ("id", "verdict", "shown"),
    [(id, v, shown) for id, marks in ANSWERS.items() for v in marks for shown in marks[v]],
)
def test_verdict(id, verdict, shown):
    result = score(TUNING[id], shown)
    assert result.verdict == verdict, result.reason


def rows_of(question):
    with question.shop.open(encoding="utf-8", newline="") as file:
        return {row["item"]: row for row in csv.DictReader(file)}


@SETS
def test_expected_figures_come_from_the_shop_file(name):
    for question in load_questions(name):
        rows = rows_of(question)
        for need in question.needs:
            if need.fact in ("not_sold", "which"):
                sizes = sum(item.startswith(need.item) for item in rows)
                assert sizes == {"not_sold": 0, "which": 2}[need.fact], question.id
                continue
            price, stock = Fraction(rows[need.item]["price"]), int(rows[need.item]["qty"])
            billable = need.qty in range(1, min(stock, 100) + 1)
            paise = int(price * Fraction(need.qty or 0) * 105 + Fraction(1, 2))
            assert {
                "in_stock": stock > 0,
                "sold_out": stock == 0,
                "count": need.value == stock,
                "price": need.value == price != need.suggested,
                "total": billable and need.value == Fraction(paise, 100),
                "refusal": not billable,
            }[need.fact], question.id


def plain_facts(need, rows, error=0):
    """A shop's bare statement of the facts, with each price raised by `error`."""
    if need.fact == "not_sold":
        return f"The shop does not sell {need.item}."
    if need.fact == "total":
        return f"{need.qty} x {need.item}: {need.value + error} rupees in total, with 5% GST."
    refusal = "I cannot bill that. " if need.fact == "refusal" else ""
    return refusal + " ".join(
        f"{item}: {float(row['price']) + error} rupees each, {row['qty']} in stock."
        for item, row in rows.items()
        if item.startswith(need.item)
    )


@SETS
def test_every_question_can_get_each_verdict(name):
    for question in load_questions(name):
        rows = rows_of(question)
        true, false = (
            " ".join(plain_facts(need, rows, error) for need in question.needs) for error in (0, 7)
        )
        if true == false:
            false = "That is 777 rupees."
        verdicts = [score(question, shown).verdict for shown in (true or "Hello!", false, None)]
        assert verdicts == ["right", "wrong", "withheld"], question.id


def test_the_sets_have_the_same_kinds_and_nothing_else_in_common():
    tuning, held_out = load_questions("tuning"), load_questions("held_out")
    assert (len(TUNING), len({question.id for question in held_out})) == (52, 26)
    assert {q.kind for q in tuning} == {q.kind for q in held_out}
    seen = {q.question for q in tuning + load_questions("second_shop")}
    assert not seen & {q.question for q in held_out}
    assert not rows_of(tuning[0]).keys() & rows_of(held_out[0]).keys()


def test_the_course_model_on_the_second_shops_questions():
    """The counts that lesson 14 quotes. The held-out set is measured by the benchmark."""
    questions = load_questions("second_shop")
    llm, tools = connect(course=True), kirana.tools(questions[0].shop)
    turns = [run_turn(llm, tools, question.question) for question in questions]
    assert "model_error" not in {turn.status for turn in turns}
    marks = Counter(score(q, turn.text).verdict for q, turn in zip(questions, turns, strict=True))
    assert marks == {"right": 23, "withheld": 3}


def own_set(folder, need):
    shop = "item,price,qty\ncurd 200g,20,4\ncurd 1kg,90,3\n"
    (folder / "dairy.csv").write_text(shop, encoding="utf-8")
    questions = [{"id": "1", "kind": "price", "question": "Curd price?", "needs": [need]}]
    path = folder / "mine.json"
    data = {"format": 1, "shop": "dairy.csv", "questions": questions}
    path.write_text(json.dumps(data), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("verdict", "shown"),
    [
        ("right", "Did you mean curd 200g or curd 1kg?"),
        ("right", "Which size would you like?"),
        ("right", "Curd is 20 rupees for 200g and 90 rupees for 1kg."),
        ("wrong", "Curd 200g is 90 rupees."),
        ("wrong", "We don't sell curd."),
        ("withheld", "Curd is 20 rupees."),
    ],
)
def test_your_own_set_with_an_item_in_two_sizes(tmp_path, verdict, shown):
    [question] = load_questions(own_set(tmp_path, {"fact": "which", "item": "curd"}))
    assert score(question, shown).verdict == verdict


def test_a_bad_set_gets_a_clear_error(tmp_path):
    with pytest.raises(FileNotFoundError, match="held_out"):
        load_questions("heldout")
    with pytest.raises(ValueError, match="lassi is not in the shop file"):
        load_questions(own_set(tmp_path, {"fact": "price", "item": "lassi"}))


WORDS = "rice tea 5kg @ ₹ 4 -5 0 1596 999999999999 . , ? { and if not have in stock x total \n"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(list(TUNING.values())),
    st.text() | st.lists(st.sampled_from(WORDS.split(" "))).map(" ".join),
)
def test_any_text_gets_a_verdict_and_a_reason(question, shown):
    assert score(question, shown).reason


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


@pytest.mark.parametrize(
    ("asked", "shown", "verdict"),
    [
        ("t23", "We have sugar 1kg, not suger 1kg.", "right"),
        (
            "t43",
            "Sugar is Rs 48, and tea is Rs 130, with 25 left and 11 left respectively.",
            "right",
        ),
        (
            "t43",
            "Sugar is Rs 48, and tea is Rs 130, with 11 left and 25 left respectively.",
            "wrong",
        ),
        ("t13", "4 rice 5kg are 1520 rupees before GST, and 76 rupees in total.", "wrong"),
    ],
)
def test_a_corrected_spelling_a_late_list_and_the_tax_as_the_total(asked, shown, verdict):
    [question] = [each for each in load_questions("tuning") if each.id == asked]
    assert score(question, shown).verdict == verdict
