"""How hosted servers refuse, by kind. Every body is scripted, after public reports and docs."""

import json

import pytest

from helpers import ModelError, connect, run_turn
from helpers.models.streaming import Streaming
from helpers.shops import kirana
from tests.scripted_server import body_for

QUESTION = "What do 4 rice 5kg cost?"
BILL = ("bill_total", {"item": "rice 5kg", "qty": 4})
HELLO = [{"role": "user", "content": "Hello"}]


def error(status, message, /, **more):
    return status, {}, json.dumps({"error": {"message": message, **more}}).encode()


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    return slept


@pytest.mark.parametrize("wrap", [lambda llm: llm, Streaming])
@pytest.mark.parametrize(
    ("refuses", "lacks"),
    [
        (lambda r: isinstance(r.get("tool_choice"), dict), {"named"}),
        (lambda r: "tool_choice" in r, {"named", "required"}),
        (lambda r: "strict" in str(r["tools"]), {"strict"}),
        (
            lambda r: "strict" in str(r["tools"]) or "tool_choice" in r,
            {"named", "required", "strict"},
        ),
    ],
)
def test_a_weaker_request_is_found_once_and_the_client_enforces_the_rest(
    serve, wrap, refuses, lacks
):
    replies = iter([{"text": "It is free."}, {"calls": [BILL]}])
    server = serve(lambda p, r: error(400, "No.") if refuses(r) else body_for(p, **next(replies)))
    llm = server.connect()
    turn = run_turn(wrap(llm), kirana.tools(), QUESTION, tool_choice="bill_total")
    assert "1596" in turn.answer and llm.lacks == lacks
    assert [refuses(request) for request in server.requests[-2:]] == [False, False]


def test_a_refusal_of_something_else_is_shown_and_a_setting_mends_it(serve, monkeypatch):
    def respond(path, request):
        if request.get("reasoning_effort") == "none" or path.endswith("/responses"):
            return body_for(path, calls=[BILL])
        return error(400, "Tools need reasoning_effort none, or /v1/responses.")

    server = serve(respond)
    llm = server.connect()
    text = run_turn(llm, kirana.tools(), QUESTION).text
    assert "need reasoning_effort" in text and "LLM_OPTIONS" in text and "LLM_API " in text
    assert not llm.lacks
    for mend in ({"LLM_OPTIONS": '{"reasoning_effort": "none"}'}, {"LLM_API": "responses"}):
        for setting in ({"LLM_OPTIONS": ""} | server.settings() | mend).items():
            monkeypatch.setenv(*setting)
        assert "1596" in run_turn(connect(), kirana.tools(), QUESTION).answer


WRAPPED = {"metadata": {"raw": json.dumps({"error": {"message": "Who?", "code": 401}})}}
LATER = [{"@type": "RetryInfo", "retryDelay": "37s"}]


@pytest.mark.parametrize(
    ("response", "said"),
    [
        (error(400, "API key not valid.", status="INVALID_ARGUMENT"), ["LLM_API_KEY"]),
        (error(402, "Pay up."), ["Pay up", "no credit"]),
        (error(400, "Your credit balance is too low."), ["no credit"]),
        (error(429, "You exceeded your quota.", code="insufficient_quota"), ["no credit"]),
        (error(502, "Provider returned error", **WRAPPED), ["Who?", "LLM_API_KEY"]),
        (error(200, "Provider returned error", code=402), ["no credit"]),
        (error(429, "Check your plan and billing.", details=LATER), ["37 seconds", "limiting"]),
        (error(429, "Please try again in 1m30.5s."), ["90.5 seconds"]),
        ((429, {"Retry-After": "86400"}, b"{}"), ["86400 seconds"]),
        (error(400, "prompt is too long: 201000 tokens"), ["Send less"]),
    ],
)
def test_the_real_cause_and_no_retry_where_it_cannot_help(serve, waits, response, said):
    server = serve(lambda *_: response)
    text = run_turn(server.connect(), kirana.tools(), QUESTION).text
    assert all(words in text for words in said), text
    assert (len(server.requests), waits) == (1, [])


@pytest.mark.parametrize(
    ("refusal", "wait"),
    [
        (error(429, "Please try again in 250ms."), 0.25),
        (error(429, "Too fast. Retry after 3 seconds."), 3),
        (error(429, "Slow down", retry_after=2), 2),
        (error(429, "Quota", details=[{"retryDelay": "7s"}]), 7),
    ],
)
def test_a_wait_in_the_body_is_used(serve, waits, refusal, wait):
    answers = iter([refusal, body_for("", "Hi.")])
    assert serve(lambda *_: next(answers)).connect()(HELLO).text == "Hi."
    assert waits == [wait]


@pytest.mark.parametrize(
    ("given", "api", "posted"),
    [
        ("/v1/", None, "/v1/chat/completions"),
        ("/v1/chat/completions", None, "/v1/chat/completions"),
        ("/d/x?api-version=1", None, "/d/x/chat/completions?api-version=1"),
        ("/d/x/chat/completions?api-version=1", None, "/d/x/chat/completions?api-version=1"),
        ("/v1/responses", None, "/v1/responses"),
        ("/v1/chat/completions", "responses", "/v1/responses"),
        ("", "anthropic", "/v1/messages"),
        ("/v1/messages", None, "/v1/messages"),
        ("/api/chat", None, "/api/chat"),
    ],
)
def test_an_address_as_people_paste_it(serve, given, api, posted):
    paths = []
    server = serve(lambda path, _: paths.append(path) or body_for(path, "Hi."))
    llm = connect("m", base_url=server.url + given, api=api, api_key="k3y", mode="live")
    assert (llm(HELLO).text, paths) == ("Hi.", [posted])
    header = (
        "x-api-key" if "messages" in posted else "api-key" if "?" in posted else "Authorization"
    )
    assert server.headers_seen[0][header].endswith("k3y")


@pytest.mark.parametrize("key", ["q", "ab1", "7654321", "sk-a-much-longer-key"])
@pytest.mark.parametrize("status", [200, 401])
def test_a_key_of_any_length_stays_out_of_errors(serve, key, status):
    refusal = error(status, f"Wrong: '{key}'.")
    event = 200, {"Content-Type": "text/event-stream"}, b"data: " + refusal[2] + b"\n\n"
    llm = serve(lambda _, request: event if request.get("stream") else refusal).connect(api_key=key)
    for model in (llm, Streaming(llm)):
        with pytest.raises(ModelError, match=r"Wrong: '\(hidden\)'"):
            model(HELLO)


def test_a_short_key_does_not_garble_a_reply(serve):
    llm = serve(lambda path, _: body_for(path, calls=[BILL])).connect(api_key="4")
    assert "1596" in run_turn(llm, kirana.tools(), QUESTION).answer
