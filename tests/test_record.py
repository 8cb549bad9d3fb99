import json
import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers import ModelError
from helpers.cli import record
from helpers.cli.own_copy import put
from helpers.course import pin
from helpers.models.streaming import Streaming
from helpers.paths import SHIPPED, work_file
from tests.scripted_server import body_for


@pytest.fixture
def course(tmp_path, monkeypatch):
    put(tmp_path / "data/kirana.csv", b"")
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("prune", [False, True])
def test_prune_deletes_only_this_models_unused_recordings(course, prune, monkeypatch):
    def execute(path, **settings):
        if log := settings.get(record.USED_LOG):
            with open(log, "a", encoding="utf-8") as file:
                file.write("used.json\n")
        return nbformat.read(path, 4)

    earlier = {**pin.IDENTITY, "repository": "HuggingFaceTB/SmolLM2-1.7B-Instruct"}
    models = {"used": pin.IDENTITY, "unused": pin.IDENTITY, "earlier": earlier}
    for name, model in models.items():
        put(course / f"data/recordings/{name}.json", json.dumps({"model": model}).encode())
    put(course / "data/recordings/damaged.json", b"{")
    nbformat.write(new_notebook(), course / "notebooks/a.ipynb")
    monkeypatch.setattr(record, "execute", execute)
    assert record.record([], prune) == 0
    left = {file.stem for file in course.glob("data/recordings/*")}
    assert left == {"used", "earlier", "damaged"} | (set() if prune else {"unused"})


@pytest.mark.slow
def test_each_run_of_a_notebook_has_an_empty_work_folder_of_its_own(course):
    work_file("shop.csv").write_bytes(b"mine")
    code = "from helpers.paths import work_file\nopen(work_file('shop.csv'), 'xb').close()"
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), course / "notebooks/a.ipynb")
    assert record.record(["notebooks/a.ipynb"], prune=False) == 0
    assert work_file("shop.csv").read_bytes() == b"mine"


LESSON = """
from helpers import connect, run_turn
from helpers.tools.from_function import tool_from

def due(book: str) -> dict:
    '''When a book is due back.'''
    return {"book": book, "due": "Friday"}

llm = connect("tutor", mode="recorded")
turn = run_turn(llm, [tool_from(due)], "When is Emma due?")
print(turn.text, llm.label)
"""
KEY = "sk-a-long-secret"


def tutor(path, request):
    """It refuses strict mode, quoting the key, as a careless server might."""
    if '"strict": true' in json.dumps(request):
        error = {"error": {"message": f"unknown field strict, for {KEY}"}}
        return 400, {"Content-Type": "application/json"}, json.dumps(error).encode()
    if "Friday" in json.dumps(request):
        return body_for(path, "On Friday.")
    return body_for(path, calls=[("due", {"book": "Emma"})])


def name_the_tutor(server, monkeypatch, api="openai"):
    named = {"LLM_MODEL": "tutor", "LLM_API_KEY": KEY, "LLM_OPTIONS": '{"seed": 7}'}
    for setting in (server.settings(api) | named).items():
        monkeypatch.setenv(*setting)


@pytest.mark.parametrize("api", ["openai", "responses", "anthropic", "ollama"])
@pytest.mark.parametrize("streamed", [False, True])
def test_another_model_is_recorded_and_replays_with_no_settings(
    course, serve, monkeypatch, capsys, api, streamed
):
    server = serve(tutor)
    code = LESSON.replace("run_turn(llm", "run_turn(Streaming(llm)") if streamed else LESSON
    with monkeypatch.context() as recording:
        name_the_tutor(server, recording, api)
        recording.setenv("LLM_MODE", "record")
        exec(code, {"Streaming": Streaming})
    asked = len(server.requests)
    exec(code, {"Streaming": Streaming})
    assert capsys.readouterr().out == "On Friday. tutor, live\nOn Friday. tutor, recorded\n"
    saved = [file.read_text(encoding="utf-8") for file in course.glob("data/recordings/*")]
    assert len(saved) == asked == len(server.requests)
    assert not [text for text in saved if KEY in text or server.url in text]


def test_one_name_is_never_recorded_under_two_sets_of_options(course, serve, monkeypatch):
    name_the_tutor(serve(tutor), monkeypatch)
    monkeypatch.setenv("LLM_MODE", "record")
    exec(LESSON, {})
    monkeypatch.setenv("LLM_OPTIONS", '{"seed": 8}')
    with pytest.raises(ModelError, match="from other settings.*'seed': 7"):
        exec(LESSON, {})


def test_another_model_never_rewrites_the_whole_course(course, monkeypatch, capsys):
    monkeypatch.setenv("LLM_MODEL", "tutor")
    assert record.record([], prune=False) == 2
    assert "Name the notebooks" in capsys.readouterr().err


@pytest.mark.slow
def test_a_notebook_is_saved_only_once_the_named_model_has_answered(
    course, serve, monkeypatch, capsys
):
    notebook = course / "notebooks/a.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(LESSON)]), notebook)
    before = notebook.read_bytes()
    name_the_tutor(serve(lambda *_: (401, {}, b'{"error": "no"}')), monkeypatch)
    assert record.record([str(notebook)], prune=False) == 1
    assert "status 401" in capsys.readouterr().err and notebook.read_bytes() == before
    assert not list(course.glob("data/recordings/*"))
    name_the_tutor(serve(tutor), monkeypatch)
    assert record.record([str(notebook)], prune=False) == 0
    assert nbformat.read(notebook, 4).cells[0].outputs[0].text == "On Friday. tutor, recorded\n"


@pytest.mark.slow
def test_the_own_domain_page_leads_to_a_lesson_that_passes_nbval(course, serve, monkeypatch):
    page = (SHIPPED / "docs/own-domain.md").read_text(encoding="utf-8")
    page = page.replace("llm = connect()", 'llm = connect("tutor", mode="recorded")')
    cells = [new_code_cell(code) for code in re.findall(r"(?s)```python\n(.*?)```", page)]
    nbformat.write(new_notebook(cells=cells), course / "notebooks/depot.ipynb")
    fare = ("fare", {"town": "Pune", "seats": 3})
    with monkeypatch.context() as recording:
        name_the_tutor(serve(lambda path, request: body_for(path, calls=[fare])), recording)
        assert record.record(["notebooks/depot.ipynb"], prune=False) == 0
    assert "3 seats to Pune: 1260 rupees." in str(nbformat.read("notebooks/depot.ipynb", 4))
    monkeypatch.delenv("LLM_MODE")
    command = re.search(r"python (-m pytest .*)", page)[1].split()
    assert subprocess.run([sys.executable, *command], capture_output=True).returncode == 0
