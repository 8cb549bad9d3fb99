"""No cell crashes when a model does something unrecorded, or sends what a hosted one refuses."""

import pytest

from helpers.cli.record import all_notebooks, execute
from tests.scripted_server import body_for
from tests.strict_server import strict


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


def looks_then_answers(path, request):
    if request["messages"][-1]["role"] == "tool" or not request.get("tools"):
        return body_for(path, "Here you are.")
    tool = request["tools"][0]["function"]
    fields = tool.get("parameters", {}).get("properties", {})
    arguments = {name: rules.get("enum", ["rice 5kg"])[0] for name, rules in fields.items()}
    return body_for(path, calls=[(tool["name"], arguments)])


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        looks_then_answers,
        never_calls,
        calls_an_unknown_tool,
        calls_the_wrong_tool,
        sends_broken_arguments,
    ],
)
@pytest.mark.parametrize(
    "path", all_notebooks(), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_notebook_runs_to_its_end(path, model, serve, tmp_path):
    no_live_model = str(tmp_path)  # cells that always use the course model must be recorded
    refused = []
    server = serve(strict(model, refused))
    notebook = execute(path, KIRANA_LAB_HOME=no_live_model, **server.settings())
    assert refused == []
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    assert code[-1].execution_count == len(code)
