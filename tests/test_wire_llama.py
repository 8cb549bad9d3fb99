"""Real responses from llama-server, kept by benchmarks/second_server.py and replayed in order."""

import json
from pathlib import Path

import pytest

from benchmarks.second_server import CASES

RICE, FOUR = {"item": "rice 5kg"}, {"item": "rice 5kg", "qty": 4}


def replay(serve, name):
    file = Path(__file__).with_name("llama_server") / f"{name}.json"
    kept = json.loads(file.read_bytes())
    waiting = [(r["status"], {"Content-Type": r["type"]}, r["body"].encode()) for r in kept]
    server = serve(lambda *_: waiting.pop(0))
    turn = CASES[name].run(server.connect(**CASES[name].settings))
    assert not waiting
    return turn, server.requests


@pytest.mark.parametrize(
    ("name", "call", "said"),
    [
        ("lookup", ("lookup_item", RICE, "ran"), "in stock"),
        ("bill", ("bill_total", FOUR, "ran"), "1596"),
        ("stream", ("bill_total", FOUR, "ran"), "1596"),
        ("refusal", ("lookup_item", {"item": "shampoo"}, "rejected"), "do not sell"),
    ],
)
def test_a_whole_turn(serve, name, call, said):
    turn, requests = replay(serve, name)
    assert [(c.name, c.arguments, c.outcome) for c in turn.calls] == [call]
    assert said in turn.answer
    *_, asked, result = requests[-1]["messages"]
    assert len(result["tool_call_id"]) == 32  # the server's own id, not one of ours
    assert asked["tool_calls"][0]["id"] == result["tool_call_id"]


@pytest.mark.parametrize(
    ("name", "cause", "fix"),
    [
        ("wrong_key", "Invalid API Key", "LLM_API_KEY"),
        ("bad_setting", "custom grammar", "settings that were sent"),
        ("too_long", "6294 tokens", "Send less"),
    ],
)
def test_an_error_gives_the_cause_and_the_fix(serve, name, cause, fix):
    turn, _ = replay(serve, name)
    assert turn.status == "model_error"
    assert cause in turn.text
    assert fix in turn.text
