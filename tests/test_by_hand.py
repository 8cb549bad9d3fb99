"""`helpers.by_hand` is the code that lessons 01 to 03 show, and it agrees with the real shop."""

import ast
import inspect

import nbformat
import pytest

from helpers import by_hand
from helpers.paths import SHIPPED
from helpers.shops import kirana
from helpers.tools import Counter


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


@pytest.mark.parametrize("lesson", ["01", "02", "03"])
def test_the_module_holds_what_the_lesson_shows(lesson):
    (path,) = (SHIPPED / "notebooks").glob(f"{lesson}_*.ipynb")
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    section = inspect.getsource(by_hand).split(f"# From lesson {lesson}")[1].split("# From")[0]
    kept = set(statements(section))
    assert kept
    assert kept - set(statements("\n".join(cells))) == set()


@pytest.mark.parametrize("item", by_hand.shop)
def test_lookups_and_totals_match_the_finished_shop(item):
    counter = Counter(kirana.tools(), use_gate=False)
    assert by_hand.lookup_item(item) == counter.serve_one("lookup_item", {"item": item}).result
    bill = counter.serve_one("bill_total", {"item": item, "qty": 3}).result
    assert by_hand.bill_total(item, 3)["total_rupees"] == bill["total_rupees"]
