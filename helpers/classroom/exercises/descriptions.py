"""Exercise 07: asking the same questions again and again, with different tool descriptions."""

import json
import os
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from itertools import product
from typing import Any

from helpers.models import Json
from helpers.models.client import Connection
from helpers.models.course import pin
from helpers.models.wire import arguments_object
from helpers.paths import data_file, work_file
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
    for (number, asked), run in _with_progress(plan, runs_so_far=runs):
        # No two requests of a version share a seed, and every version uses the same thirty.
        reply = _ask(model_for(100 * number + run), asked["question"], schemas)
        wanted = {"wanted_tool": asked["tool"], "wanted_arguments": asked["arguments"]}
        tool = real_names.get(reply["tool"], reply["tool"] and f"unknown: {reply['tool']}")
        # The loop would read "4" as 4, so that is not counted as a mistake.
        sent = {"tool": tool, "arguments": repair(reply["arguments"], WHOLE_QTY, [])}
        runs.append({"question": asked["question"], "run": run, **wanted, **reply, **sent})
    return runs


def _with_progress(plan: list[Any], runs_so_far: list[Json]) -> Iterator[Any]:
    """The plan, with a progress bar from the first live reply on. Recordings need none."""
    for done, step in enumerate(plan):
        if runs_so_far and runs_so_far[-1]["source"] == "live":
            from tqdm import tqdm

            note = "Live (safe to interrupt: run the cell again to carry on)"
            yield from tqdm(plan[done:], note, total=len(plan), initial=done, unit="reply")
            return
        yield step


def _ask(llm: Connection, question: str, schemas: list[Json]) -> Json:
    """A live reply is saved as it comes, so an interrupt or a restart loses one reply at most."""
    messages = [{"role": "user", "content": question}]
    server = "" if llm.model == pin.NAME else llm.base_url
    request = json.dumps([pin.IDENTITY, server, llm.request(messages, schemas)], sort_keys=True)
    file = work_file("07_live_replies") / f"{sha256(request.encode()).hexdigest()[:24]}.json"
    keeping = os.environ.get("LLM_MODE") not in ("recorded", "record")
    if keeping and file.exists():
        return json.loads(file.read_bytes())
    reply = llm(messages, schemas)
    call = reply.calls[0] if reply.calls and not reply.cut_off else None
    kept = {
        "tool": call.name if call else None,
        "arguments": arguments_object(call.arguments) if call else {},
        "text": reply.text,
        "model": reply.model,
        "source": reply.source,
    }
    if keeping and reply.source == "live":
        file.parent.mkdir(exist_ok=True)
        file.with_suffix(".saving").write_bytes(json.dumps(kept).encode())
        file.with_suffix(".saving").replace(file)
    return kept
