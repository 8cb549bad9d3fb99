import json
from decimal import ROUND_HALF_UP, Decimal

import pytest

from helpers import Reply
from helpers.classroom.exercises import assistant
from helpers.classroom.exercises import assistant_checks as checks
from helpers.classroom.exercises.shop import load_shop, made_up_shop
from helpers.classroom.responses import StandIn
from tests.exercises import answers, run_with

CHECKS = {
    "lookup_item": checks.check_lookup,
    "bill_total": checks.check_bill,
    "my_tools": checks.check_schemas,
    "run_loop": checks.check_loop,
    "basket_total": checks.check_basket,
}


def lookup_by_search(shop, item):
    for name, row in shop.items():
        if name.upper().split() == item.upper().split():
            return {"packs_left": row["qty"], "price_rupees": row["price"], "item": name, **row}
    return {"error": "Nahin mila.", "asked": item}


def bill_in_decimals(shop, item, qty):
    row = lookup_by_search(shop, item)
    if row.get("qty", 0) < qty:
        return {"error": "I cannot bill that."}
    cost = Decimal(str(row["price"])) * qty * Decimal(str(100 + row["gst"])) / 100
    total = float(cost.quantize(Decimal("0.01"), ROUND_HALF_UP))
    return {"total_rupees": total, "qty": qty, "item": row["item"]}


def other_schemas():
    def schema(name, **fields):
        rules = {"properties": fields, "required": [*fields], "additionalProperties": False}
        shown = {"name": name, "description": "Mine", "parameters": {"type": "object", **rules}}
        return {"type": "function", "function": shown}

    item = {"type": "string", "description": "What", "minLength": 1}
    qty = {"type": "integer", "description": "Packs", "exclusiveMinimum": 0, "maximum": 100}
    return schema("bill_total", qty=qty, item=item), schema("lookup_item", item=item)


def loop_by_recursion(ask, messages, tools, run, max_steps=5):
    if max_steps:
        reply = ask(messages=messages, tools=tools)
        results = [
            dict(role="tool", name="x", content=json.dumps(run(c), indent=2), tool_call_id=c["id"])
            for c in reply.get("tool_calls", [])
        ]
        messages += [reply, *results]
        again = ask, messages, tools, run, max_steps - 1
        return loop_by_recursion(*again) if results else reply["content"]


def basket_in_paise(messages):
    paise = 0
    for result in (json.loads(m["content"]) for m in messages if m["role"] == "tool"):
        if "error" in result:
            return None
        paise += round(100 * result.get("total_rupees", 0))
    return paise / 100 or None


OTHERS = lookup_by_search, bill_in_decimals, other_schemas, loop_by_recursion, basket_in_paise
ANOTHER_WAY = dict(zip(CHECKS, OTHERS, strict=True))


@pytest.mark.parametrize("name", CHECKS)
def test_right_answers_pass_and_the_starter_is_not_done(name):
    assert CHECKS[name](answers("06")[name])
    assert CHECKS[name](ANOTHER_WAY[name])
    verdict = CHECKS[name](answers("06", starter=True)[name])
    assert not verdict and "not done yet" in verdict.text


@pytest.mark.parametrize(
    ("name", "old", "new", "advice"),
    [
        ("lookup_item", ".strip().lower()", ".strip()", "Ignore capitals"),
        ("lookup_item", "if name not in shop:", "if False:", "not there"),
        ("lookup_item", "not in shop:", 'not in shop or not shop[name]["qty"]:', "sold-out"),
        (
            "lookup_item",
            "item.strip().lower()",
            "next((k for k in shop if item.strip().lower() in k), item)",
            "Match the whole name",
        ),
        ("bill_total", 'row["gst"] / 100', "0.05", "own rate"),
        ("bill_total", 'row["gst"] / 100', "0", "plus GST"),
        ("bill_total", "100), 2)", "100), 4)", "two decimal places"),
        ("bill_total", 'qty > found["packs_left"]', "False", "more than is on the shelf"),
        ("bill_total", "qty > found", "qty >= found", "the last pack"),
        ("bill_total", "total = round(", 'row["qty"] -= qty; total = round(', "only reads"),
        ("bill_total", '"total_rupees": total', '"total_rupees": {total}', "sent as JSON"),
        ("my_tools", "item=item),", "item=item, shop=item),", "`shop` cannot be one"),
        ("my_tools", '"integer"', '"int"', "not JSON Schema"),
        ("my_tools", '"integer"', '"number"', 'the type "integer"'),
        ("my_tools", "list(arguments)", "[]", "required"),
        ("my_tools", '"minimum": 1', '"minimum": 0', '"minimum" of 1'),
        ("my_tools", '"Number of packs"', '""', "description"),
        ("my_tools", '"additionalProperties": False,', "", "additionalProperties"),
        ("my_tools", '"type": "function", ', "", "every key of the example"),
        ("run_loop", "for _ in range(max_steps):", "while True:", "max_steps times"),
        ("run_loop", "= ask(messages, tools)", "= ask(None, messages, tools)", "takes no `llm`"),
        ("run_loop", "json.dumps(run(call))", "tool_message(call, run(call))", "message yourself"),
        ("run_loop", "range(max_steps)", "range(5)", "max_steps times"),
        ("run_loop", "range(max_steps)", "range(max_steps - 1)", "max_steps times"),
        ("run_loop", "messages.append(message)", "pass", "Append the model's message"),
        ("run_loop", 'message["tool_calls"]:', 'message["tool_calls"][:1]:', "every call"),
        ("run_loop", "json.dumps(run(call))", "str(run(call))", "not JSON text"),
        ("run_loop", "json.dumps(run(call))", "run(call)", "not JSON text"),
        ("run_loop", "json.dumps(run(call))", "run(call) and json.dumps(run(call))", "call once"),
        ("run_loop", '"tool_call_id": call["id"], ', "", "no tool_call_id"),
        ("run_loop", 'not message.get("tool_calls")', 'message["content"]', "not by content"),
        ("run_loop", 'not message.get("tool_calls")', '"tool_calls" not in message', "empty list"),
        ("run_loop", "= ask(messages, tools)", "= ask(messages[-1:], tools)", "all the messages"),
        ("basket_total", "round(sum(totals), 2)", "sum(totals)", "and round"),
        ("basket_total", 'any("error" in result for result in results)', "False", "With an error"),
        ("basket_total", "not totals or ", "", "With no bills"),
    ],
)
def test_a_wrong_answer_fails_with_advice(name, old, new, advice):
    verdict = CHECKS[name](answers("06", old, new)[name])
    assert not verdict
    assert advice in verdict.text and "Expected | Yours | Try next" in verdict.text


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.parametrize("rubbish", [None, "<script>", 7, [[]], {"a": None}, float("nan")])
def test_a_check_survives_any_return_value_or_crash(name, rubbish):
    verdict = CHECKS[name](lambda *_: rubbish)
    assert not verdict and "<script>" not in verdict.html
    assert "ZeroDivisionError" in CHECKS[name](lambda *_: 1 / 0).text


def test_a_right_answer_in_other_words_finishes_on_the_recordings():
    names = run_with("06", ANOTHER_WAY)
    chats = names["chats"] + names["harder"]
    assert all(chat.answer and chat.by == "smollm3-3b, recorded" for chat in chats)
    assert checks.am_i_done(names["tasks"](), names["chats"], names["saved"])
    for text in names["saved"].read_text(encoding="utf-8"), assistant.overview(chats).text:
        assert "Nahin mila" in text
        both = 'I cannot bill that." } The model read: {"error": "Only 6 in stock."}'
        assert both in " ".join(text.split())
    assert names["basket_total"](names["basket"]) == 170.1


def test_a_result_that_no_model_replied_to_is_not_said_to_be_read():
    messages = chat_about("jam", {"error": "Mine"}, "").messages
    for last, read in [([], False), ([StandIn(checks.DONE)], False), ([checks.DONE], True)]:
        sent = assistant.as_sent(made_up_shop(), False, messages + last)
        chat = assistant.Chat("Any jam?", messages + last, None, "scripted", sent)
        assert ("The model read" in chat.transcript().text) == read


def test_an_unrounded_total_is_not_blamed_on_the_rate():
    verdict = checks.check_bill(answers("06", "100), 2)", "100), 20)")["bill_total"])
    assert "two decimal places" in verdict.text and "own rate" not in verdict.text


def test_the_call_that_a_check_shows_crashes_in_the_notebook_too():
    names = answers("06", 'shop[found["item"]]', "shop[item]")
    tried = checks.check_bill(names["bill_total"]).text.splitlines()[2].split(" | ")[0]
    with pytest.raises(KeyError, match="Coffee"):
        eval(tried, names)


def test_a_question_with_no_recording_breaks_no_cell_and_is_not_done(capsys):
    names = run_with("06", {}, "cornflakes 500g", "jam")
    assert "no recording" in capsys.readouterr().out
    verdict = checks.am_i_done(names["tasks"](), names["chats"], names["saved"])
    assert "Eight questions got an answer | no." in verdict.text


def chat_about(item, result, answer):
    call = {"id": "a", "function": {"name": "lookup_item", "arguments": {"item": item}}}
    messages = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": json.dumps(result)},
    ]
    return assistant.Chat(f"Any {item}?", messages, answer, "scripted")


@pytest.mark.parametrize(
    ("result", "own_wording", "reworded"),
    [({"error": "Mine"}, False, True), ({"error": "Mine"}, True, False), ({"n": 9}, False, False)],
)
def test_only_a_result_that_agrees_is_put_in_the_courses_words(result, own_wording, reworded):
    sent = []

    def model(messages, tools):
        sent.extend([json.loads(messages[-1]["content"]), tools])
        return Reply("Done.")

    assistant.ask(model, made_up_shop(), own_wording, chat_about("jam", result, "").messages, [1])
    assert sent[0] == ({"error": "Found no item called jam."} if reworded else result)
    assert (sent[1] == [1]) == own_wording


def test_not_done_while_an_answer_invents_a_price():
    for answer, met in [("It costs 99 rupees.", "no."), ("I found no jam 200g.", "yes")]:
        verdict = checks.am_i_done([], [chat_about("jam 200g", {"error": "No"}, answer)], None)
        assert f"or in the question | {met}" in verdict.text
        assert f"its words yourself) | {met}" in verdict.text


def test_a_learners_own_gst_rate_is_billed(tmp_path):
    own = tmp_path / "mine.csv"
    own.write_text("Item,Price,Qty,GST %\nShampoo 200ml,100,5,18\n", encoding="utf-8")
    assert answers("06")["bill_total"](load_shop(own), "shampoo 200ml", 2)["total_rupees"] == 236
