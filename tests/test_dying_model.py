"""A runtime's process is killed while the course server is relaying for it."""

import subprocess
import sys
from pathlib import Path

import pytest

from helpers import connect, run_turn
from helpers.models.streaming import Streaming
from helpers.shops import kirana

RUNTIME = """
import threading
from tests.scripted_server import ScriptedServer, body_for, as_stream

def respond(path, request):
    if path == "/api/show":
        return {}
    if "1596" not in str(request):
        return body_for(path, calls=[("bill_total", {"item": "rice 5kg", "qty": 4})])
    _, headers, data = as_stream(path, body_for(path, "It is 15"))
    data = data.replace(b'"done": true', b'"done": false')
    end = data.rstrip().rsplit(b"\\n\\n", 1)[0] + b"\\n\\n"

    def pieces():
        yield b"%x\\r\\n%s\\r\\n" % (len(end), end)
        threading.Event().wait()

    return 200, {**headers, "Transfer-Encoding": "chunked"}, pieces()

print(ScriptedServer(respond).url, flush=True)
threading.Event().wait()
"""


@pytest.mark.slow
@pytest.mark.parametrize("api", ["openai", "responses", "anthropic", "ollama"])
@pytest.mark.parametrize("when", ["mid-turn", "mid-stream"])
def test_the_person_gets_the_facts_so_far_and_none_of_the_draft(monkeypatch, api, when):
    command, root = [sys.executable, "-c", RUNTIME], Path(__file__).parents[1]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as runtime:

        def kill(*_):
            runtime.kill()
            runtime.wait()

        try:
            monkeypatch.setenv("KIRANA_LAB_RUNTIME", runtime.stdout.readline().strip())
            model = Streaming(connect(mode="live", api=api, timeout=20), kill)
            on_event = kill if when == "mid-turn" else None
            turn = run_turn(
                model, kirana.tools(), "4 rice 5kg?", speaker="model", on_event=on_event
            )
        finally:
            kill()
    assert turn.status == "model_error" and "1596 rupees" in turn.text and "It is" not in turn.text
    assert ("did not answer" if when == "mid-turn" else "end marker") in turn.text
