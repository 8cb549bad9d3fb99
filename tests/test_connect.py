import json
import os

import pytest
import requests

from helpers import ModelError, connect, run_turn
from helpers.shops import kirana
from tests.scripted_server import body_for

KEY = "sk-very-secret-key"
HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def env(monkeypatch):
    monkeypatch.setattr(os, "environ", {"PATH": os.environ["PATH"]})
    return os.environ


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9", "http://127.0.0.1:9"),
        ("[::]:9", "http://127.0.0.1:9"),
        ("localhost:9", "http://127.0.0.1:9"),
        ("lab.example", "http://lab.example:11434"),
        ("https://lab.example/ollama/", "https://lab.example/ollama"),
    ],
)
def test_ollama_host_as_people_write_it(env, host, url):
    env.update(LLM_MODEL="llama3.2:3b", OLLAMA_HOST=host)
    model = connect()
    assert (model.api, model.native_url) == ("ollama", url + "/api/chat")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"LLM_MODE": "recoded"}, "LLM_MODE"),
        ({"LLM_MODE": "recorded", "LLM_MODEL": "m"}, "has none of m"),
        ({"LLM_BASE_URL": "https://a.example/v1"}, "LLM_MODEL"),
        ({"LLM_BASE_URL": "a.example", "LLM_MODEL": "m"}, "must look like"),
        ({"LLM_BASE_URL": f"https://me:{KEY}@a.example", "LLM_MODEL": "m"}, "must look like"),
        (
            {"LLM_BASE_URL": "http://a.example", "LLM_MODEL": "m", "LLM_API_KEY": f"{KEY}\nx"},
            "Copy",
        ),
        ({"LLM_OPTIONS": "[1]"}, "LLM_OPTIONS"),
        ({"LLM_API": "carrier pigeon"}, "LLM_API"),
        ({"LLM_TIMEOUT": "soon"}, "LLM_TIMEOUT"),
    ],
)
def test_bad_settings_are_named_and_no_model_is_swapped_in(env, settings, named):
    env.update(settings)
    with pytest.raises(ModelError, match=named) as raised:
        connect()
    assert KEY not in str(raised.value)


def test_a_key_goes_to_its_own_server_and_is_shown_nowhere(env, serve):
    server = serve(lambda *_: (401, {}, json.dumps({"error": f"Bad key {KEY}"}).encode()))
    env.update(server.settings(), LLM_API_KEY=KEY)
    model = connect()
    turn = run_turn(model, kirana.tools(), "Hello")
    assert server.headers_seen[0]["Authorization"] == f"Bearer {KEY}"
    assert "Bad key" in turn.text
    assert KEY not in f"{model!r} {model.headers} {turn!r} {turn.as_dict()}"
    assert connect(base_url="http://other.example/v1").headers == connect(course=True).headers == {}


def test_loopback_traffic_skips_the_proxy(env, serve):
    proxy, server = serve(lambda *_: (502, {}, b"")), serve(lambda path, _: body_for(path, "Hi."))
    env.update(HTTP_PROXY=proxy.url, NO_PROXY="college.example")
    model = server.connect()
    assert model(HELLO).text == "Hi."
    assert requests.post(model.url, json={}, timeout=5).ok
    assert (proxy.requests, "college.example" in env["no_proxy"]) == ([], True)


def test_sampling_is_sent_in_each_formats_place(serve):
    server = serve(lambda path, _: body_for(path, "Hi."))
    server.connect("openai", temperature=None, seed=3)(HELLO)
    server.connect("ollama", seed=3)(HELLO)
    assert server.requests[0] == {"model": "scripted", "messages": HELLO, "seed": 3}
    assert server.requests[1]["options"] == {"seed": 3}
