"""Real responses from llama-server, kept by benchmarks/second_server.py and replayed in order."""

import json
from pathlib import Path

import pytest

from benchmarks.second_server import APIS, CASES


def replay(serve, name):
    file = Path(__file__).with_name("llama_server") / f"{name}.json"
    kept = json.loads(file.read_bytes())
    waiting = [(r["status"], {"Content-Type": r["type"]}, r["body"].encode()) for r in kept]
    last = waiting[-1]  # after a 400, a weaker request gets the same refusal
    server = serve(lambda *_: waiting.pop(0) if waiting else last)
    turn = CASES[name].run(server.connect(**CASES[name].settings))
    assert not waiting
    return turn, server.requests


@pytest.mark.parametrize("name", [api + kind for api in APIS for kind in ("", "_stream")])
def test_a_whole_turn(serve, name):
    turn, requests = replay(serve, name)
    if name == "openai_stream":  # here the model put the quantity in the name, and never mended it
        assert turn.calls[0].arguments["item"] == "4 rice 5kg"
        assert turn.status == "unverified" and "Did you mean rice 5kg?" in turn.text
    else:
        assert [(c.name, c.result["total_rupees"]) for c in turn.calls] == [("bill_total", 1596)]
        assert "1596" in turn.answer.replace(",", "")
    call_id = turn.calls[0].id
    assert len(call_id) >= 32  # the server's own id, not one of ours
    assert json.dumps(requests[-1]).count(f'"{call_id}"') >= 2  # on the call, and on its result


@pytest.mark.parametrize(
    ("name", "cause", "fix"),
    [
        ("wrong_key", "Invalid API Key", "LLM_API_KEY"),
        ("bad_setting", "custom grammar", "settings that were sent"),
        ("too_long", "context size", "Send less"),
    ],
)
def test_an_error_gives_the_cause_and_the_fix(serve, name, cause, fix):
    turn, _ = replay(serve, name)
    assert turn.status == "model_error"
    assert cause in turn.text
    assert fix in turn.text
