"""Semantic Kernel really runs, in its own environment, against the course server's recordings."""

import json

import pytest

from helpers import ModelError, connect
from helpers.bridges.plugin_runner import REPORT, run_plugin
from tests.scripted_server import body_for

pytestmark = pytest.mark.slow  # the first run downloads its packages


def test_the_saved_report_is_what_the_framework_really_sends_and_does():
    report = run_plugin(connect())
    saved = json.loads(REPORT.read_bytes())
    assert report == saved, "Run `python -m helpers.bridges.plugin_runner --save`, then `record`."


def test_a_refusal_is_reported_without_the_key(serve):
    key = "sk-test-0123456789"
    server = serve(lambda path, request: (401, {}, f'{{"error": "bad key {key}"}}'.encode()))
    with pytest.raises(ModelError, match=r"bad key \(hidden\)"):
        run_plugin(server.connect(api_key=key))


def test_the_frameworks_loop_runs_the_plugin_and_sends_its_result_back(serve):
    def respond(path, request):
        last = request["messages"][-1]
        if last["role"] == "tool":
            return body_for(path, last["content"])
        name = request["tools"][0]["function"]["name"]
        return body_for(path, calls=[(name, {"item": "rice 5kg", "qty": 4})])

    report = run_plugin(serve(respond).connect())
    assert len(report["requests"]) == 2 and json.loads(report["answer"])["total_rupees"] == 1596
