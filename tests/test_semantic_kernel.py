"""Semantic Kernel really runs, in its own environment, against the course server's recordings."""

import json

import pytest

from helpers import ModelError, connect
from helpers.bridges.plugin_runner import REPORT, run_plugin

pytestmark = pytest.mark.slow  # the first run downloads its packages


def test_the_saved_report_is_what_the_framework_really_sends_and_does():
    report = run_plugin(connect())
    saved = json.loads(REPORT.read_bytes())
    assert report == saved, "Run `python -m helpers.bridges.plugin_runner --save`, then `record`."
    assert "1596" in report["scripted_calls"][0]["result"]


def test_a_refusal_is_reported_without_the_key(serve):
    key = "sk-test-0123456789"
    server = serve(lambda path, request: (401, {}, f'{{"error": "bad key {key}"}}'.encode()))
    with pytest.raises(ModelError, match=r"bad key \(hidden\)"):
        run_plugin(server.connect(api_key=key))
