"""`helpers.by_hand` is the code that lessons 01 to 03 show, and it agrees with the real shop."""

import ast
import inspect
import json
import re
import subprocess
import sys

import nbformat
import pytest

from helpers import by_hand, connect
from helpers.classroom import transcript
from helpers.paths import SHIPPED
from helpers.shops import kirana
from helpers.tools import Counter
from tests.scripted_server import body_for


def statements(source):
    """Each top-level statement but the imports and docstring, as text with no annotations."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            for argument in node.args.args:
                argument.annotation = None
        if isinstance(node, ast.AnnAssign):
            node = ast.Assign([node.target], node.value, lineno=0)
        if not isinstance(node, ast.Import | ast.ImportFrom | ast.Expr):
            yield ast.unparse(node)


def code_in(cell):
    if "solution" in cell.metadata.get("tags", []):
        return re.search(r"(?s)```python\n(.*?)```", cell.source)[1]
    return cell.source if cell.cell_type == "code" else ""


@pytest.mark.parametrize("lesson", ["01", "02", "03"])
def test_the_module_holds_what_the_lesson_shows(lesson):
    (path,) = (SHIPPED / "notebooks").glob(f"{lesson}_*.ipynb")
    shown = "\n".join(map(code_in, nbformat.read(path, 4).cells))
    section = inspect.getsource(by_hand).split(f"# From lesson {lesson}")[1].split("# From")[0]
    kept = set(statements(section))
    assert kept
    assert kept - set(statements(shown)) == set()


@pytest.mark.parametrize("item", by_hand.shop)
def test_lookups_and_totals_match_the_finished_shop(item):
    counter = Counter(kirana.tools(), use_gate=False)
    assert [by_hand.lookup_item(item)] == counter.serve_one("lookup_item", {"item": item}).result[
        "matches"
    ]
    bill = counter.serve_one("bill_total", {"item": item, "qty": 3}).result
    assert by_hand.bill_total(item, 3)["total_rupees"] == bill["total_rupees"]


def test_every_call_has_its_result_when_the_loop_stops_at_its_cap(serve):
    calls = [("bill_total", {"item": "rice 5kg", "qty": 4}), ("make_tea", {})]
    server = serve(lambda path, _: body_for(path, calls=calls))
    messages = by_hand.new_chat("Four rice, and some tea")

    assert by_hand.run_loop(server.connect(), messages, [], by_hand.run_call, max_steps=2) is None
    assert len(server.requests) == 2 and "temperature" not in server.requests[0]
    assert [m["role"] for m in messages[2:]] == ["assistant", "tool", "tool"] * 2
    assert [(m["tool_call_id"], json.loads(m["content"])) for m in messages[-2:]] == [
        ("c0", {"item": "rice 5kg", "qty": 4, "total_rupees": 1596}),
        ("c1", {"error": "KeyError"}),
    ]


def test_a_recorded_reply_keeps_its_label_when_the_next_request_has_none():
    llm, chat = connect(), by_hand.new_chat("What is the price of rice 5kg?")
    by_hand.run_loop(llm, chat, [by_hand.lookup_tool], lambda call: {"other": "keys"})
    assert "recorded" not in llm.label
    assert "sends a tool call (smollm3-3b, recorded)" in transcript(chat, by=llm.label).text


@pytest.mark.parametrize(
    ("question", "status", "said"),
    [
        (
            "What is the price of rice 5kg?",
            0,
            "recorded] replied\nThe price of rice 5kg is Rs. 380",
        ),
        ("Do you have toor dal 1kg?", 0, "recorded] replied\nToor dal 1kg is not available"),
        ("Any jam?", 1, "system prompt, question, tool definitions, options and tool results"),
    ],
)
def test_the_whole_program_of_lesson_02_runs_from_a_file(tmp_path, question, status, said):
    cells = nbformat.read(SHIPPED / "notebooks/02_closing_the_loop.ipynb", 4).cells
    (cell,) = (cell for cell in cells if cell.source.startswith("### The whole program"))
    (program,) = re.findall(r"(?s)```python\n(.*?)```", cell.source)
    file = tmp_path / "assistant.py"
    file.write_text(program.replace("What is the price of rice 5kg?", question), encoding="utf-8")
    ran = subprocess.run([sys.executable, file], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == status and said in ran.stdout + ran.stderr
