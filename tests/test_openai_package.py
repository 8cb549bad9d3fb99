"""The real `openai` package, against the course server's recordings and scripted servers."""

import json

import pytest

from helpers import ModelError, connect, run_turn
from helpers.bridges.openai_package import OpenAIModel, client_for, plain_errors
from helpers.shops import kirana, store
from tests.scripted_server import body_for

QUESTION = "Where is my order ORD-482913?"
HELLO = [{"role": "user", "content": "Hello, nobody recorded this."}]
KEY = "sk-test-0123456789"


def test_the_package_gets_the_same_turn_as_our_own_client(serve):
    def respond(path, request):
        if request["messages"][-1]["role"] == "tool":
            return body_for(path, "It is ready.")
        return body_for(path, calls=[("get_order_status", {"orderId": "ORD-482913"})])

    llm = serve(respond).connect()
    ours, theirs = (
        run_turn(model, store.tools(), QUESTION, speaker="model")
        for model in (llm, OpenAIModel(llm))
    )
    assert theirs.status == "answered" and theirs.calls[0].result["shelf"] == "B4"
    assert theirs.messages == ours.messages
    assert [reply.source for reply in theirs.replies] == ["scripted", "scripted"]


def test_a_missing_recording_gets_the_plain_message():
    llm = connect()
    turn = run_turn(OpenAIModel(llm), [], HELLO[0]["content"])
    assert (turn.status, turn.text) == ("model_error", run_turn(llm, [], HELLO[0]["content"]).text)
    with pytest.raises(ModelError, match="^This request has no recording"), plain_errors(llm):
        client_for(llm).chat.completions.create(model=llm.model, messages=HELLO)


def test_it_sends_what_our_own_client_sends(serve):
    server = serve(lambda path, request: body_for(path, "Hello."))
    llm = server.connect(temperature=None, seed=3, top_k=5)
    llm.lacks = frozenset({"strict"})  # it has no weaker request to fall back on
    for model in (llm, OpenAIModel(llm)):
        model(HELLO, [kirana.tools()[0].schema], tool_choice="lookup_item")
    assert server.requests[0] == server.requests[1]


def test_the_gate_still_stands(serve):
    bad = [("bill_total", {"item": "rice 5kg", "qty": True})]
    server = serve(lambda path, request: body_for(path, calls=bad))
    turn = run_turn(OpenAIModel(server.connect()), kirana.tools(), "Rice?")
    assert (turn.calls[0].outcome, turn.status) == ("rejected", "needs_details")
    assert "qty must be a whole number" in turn.calls[0].content


@pytest.mark.parametrize(
    ("status", "body", "said"),
    [
        (401, json.dumps({"error": {"message": f"bad key {KEY}"}}), "LLM_API_KEY"),
        (200, json.dumps({"error": {"message": f"bad key {KEY}"}}), "bad key (hidden)"),
        (200, "<html>Sign in</html>", "no explanation in JSON"),
        (200, '{"choices": []}', "no readable reply"),
    ],
)
def test_faults_end_the_turn_in_plain_words(serve, status, body, said):
    server = serve(lambda path, request: (status, {}, body.encode()))
    turn = run_turn(OpenAIModel(server.connect(api_key=KEY)), [], "Hello")
    assert turn.status == "model_error" and said in turn.text and KEY not in turn.text


def test_a_server_that_breaks_off(serve):
    server = serve(lambda path, request: (200, {"Content-Length": "99"}, b"{"))
    model = OpenAIModel(server.connect())
    model.client.max_retries = 0
    assert "broke off" in run_turn(model, [], "Hello").text


@pytest.mark.parametrize("key", [None, KEY])
def test_settings_meant_for_openai_never_reach_another_server(serve, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nauthorization: private")
    server = serve(lambda path, request: body_for(path, "Hello."))
    OpenAIModel(server.connect(api_key=key))(HELLO)
    headers = {name.lower(): value for name, value in server.headers_seen[0].items()}
    assert "private" not in str(headers)
    assert headers["authorization"] == f"Bearer {key or 'not-needed'}"
