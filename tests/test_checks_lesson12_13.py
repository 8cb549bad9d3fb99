"""The checks of lessons 12 and 13 pass the folded solutions, and fail near misses."""

import json
import logging
import re

import nbformat
import pytest

from helpers.classroom.checks.lesson12 import check_assemble, check_is_whole
from helpers.classroom.checks.lesson13 import check_stock_server
from helpers.paths import SHIPPED

CHECKS = {
    "assemble": check_assemble,
    "is_whole": check_is_whole,
    "stock_server": check_stock_server,
}
CELLS = [c.source for p in SHIPPED.glob("notebooks/1[23]_*") for c in nbformat.read(p, 4).cells]


@pytest.fixture(autouse=True)
def _keep_logging(monkeypatch):
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)  # MCPServer calls it


def verdict(name, old="", new=""):
    solution = next(cell for cell in CELLS if "Solution<" in cell and f"def {name}(" in cell)
    code, names = re.search(r"(?s)```python\n(.*?)```", solution)[1], {"json": json, "lines": []}
    assert old in code
    exec(next(cell for cell in CELLS if "def choices_in" in cell), names)
    exec(code.replace(old, new), names)
    return CHECKS[name](names[name])


@pytest.mark.parametrize("name", CHECKS)
def test_the_solution_passes(name):
    assert verdict(name)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("assemble", '"id": fragment["id"], ', ""),
        ("assemble", 'fragment["index"]', "0"),
        ("assemble", "+=", "="),
        ("assemble", '.get("arguments") or ""', '["arguments"]'),
        ("assemble", "index not in calls", '"id" in fragment'),
        ("is_whole", "END in lines and ", ""),
        ("is_whole", '("stop" in reasons or "tool_calls" in reasons)', '"length" not in reasons'),
        ("is_whole", '"stop" in reasons or ', ""),
        ("stock_server", "annotations=ToolAnnotations(read_only_hint=True)", ""),
        ("stock_server", "tool()", "tool(annotations=ToolAnnotations(read_only_hint=True))"),
        ("stock_server", "@server.tool()", ""),
        ("stock_server", ", strict=True", ""),
        ("stock_server", "ge=1, ", ""),
        ("stock_server", "le=10, ", ""),
        ("stock_server", "qty > stock", "qty >= stock"),
        ("stock_server", "qty > stock.get(item, 0)", "False"),
        ("stock_server", "stock[item] -= qty", "pass"),
        ("stock_server", "if item in stock", "if True"),
        ("stock_server", '"""Get how many packs of an item are left."""', ""),
        ("stock_server", "return server", "return None"),
    ],
)
def test_a_near_miss_fails(name, old, new):
    assert "not right yet" in verdict(name, old, new).text
