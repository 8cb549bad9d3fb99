"""Whole turns in each hosted format, against a stand-in that holds them to the vendors' types."""

import json

import jsonschema
import pytest

from helpers import ModelError, run_turn
from helpers.models.streaming import Streaming
from helpers.models.strict import strict_tool
from helpers.shops import kirana, outdoor
from tests.scripted_server import as_stream, body_for
from tests.strict_server import check, strict

QUESTION, ANSWER = "What do 4 rice 5kg cost?", "That is 1596 rupees."
BILL = ("bill_total", {"item": "rice 5kg", "qty": 4})
LOOK = ("lookup_item", {"item": "tea"})
HELLO = [{"role": "user", "content": "Hello"}]
HOSTED = ["openai", "responses", "anthropic"]
hosted = pytest.mark.parametrize("api", HOSTED)
every_api = pytest.mark.parametrize("api", [*HOSTED, "ollama"])
streamed_or_not = pytest.mark.parametrize("wrap", [lambda llm: llm, Streaming])
THOUGHTS = {
    "responses": {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "xyz"},
    "anthropic": {"type": "thinking", "thinking": "It may be 1720.", "signature": "xyz"},
}


def script(*steps):
    queue = iter(steps)

    def respond(path, request):
        step = next(queue)
        return body_for(path, step) if isinstance(step, str) else body_for(path, calls=step)

    return respond


def thinking(api, respond):
    def thoughtful(path, request):
        body = respond(path, request)
        if api in THOUGHTS:
            body.get("output", body.get("content")).insert(0, dict(THOUGHTS[api]))
        else:
            message = body.get("message") or body["choices"][0]["message"]
            message["content"] = f"<think>xyz, or 1720?</think>\n{message['content']}"
        return body

    return thoughtful


@hosted
@streamed_or_not
@pytest.mark.parametrize("choice", ["auto", "required", "bill_total"])
def test_a_chat_with_mistakes_and_retries_is_always_a_valid_request(serve, api, wrap, choice):
    refused, mistakes = [], [("bill_total", '{"item": "ri'), ("", {})]
    replies = script(mistakes, [BILL, LOOK], "", ANSWER, "Hi.", [BILL], [LOOK])
    model = wrap(serve(strict(replies, refused)).connect(api))
    first = run_turn(model, kirana.tools(), QUESTION, speaker="model", tool_choice=choice)
    second = run_turn(model, kirana.tools(), "4 rice again, and tea?", history=[first])
    assert (refused, first.answer) == ([], ANSWER)
    assert "1596" in second.answer and "tea 250g" in second.answer


@pytest.mark.parametrize(
    ("api", "choice", "sent"),
    [
        ("responses", "bill_total", {"type": "function", "name": "bill_total"}),
        ("responses", "none", "none"),
        ("anthropic", "bill_total", {"type": "tool", "name": "bill_total"}),
        ("anthropic", "required", {"type": "any"}),
        ("anthropic", "none", {"type": "none"}),
    ],
)
def test_tool_choice_in_each_formats_words(serve, api, choice, sent):
    refused = []
    server = serve(strict(script("Hi."), refused))
    server.connect(api)(HELLO, [tool.schema for tool in outdoor.tools() + kirana.tools()], choice)
    assert (refused, server.requests[0]["tool_choice"]) == ([], sent)
    assert all(tool["strict"] for tool in server.requests[0]["tools"])


@pytest.mark.parametrize(
    "wrong",
    [
        {"temperature": 0},
        {"messages": [{**HELLO[0], "mood": "glad"}]},
        {"messages": [*HELLO, body_for("", calls=[LOOK])["choices"][0]["message"]]},
        {"messages": [{"role": "tool", "tool_call_id": "a", "content": "1"}]},
        {"tools": [{"type": "function", "name": "flat"}]},
    ],
)
def test_the_stand_in_can_refuse(wrong):
    check("/v1/chat/completions", {"model": "m", "messages": HELLO})
    with pytest.raises((AssertionError, ValueError)):
        check("/v1/chat/completions", {"model": "m", "messages": HELLO, **wrong})


@every_api
@streamed_or_not
def test_reasoning_is_never_the_answer_and_goes_back_as_it_came(serve, api, wrap):
    respond = thinking(api, script([BILL], ANSWER, "Bye."))
    server = serve(strict(respond, []) if api in HOSTED else respond)
    model = wrap(server.connect(api))
    first = run_turn(model, kirana.tools(), QUESTION, speaker="model")
    run_turn(model, kirana.tools(), "Thanks", speaker="model", history=[first])
    assert first.text == ANSWER
    thought = json.dumps(THOUGHTS[api]) if api in THOUGHTS else "<think>xyz, or 1720?</think>"
    assert [json.dumps(request).count(thought) for request in server.requests] == [0, 1, 2]


@every_api
def test_a_stream_shows_the_words_and_not_the_reasoning(serve, api):
    shown = []
    Streaming(serve(thinking(api, script(ANSWER))).connect(api), shown.append)(HELLO)
    assert "".join(shown) == ANSWER


@every_api
@streamed_or_not
def test_a_limit_spent_on_thinking_names_the_setting(serve, api, wrap):
    server = serve(thinking(api, lambda path, _: body_for(path, reason="length")))
    with pytest.raises(ModelError, match="on thinking.*LLM_OPTIONS.*max_tokens"):
        wrap(server.connect(api))(HELLO)


@every_api
def test_a_model_that_dies_in_mid_stream_runs_nothing(serve, api):
    def dies(path, request):
        status, headers, data = as_stream(path, body_for(path, calls=[BILL]))
        return status, headers, data.rstrip().rpartition(b"\n")[0] or data[:-9]

    turn = run_turn(Streaming(serve(dies).connect(api)), outdoor.tools(), QUESTION, speaker="model")
    assert (turn.status, turn.calls) == ("model_error", [])


def test_strict_mode_lets_an_optional_argument_be_left_out_and_a_bound_be_broken():
    search = outdoor.tools()[0]
    schema = strict_tool(search.schema, all_required=True)["function"]["parameters"]
    jsonschema.validate({"category": "tent", "max_price": -1, "in_stock": None}, schema)
    assert '"minimum": 0' in schema["properties"]["max_price"]["description"]
    assert search.parameters["required"] == ["category"]


@pytest.mark.parametrize(
    "field", [{"type": "object"}, {}, {"$ref": "#/$defs/a"}, {"type": "array"}]
)
def test_a_schema_that_cannot_be_strict_is_sent_as_it_is(field):
    tool = {"function": {"name": "f", "parameters": {"type": "object", "properties": {"a": field}}}}
    assert strict_tool(tool, all_required=True) == tool


def test_ollamas_null_content_in_anthropics_format_is_a_reply_that_was_cut_off(serve):
    server = serve(lambda *_: {"type": "message", "content": None, "stop_reason": "max_tokens"})
    reply = server.connect("anthropic")([{"role": "user", "content": "Price of rice?"}])
    assert (reply.cut_off, reply.text, reply.calls) == (True, "", [])
