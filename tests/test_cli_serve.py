"""`kirana-lab serve`: the course server, for a learner's own programs."""

import re
import subprocess
import sys
from functools import partial

import pytest

from helpers import by_hand
from helpers.cli import serve as command
from helpers.course import pin, runtime
from helpers.course.server import Handler, LoopbackServer
from tests.scripted_server import body_for

RICE = by_hand.new_chat("What is the price of rice 5kg?")
LESSON = {"model": pin.NAME, "messages": RICE, "tools": [by_hand.lookup_tool]}


@pytest.fixture
def post():
    def send(mode, body, **more):
        with LoopbackServer(partial(Handler, mode)) as server:
            assert server.socket.getsockname()[0] == "127.0.0.1"
            response = runtime.direct.post(server.url + "/v1/chat/completions", json=body, **more)
            server.shutdown()
        return response

    return send


def test_a_lessons_request_is_replayed_with_no_temperature_in_it(post):
    response = post("recorded", LESSON)
    assert response.headers["X-Reply-Source"] == "recorded" and "lookup_item" in response.text


@pytest.mark.parametrize(("asked", "sent"), [({}, 0), ({"temperature": 0.7}, 0.7)])
def test_a_live_request_gets_temperature_0_unless_it_names_one(
    post, serve, monkeypatch, asked, sent
):
    stand_in = serve(lambda path, request: body_for(path, "Scripted."))
    monkeypatch.setenv("KIRANA_LAB_RUNTIME", stand_in.url)
    assert "Scripted." in post("live", LESSON | asked).text
    assert stand_in.requests[-1]["temperature"] == sent


def test_a_web_page_is_refused(post):
    assert post("recorded", LESSON, headers={"Origin": "null"}).status_code == 403


def test_a_port_that_cannot_be_used_gets_advice(serve, capsys):
    for port in (serve(lambda *_: {}).server_address[1], 70000, -1):
        assert command.serve(port) == 1
        assert "--port 0" in capsys.readouterr().err


def test_it_never_records(monkeypatch, capsys):
    monkeypatch.setenv("LLM_MODE", "record")
    assert command.serve(0) == 2
    assert "LLM_MODE" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_prints_settings_that_work():
    line = [sys.executable, "-m", "helpers.cli.main", "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as running:
        try:
            printed = "".join(running.stdout.readline() for _ in range(4))
            settings = dict(re.findall(r"export (\w+)=(\S+)", printed))
            body = LESSON | {"model": settings["LLM_MODEL"]}
            assert runtime.direct.post(settings["LLM_BASE_URL"] + "/chat/completions", json=body).ok
        finally:
            running.terminate()
