"""Differences between servers that are known from their source and docs. Bodies are scripted."""

import json

import pytest

from helpers import run_turn
from helpers.models.formats import chat, ollama
from helpers.shops import kirana
from tests.scripted_server import body_for


def test_ollama_gets_each_setting_where_it_looks_for_it():
    sampling = {"seed": 1, "max_tokens": 100, "think": False, "keep_alive": 0, "format": "json"}
    given = dict(sampling)
    body = ollama.request("m", [], [], "auto", given)
    assert body["options"] == {"seed": 1, "num_predict": 100}
    assert (body["think"], body["keep_alive"], body["format"]) == (False, 0, "json")
    assert given == sampling
    assert sampling.items() <= chat.request("m", [], [], "auto", given).items()


@pytest.mark.parametrize("reason", ["length", "content_filter", "abort", "error", "repetition"])
def test_a_reply_that_the_server_stopped_is_no_answer(serve, reason):
    server = serve(lambda path, _: body_for(path, "Hello, and welcome to the", reason=reason))
    assert run_turn(server.connect(), kirana.tools(), "Hello").answer is None


@pytest.mark.parametrize(
    ("said", "fix"),
    [
        ("This model's maximum context length is 4096 tokens.", "larger context"),
        ("Unsupported value: 'temperature' does not support 0.", "LLM_OPTIONS"),
        ("tiny does not support tools", "supports tools"),
    ],
)
def test_a_400_gets_the_fix_for_its_cause(serve, said, fix):
    server = serve(lambda *_: (400, {}, json.dumps({"error": {"message": said}}).encode()))
    turn = run_turn(server.connect(), kirana.tools(), "Hello")
    assert turn.status == "model_error"
    assert fix in turn.text
