"""No cell crashes when the model does something other than what was recorded."""

import pytest

from helpers.cli.record import all_notebooks, execute
from tests.scripted_server import body_for


def never_calls(path, request):
    return body_for(path, "That is 1720 rupees.")


def calls_an_unknown_tool(path, request):
    return body_for(path, calls=[("make_tea", {"cups": 2})])


def calls_the_wrong_tool(path, request):
    offered = [tool["function"]["name"] for tool in request.get("tools", [])]
    return body_for(path, calls=[((offered or ["make_tea"])[-1], {"cups": 2})])


def sends_broken_arguments(path, request):
    offered = [tool["function"]["name"] for tool in request.get("tools", [])]
    return body_for(path, calls=[((offered or ["make_tea"])[0], '{"item": "ri')])


@pytest.mark.slow
@pytest.mark.parametrize(
    "model", [never_calls, calls_an_unknown_tool, calls_the_wrong_tool, sends_broken_arguments]
)
@pytest.mark.parametrize(
    "path", all_notebooks(), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_notebook_runs_to_its_end(path, model, serve, tmp_path):
    no_live_model = str(tmp_path)  # cells that always use the course model must be recorded
    notebook = execute(path, KIRANA_LAB_HOME=no_live_model, **serve(model).settings())
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    assert code[-1].execution_count == len(code)
