"""Faults that people report, each through a real HTTP server, on both wire formats."""

import json
import socket
import sys
import threading
from dataclasses import replace
from decimal import Decimal
from itertools import count

import pytest

from helpers import Limits, Tool, connect, run_turn
from helpers.models import transport
from helpers.shops import kirana, outdoor
from tests.scripted_server import body_for

QUESTION, ANSWER = "What do 4 rice 5kg cost?", "That is 1596 rupees."
GOOD = {"item": "rice 5kg", "qty": 4}
NOTHING = {"type": "object", "properties": {}}


def bill(arguments=GOOD, **more):
    return {"calls": [("bill_total", arguments)], **more}


def says(text, **more):
    return {"text": text, **more}


def script(*steps):
    """Each step is body_for's arguments, a raw response, or a function of the path."""
    asked = count()

    def respond(path, request):
        step = steps[min(next(asked), len(steps) - 1)]
        return (
            step(path)
            if callable(step)
            else body_for(path, **step)
            if isinstance(step, dict)
            else step
        )

    return respond


def edited(change, step):
    """A step whose calls are altered on their way out."""

    def respond(path):
        body = body_for(path, **step)
        for call in (body.get("message") or body["choices"][0]["message"])["tool_calls"]:
            change(call)
        return body

    return respond


def assert_valid(request, api):
    """What a strict server demands of a conversation."""
    ids = []
    assert "tool user" not in " ".join(message["role"] for message in request["messages"])
    for message in request["messages"]:
        assert None not in message.values()
        assert message["content"].strip() or message.get("tool_calls")
        for call in message.get("tool_calls", []):
            arguments = call["function"]["arguments"]
            assert isinstance(arguments if api == "ollama" else json.loads(arguments), dict)
            assert call["id"].strip() and call["function"]["name"]
            ids.append(call["id"])
    results = [message for message in request["messages"] if message["role"] == "tool"]
    assert [result["tool_call_id"] for result in results] == ids
    assert len(set(ids)) == len(ids)
    allowed = {"role", "content", "tool_call_id"} | ({"tool_name"} if api == "ollama" else set())
    assert all(set(result) == allowed for result in results)


@pytest.fixture(params=["openai", "ollama"])
def play(request, serve):
    """Run a turn against a script. `play.ran` lists the arguments that reached bill_total."""

    def play(*steps, tools=None, timeout=5, question=QUESTION, **options):
        lookup, real = kirana.tools()
        spy = replace(
            real, function=lambda **given: play.ran.append(given) or real.function(**given)
        )
        play.ran, play.server = [], serve(script(*steps))
        model = play.server.connect(request.param, timeout=timeout)
        tools = tools or kirana.tools().holding([lookup, spy])
        turn = run_turn(model, tools, question, **{"speaker": "model", **options})
        for sent in play.server.requests:
            assert_valid(sent, request.param)
        json.dumps(turn.as_dict(), allow_nan=False)
        return turn

    return play


@pytest.mark.parametrize(
    "arguments",
    [
        {**GOOD, "qty": "4"},
        {**GOOD, "qty": 4.0},
        {**GOOD, "qty": "4.0"},
        json.dumps(json.dumps(GOOD)),
    ],
)
def test_a_lossless_mistake_is_repaired_and_shown(play, arguments):
    turn = play(bill(arguments), says(ANSWER))
    assert (turn.answer, play.ran) == (ANSWER, [GOOD])
    assert type(play.ran[0]["qty"]) is int
    assert turn.calls[0].repairs


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        *[
            ({**GOOD, "qty": qty}, "qty")
            for qty in (True, "four", -5, 0, 101, 4.7, "4.7", None, [4])
        ],
        *[({**GOOD, "qty": qty}, "qty") for qty in (10**30, 1e308, "4 packs", "", "0x4", "1e1")],
        *[(nothing, "qty") for nothing in ({"item": "rice 5kg"}, "", None)],
        ({**GOOD, "discount": 50}, "discount"),
        ({**GOOD, "item": ["rice 5kg"]}, "item"),
        ({**GOOD, "item": ""}, "item"),
        ({**GOOD, "item": "x" * 5000}, "item"),
        ({**GOOD, "item": "x" * 50000}, "too long"),
        *[(text, "JSON") for text in ("null", [4], "[4]", "rice", "{'qty': 4}", 7)],
        ('{"item": "rice 5kg", "qty": 1', "JSON"),
        ('{"item": "rice 5kg", "qty": NaN}', "JSON"),
        ('{"item": "rice 5kg", "qty": 4, "qty": 9}', "JSON"),
        ('{"item": "\\ud800", "qty": 4}', "JSON"),
        (json.dumps(GOOD) * 2, "JSON"),
        ("[" * 5000, "JSON"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_arguments_never_run_and_the_model_can_recover(play, arguments, named):
    turn = play(bill(arguments), bill(), says(ANSWER))
    assert [call.outcome for call in turn.calls] == ["rejected", "ran"]
    assert named in turn.calls[0].content
    assert (turn.answer, play.ran) == (ANSWER, [GOOD])


@pytest.mark.parametrize("arguments", [GOOD, json.dumps(GOOD)])
def test_arguments_in_the_other_formats_shape_run(play, arguments):
    step = edited(lambda call: call["function"].update(arguments=arguments), bill())
    assert play(step, says(ANSWER)).answer == ANSWER


def test_null_for_an_optional_argument_is_left_out(play):
    schema = {"type": "object", "properties": {"note": {"type": "string"}}}
    tool = Tool("greet", "Greets.", schema, lambda note="unset": note)
    turn = play({"calls": [("greet", {"note": None})]}, says("Hello."), tools=[tool])
    assert turn.calls[0].result == "unset"


def test_a_call_in_a_cut_off_reply_never_runs_even_if_its_json_was_closed(play):
    turn = play(bill({**GOOD, "qty": 1}, reason="length"), bill(), says(ANSWER))
    assert (turn.answer, play.ran) == (ANSWER, [GOOD])


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"name": "bill_total", "arguments": GOOD}),
        '```json\n{"name": "bill_total", "parameters": {}}\n```',
        "<tool_call>bill_total</tool_call>",
        "<function=bill_total>",
        "bill_total(item='rice 5kg', qty=4)",
        "",
        " \n",
        "That is 1720 rupees.",
        "ok " * 9000,
    ],
    ids=lambda text: text[:20],
)
def test_a_reply_that_is_no_answer_gets_one_reprompt(play, text):
    turn = play(says(text))
    assert (turn.status, turn.answer, len(play.server.requests)) == ("unverified", None, 2)
    assert "1720" not in turn.text and "bill_total" not in turn.text
    assert play(says(text), bill(), says(ANSWER)).answer == ANSWER


@pytest.mark.parametrize("name", ["make_tea", "", None, "BILL_TOTAL", "__import__"])
def test_an_unknown_tool_is_rejected_with_the_real_names(play, name):
    turn = play({"calls": [(name, GOOD)]}, bill(), says(ANSWER))
    assert turn.calls[0].outcome == "rejected"
    assert "lookup_item, bill_total" in turn.calls[0].content
    assert turn.answer == ANSWER


@pytest.mark.parametrize(
    "reply", [says("That is 1720 rupees."), says("The total is 1596", reason="length"), says("")]
)
def test_after_a_result_a_bad_answer_gives_way_to_the_facts(play, reply):
    turn = play(bill(), reply)
    assert (turn.status, turn.answer, len(play.server.requests)) == ("unverified", None, 3)
    assert "1596 rupees" in turn.text and "1720" not in turn.text


def test_words_beside_a_call_are_not_shown(play):
    assert play(bill(text="It is 1720 rupees."), says(ANSWER)).text == ANSWER


def test_the_same_call_for_ever_runs_once(play):
    turn = play(bill(), bill({"qty": "4", "item": "rice 5kg"}))
    assert (turn.status, play.ran, len(play.server.requests)) == ("repeated_call", [GOOD], 3)
    assert "1596" in turn.text and "same call" in turn.text


def test_new_calls_for_ever_stop_at_the_step_limit(play):
    turn = play(*[{"calls": [("lookup_item", {"item": "x" * n})]} for n in range(1, 30)])
    assert (turn.status, len(play.server.requests)) == ("step_limit", Limits().steps)


def test_200_calls_are_bounded_and_each_gets_a_result(play):
    calls = [("bill_total", {**GOOD, "qty": n % 14 + 1}) for n in range(200)]
    turn = play({"calls": calls}, says(ANSWER), question=f"rice 5kg: {[*range(15)]}")
    assert (turn.status, len(turn.calls), len(play.ran)) == ("answered", 200, 14)


def test_calls_run_whatever_the_finish_reason(play):
    assert play(bill(reason="stop"), says(ANSWER)).answer == ANSWER


@pytest.mark.parametrize("call_id", [None, "", " ", "same", 7, "call00001"])
def test_missing_and_duplicate_ids_become_unique(play, call_id):
    two = {"calls": [("lookup_item", {"item": "rice"}), ("lookup_item", {"item": "rice 5kg"})]}
    steps = [edited(lambda call: call.update(id=call_id), step) for step in (two, bill())]
    turn = play(*steps, says(ANSWER))
    assert len({call.id for call in turn.calls}) == 3


def test_unknown_fields_go_back_as_they_came(play):
    def step(path):
        body = edited(lambda call: call.update(extra_content={"signature": "s"}), bill())(path)
        message = body.get("message") or body["choices"][0]["message"]
        message.update(reasoning_content="hmm", audio=None)
        return body

    play(step, says(ANSWER))
    sent = play.server.requests[1]["messages"][2]
    assert set(sent) == {"role", "content", "tool_calls", "reasoning_content"}
    assert sent["tool_calls"][0]["extra_content"] == {"signature": "s"}


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    return slept


@pytest.mark.parametrize("status", [429, 500, 502, 503])
def test_a_passing_failure_is_retried_and_no_tool_runs_twice(play, waits, status):
    turn = play(bill(), (status, {"Retry-After": "2"}, b"{}"), says(ANSWER))
    assert (turn.answer, play.ran, waits) == (ANSWER, [GOOD], [2])


def test_retries_and_their_waits_are_bounded(play, waits):
    turn = play(bill(), (429, {"Retry-After": "10"}, b"{}"))
    assert (turn.status, waits) == ("model_error", [10, 10])
    assert "1596" in turn.text and "429" in turn.text


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        ((200, {}, b'{"choices": []}'), "no readable reply"),
        ((200, {}, b"<html>Sign in</html>"), "LLM_BASE_URL"),
        ((200, {}, b""), "LLM_BASE_URL"),
        ((200, {}, b"[" * 100_000), "LLM_BASE_URL"),
        ((200, {}, b"\xff\xfe\x00"), "LLM_BASE_URL"),
        ((200, {}, b'{"error": {"message": "out of credit"}}'), "out of credit"),
        ((400, {}, b'[{"error": {"message": "no tools here"}}]'), "no tools here"),
        ((400, {}, b'{"message": "bad field"}'), "bad field"),
        ((401, {}, b'{"error": "who?"}'), "LLM_API_KEY"),
        ((404, {}, b'{"error": "no such model"}'), "ollama pull"),
        ((302, {"Location": "/elsewhere"}, b""), "302"),
        ((200, {"Content-Length": "99"}, b'{"cho'), "broke off"),
        ((200, {"Content-Encoding": "gzip"}, b"not gzip"), "broke off"),
        ((200, {}, b" " * (transport.MAX_REPLY_BYTES + 1)), "2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_server_is_a_model_error_with_a_fix(play, response, advice):
    turn = play(response)
    assert (turn.status, turn.answer) == ("model_error", None)
    assert advice in turn.text


@pytest.mark.parametrize("drip", [False, True])
def test_silence_and_an_endless_drip_both_time_out(play, drip):
    over = threading.Event()

    def pieces():
        while not over.wait(0.01):
            yield b" " if drip else b""

    turn = play((200, {}, pieces()), timeout=0.1)
    over.set()
    assert turn.status == "model_error" and "LLM_TIMEOUT" in turn.text


def test_a_refused_connection_names_the_setting():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        model = connect("m", base_url=f"http://127.0.0.1:{closed.getsockname()[1]}", mode="live")
        turn = run_turn(model, kirana.tools(), QUESTION)
    assert turn.status == "model_error" and "running" in turn.text


def circular():
    loop = []
    loop.append(loop)
    return loop


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda: {}["price"], "The tool failed."),
        (lambda: len(1), "The tool failed."),
        (lambda: sys.exit(1), "The tool failed."),
        (lambda: threading.Event().wait(5), "no result within"),
        (lambda: "x" * 10**6, "over 20000"),
        (lambda: float("nan"), "The tool failed."),
        (circular, "The tool failed."),
    ],
)
def test_a_broken_tool_is_a_failed_result_and_no_evidence(play, function, said):
    tools, limits = [Tool("price", "A price.", NOTHING, function)], Limits(tool_seconds=0.2)
    turn = play({"calls": [("price", {})]}, says(ANSWER), tools=tools, limits=limits)
    assert (turn.status, turn.calls[0].outcome) == ("unverified", "failed")
    assert said in turn.calls[0].content and len(turn.calls[0].content) < 400


def test_a_decimal_result_is_a_number(play):
    tools = [Tool("price", "A price.", NOTHING, lambda: {"total": Decimal("1596.00")})]
    turn = play({"calls": [("price", {})]}, says(ANSWER), tools=tools)
    assert (turn.answer, turn.calls[0].content) == (ANSWER, '{"total": 1596}')


@pytest.mark.parametrize(
    "first",
    [
        says("That is 1720 rupees."),
        says(""),
        bill("{"),
        bill({**GOOD, "qty": 5}),
        bill({**GOOD, "qty": 1}, reason="length"),
        {"calls": [("make_tea", {})]},
    ],
)
def test_when_code_speaks_the_next_call_is_required(play, first):
    turn = play(first, bill(), speaker="code")
    assert (turn.answer, play.ran) == ("4 x rice 5kg at 380: 1596 rupees, with 5% GST.", [GOOD])
    second = play.server.requests[1]
    assert second["tool_choice"] == "required"
    assert second["tools"][-1]["function"]["name"] == "no_tool"


def test_on_ollama_a_schema_forces_the_calls_but_leaves_the_bounds_to_the_gate(serve):
    calls = [{"name": "bill_total", "arguments": {**GOOD, "qty": 150}}]
    server = serve(script(says(json.dumps(calls))))
    turn = run_turn(server.connect("ollama"), kirana.tools(), "150 rice 5kg")
    choices = [each["properties"] for each in server.requests[0]["format"]["items"]["anyOf"]]
    assert [each["name"]["const"] for each in choices] == ["bill_total"]  # it is an order
    assert choices[0]["arguments"]["properties"]["qty"] == {"type": "number"}  # 1.5 fits too
    assert "from 1 to 100, not 150" in turn.text


def test_on_ollama_a_chain_is_held_to_the_ids_heard_and_moves_on_after_a_repeat(serve):
    search = says('[{"name": "search_products", "arguments": {"category": "tent"}}]')
    total = says('[{"name": "calculate_total", "arguments": {"product_ids": ["P002"]}}]')
    server = serve(script(search, search, total))
    turn = run_turn(server.connect("ollama"), outdoor.tools(), "What is the bigger tent?")
    first, _, third = (
        {c["properties"]["name"]["const"]: c for c in request["format"]["items"]["anyOf"]}
        for request in server.requests
    )
    assert list(first) == ["search_products", "no_tool"] and "search_products" not in third
    ids = third["calculate_total"]["properties"]["arguments"]["properties"]["product_ids"]
    assert ids["items"]["enum"] == ["P001", "P002", "P003"]
    assert "$349.99 in total" in turn.answer
