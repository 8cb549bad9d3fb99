"""Recordings that release 0.1.0 made, of its own model, still replay when that model is named."""

import json
import shutil
from pathlib import Path

import pytest

from helpers import ModelError, Tool, connect, run_turn

KEPT = Path(__file__).with_name("old_recordings")
QUESTION = "What is the price of rice 5kg?"
RESULT = {"item": "rice 5kg", "price_rupees": 380.0, "status": "in stock", "packs_left": 14}


@pytest.fixture
def tool(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    shutil.copytree(KEPT, tmp_path / "data/recordings")
    (tmp_path / "data/kirana.csv").touch()
    monkeypatch.chdir(tmp_path)
    (schema,) = json.loads(min(KEPT.iterdir()).read_bytes())["request"]["tools"]
    return Tool(**schema["function"], function=lambda item: RESULT)


@pytest.mark.parametrize("name", ["smollm2-1.7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct"])
def test_a_whole_turn_replays(tool, monkeypatch, name):
    monkeypatch.setenv("LLM_MODEL", name)
    turn = run_turn(connect(), [tool], QUESTION)
    assert turn.status == "answered" and "380" in turn.answer
    assert {(reply.model, reply.source) for reply in turn.replies} == {("smollm2-1.7b", "recorded")}


def test_the_native_format_replays(tool):
    model = connect("smollm2-1.7b", api="ollama")
    assert model([{"role": "user", "content": QUESTION}], [tool.schema]).calls[0].name == tool.name


def test_one_model_never_answers_for_another(tool):
    assert run_turn(connect(), [tool], QUESTION).status == "model_error"
    assert "no recording" in run_turn(connect("smollm2-1.7b"), [tool], "Any tea?").text
    with pytest.raises(ModelError, match="none of llama"):
        connect("llama")
