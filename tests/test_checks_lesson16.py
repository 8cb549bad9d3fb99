"""Lesson 16's checks pass its solutions, and fail the mistakes that people make when porting."""

import re

import nbformat
import pytest

from helpers.paths import SHIPPED
from tests.scripted_server import body_for
from tests.strict_server import strict

pytestmark = pytest.mark.slow  # importing both packages takes seconds
CLIENTS = {"responses": "openai_client", "messages": "anthropic_client"}


@pytest.fixture(scope="module")
def lesson():
    """The names that the lesson's cells define, and its two solutions as text."""
    cells = nbformat.read(SHIPPED / "notebooks/16_three_apis.ipynb", as_version=4).cells
    names = {}
    for cell in cells:
        if cell.cell_type == "code" and "run_path" not in cell.source:
            exec(cell.source, names)
    folded = [cell.source for cell in cells if "solution" in cell.metadata.get("tags", [])]
    solutions = [re.search(r"(?s)```python\n(.*?)```", text)[1] for text in folded]
    return names, dict(zip(CLIENTS, solutions, strict=True))


def loop_of(lesson, api, old="", new=""):
    names, solutions = lesson
    assert old in solutions[api]
    exec(solutions[api].replace(old, new), scope := dict(names))
    return scope[f"{api}_loop"]


def verdict(lesson, api, old="", new=""):
    return lesson[0][f"check_{api}"](loop_of(lesson, api, old, new), lesson[0][CLIENTS[api]])


@pytest.mark.parametrize(
    ("api", "old", "new"),
    [
        ("responses", "", ""),
        ("responses", "extend(response.output)", "extend(i.to_dict() for i in response.output)"),
        ("responses", '== "incomplete"', '!= "completed"'),
        ("messages", "", ""),
        ("messages", '"content": result}', '"content": result, "is_error": False}'),
        ("messages", "if not calls", 'if reply.stop_reason != "tool_use"'),
    ],
)
def test_right_loops_pass(lesson, api, old, new):
    assert verdict(lesson, api, old, new)


ONE_EACH = 'history += [{"role": "user", "content": [each]} for each in results]'


@pytest.mark.parametrize(
    ("api", "old", "new", "right"),
    [
        ("responses", "call.call_id", "call.id", 1),  # "Your turn" quotes these three counts
        ("responses", "d(response.output)", 'd(i for i in response.output if "call" in i.type)', 4),
        ("messages", 'history.append({"role": "user", "content": results})', ONE_EACH, 4),
        ("responses", "history.extend", "history.append", 1),
        ("responses", "history.extend(response.output)", "pass", 1),
        ("responses", '"incomplete"', '"length"', 4),
        ("responses", "in calls:", "in calls[:1]:", 4),
        ("responses", "json.dumps", "", 1),
        ("responses", "range(max_steps)", "iter(int, 1)", 4),
        ("messages", '"user", "content": results', '"tool", "content": results', 1),
        ("messages", "text_of(reply)", "reply.content[0].text", 4),
        ("messages", '"max_tokens"', '"length"', 4),
        ("messages", "call.input", "json.loads(call.input)", 1),
        ("messages", "range(max_steps)", "range(5)", 4),
    ],
)
def test_wrong_loops_fail(lesson, api, old, new, right):
    assert f"not right yet, {right} of 5" in verdict(lesson, api, old, new).text


@pytest.mark.parametrize("api", ["chat", *CLIENTS])
def test_each_loop_sends_requests_that_fit_the_vendors_own_types(lesson, serve, monkeypatch, api):
    monkeypatch.setitem(lesson[0], "OPTIONS", {})  # as the lesson says, for a hosted model

    def respond(path, request):
        if len(server.requests) > 1:
            return body_for(path, "Here you are.")
        return body_for(path, calls=[("lookup_item", {"item": i}) for i in ("tea 250g", "jam")])

    def as_blocks(path, request):  # the stand-in reads only the long form of a user's text
        if api == "messages":
            first = request["messages"][0]
            first["content"] = [{"type": "text", "text": first["content"]}]
        return checked(path, request)

    refused = []
    checked = strict(respond, refused, asked=("instructions", "store"))
    server, names = serve(as_blocks), lesson[0]
    client = names[CLIENTS.get(api, "openai_client")].with_options(base_url=server.url)
    loop = names["chat_loop"] if api == "chat" else loop_of(lesson, api)
    assert loop(client, "Tea and jam?", names["run"]) == "Here you are."
    assert not refused and "130.0" in str(server.requests[1])
