"""Exercise 07: asking the same questions again and again, with different tool descriptions."""

import json
from collections.abc import Callable
from functools import cache
from itertools import product

from helpers.models import Connection, Json, Model
from helpers.models.wire import arguments_object
from helpers.paths import data_file, work_file
from helpers.scoring.remembering import Remembering
from helpers.shops import kirana
from helpers.shops.shopfile import Shelf, read_shelf
from helpers.tools.gate import repair

RUNS = 3
TOOLS = ("lookup_item", "bill_total")
WHOLE_QTY = {"properties": {"qty": {"type": "integer"}}, "required": ["qty"]}


def questions() -> list[Json]:
    """Ten questions, each with the tool and the arguments that it needs."""
    return json.loads(data_file("questions/descriptions.json").read_bytes())["questions"]


def clear_schemas() -> list[Json]:
    """A copy of the finished kirana's schemas, in which nothing is shared."""
    return json.loads(json.dumps([tool.schema for tool in kirana.tools()]))


@cache
def _shelf() -> Shelf:
    return read_shelf(data_file("kirana.csv"))


def same_item(sent: object, wanted: str) -> bool:
    """True if the shop would take both for the same item, as with "Rice" and "rice 5kg"."""
    found = _shelf().find(sent) if isinstance(sent, str) else None
    return found is not None and found == _shelf().find(wanted)


def run_version(model_for: Callable[[int], Connection], schemas: list[Json]) -> list[Json]:
    """Ask each question three times, and keep the first call of each reply. No tool is run.

    `model_for(seed)` gives the model. `schemas` is the lookup and then the bill, under any names.
    """
    names = [schema["function"]["name"] for schema in schemas]
    if len(set(names)) != len(names) or len(names) != len(TOOLS):
        raise ValueError("Give two schemas with different names: the lookup, then the bill.")
    real_names = dict(zip(names, TOOLS, strict=True))
    plan = list(product(enumerate(questions(), 1), range(1, RUNS + 1)))
    runs: list[Json] = []
    model = Remembering(model_for(0), work_file("07_live_replies"))
    for (number, asked), run in model.with_progress(plan):
        # No two requests of a version share a seed, and every version uses the same thirty.
        model.llm = model_for(100 * number + run)
        reply = _ask(model, asked["question"], schemas)
        wanted = {"wanted_tool": asked["tool"], "wanted_arguments": asked["arguments"]}
        tool = real_names.get(reply["tool"], reply["tool"] and f"unknown: {reply['tool']}")
        # The loop would read "4" as 4, so that is not counted as a mistake.
        sent = {"tool": tool, "arguments": repair(reply["arguments"], WHOLE_QTY, [])}
        runs.append({"question": asked["question"], "run": run, **wanted, **reply, **sent})
    return runs


def _ask(model: Model, question: str, schemas: list[Json]) -> Json:
    reply = model([{"role": "user", "content": question}], schemas)
    call = reply.calls[0] if reply.calls and not reply.cut_off else None
    return {
        "tool": call.name if call else None,
        "arguments": arguments_object(call.arguments) if call else {},
        "text": reply.text,
        "model": reply.model,
        "source": reply.source,
    }
