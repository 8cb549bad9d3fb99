"""The course server and its recordings. A scripted server stands in for the runtime."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from helpers import ModelError, connect, run_turn
from helpers.course import pin, recordings
from helpers.models.streaming import Streaming
from helpers.paths import SHIPPED
from helpers.shops import kirana
from tests.scripted_server import body_for

PATH = "/v1/chat/completions"
CALL = {"id": "a", "function": {"name": "f", "arguments": '{"x": 1, "y": 2}'}}
REQUEST = {
    "model": pin.NAME,
    "temperature": 0,
    "messages": [
        {"role": "user", "content": "Never recorded"},
        {"role": "assistant", "content": "", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "a", "content": "380"},
    ],
}
ASK = REQUEST["messages"][:1]


def changed(old, new):
    assert old in json.dumps(REQUEST)
    return json.loads(json.dumps(REQUEST).replace(old, new))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """An empty copy of the course, with no model installed."""
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "data").mkdir()
    (tmp_path / "data/kirana.csv").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KIRANA_LAB_HOME", str(tmp_path / "home"))
    return tmp_path


@pytest.fixture
def runtime(course, serve, monkeypatch):
    server = serve(lambda path, request: body_for(path, "नमस्ते"))
    monkeypatch.setenv("KIRANA_LAB_RUNTIME", server.url)
    return server


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ('"a"', '"b"', True),
        ('"temperature": 0', '"temperature": 0.0, "stream": false', True),
        ('"content": ""', '"content": null', True),
        (r"\"x\": 1, \"y\": 2", r"\"y\":2,\"x\":1", True),
        ("380", "381", False),
        ("recorded", "recorded ", False),
        (r"\"x\": 1", r"\"x\": true", False),
        ('"temperature": 0', '"temperature": 0.5', False),
        ('"temperature": 0', '"temperature": 0, "seed": 1', False),
        ('"temperature": 0', '"temperature": 0, "tools": [{}]', False),
    ],
)
def test_a_recording_is_keyed_by_what_the_model_saw(old, new, same):
    names = {recordings.file_name(PATH, request) for request in (REQUEST, changed(old, new))}
    assert (len(names) == 1) == same


def test_another_template_means_other_recordings():
    other = {**pin.IDENTITY, "template_sha256": "other"}
    assert recordings.file_name(PATH, REQUEST, other) != recordings.file_name(PATH, REQUEST)


def test_every_shipped_recording_is_named_for_its_own_request():
    files = list((SHIPPED / "data/recordings").iterdir())
    assert files
    for file in files:
        kept = json.loads(file.read_bytes())
        assert (kept["format"], kept["model"]) == (1, pin.IDENTITY)
        assert file.name == recordings.file_name(kept["path"], kept["request"])


@pytest.mark.parametrize("mode", ["auto", "live", "recorded"])
def test_with_no_recording_and_no_model_a_few_lines_give_the_command(course, mode):
    model = connect(mode=mode)
    with pytest.raises(ModelError, match="(start.py|kirana-lab) model") as raised:
        model.read(requests.post(model.url, json=REQUEST, timeout=5))
    assert len(raised.value._render_traceback_()) <= 4
    assert run_turn(model, [], "Never recorded").status == "model_error"


@pytest.mark.parametrize("wrap", [lambda llm: llm, Streaming])
@pytest.mark.parametrize("api", ["openai", "responses", "anthropic", "ollama"])
def test_only_record_mode_writes_and_each_mode_keeps_its_word(course, runtime, api, wrap):
    def source(mode):
        reply = wrap(connect(mode=mode, api=api))(ASK)
        assert reply.text == "नमस्ते"
        return reply.source

    assert (source("auto"), list(course.glob("data/recordings/*"))) == ("live", [])
    assert [source(mode) for mode in ("record", "recorded", "auto", "live")] == [
        "live",
        "recorded",
        "recorded",
        "live",
    ]
    assert runtime.requests[-1]["model"] == pin.TAG


@pytest.mark.parametrize(
    "header", [{"Origin": "https://other.example"}, {"Origin": "null"}, {"Host": "other.example"}]
)
def test_another_sites_page_is_refused(runtime, header):
    url = connect(mode="live").url
    assert requests.post(url, json=REQUEST, headers=header, timeout=5).status_code == 403
    assert runtime.requests == []
    assert requests.post(url, json=REQUEST, timeout=5).ok


def test_a_damaged_recording_is_named(course, runtime):
    connect(mode="record")(ASK)
    (file,) = course.glob("data/recordings/*")
    file.write_text("{", encoding="utf-8")
    with pytest.raises(ModelError, match=f"{file.name} is damaged"):
        connect(mode="recorded")(ASK)


def test_a_recording_made_with_no_temperature_still_replays(course):
    request = {"model": pin.NAME, "messages": ASK}
    name = recordings.file_name(PATH, request)
    recordings.save(name, PATH, request, 200, body_for(PATH, "Kept."))
    assert "Kept." in requests.post(connect().url, json=request, timeout=5).text


def test_a_dead_runtime_is_a_plain_error(runtime):
    runtime.close()
    with pytest.raises(ModelError, match="KIRANA_LAB_RUNTIME"):
        connect(mode="live")(ASK)


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"{", 400),
        (b"[]", 400),
        (b'{"messages": 3}', 400),
        (b'{"model": "x", "messages": []}', 404),
    ],
)
def test_a_bad_request_is_refused(data, status):
    assert requests.post(connect().url, data=data, timeout=5).status_code == status


def test_many_turns_at_once_replay_the_same():
    def ask(_):
        return run_turn(connect(), kirana.tools(), "What do 4 rice 5kg cost?")

    with ThreadPoolExecutor(8) as pool:
        turns = list(pool.map(ask, range(16)))
    assert all("1596" in turn.answer and turn.replies[0].source == "recorded" for turn in turns)
