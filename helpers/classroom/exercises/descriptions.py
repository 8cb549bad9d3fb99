"""Exercise 07: asking the same questions again and again, with different tool descriptions."""

import json
from collections.abc import Callable

from helpers.models import Json, Model, ModelError
from helpers.models.formats.shared import arguments_object
from helpers.paths import data_file
from helpers.shops.shopfile import read_shelf
from helpers.tools.gate import repair
from helpers.tools.tool import parameters

RUNS = 3
TOOLS = ("lookup_item", "bill_total")
SYSTEM = "You are the assistant at a grocery shop. Use your tools."
LOOKUP = "Get an item's stock and the price of one pack. Use it when the customer is not buying."
BILL = "Work out what a number of packs cost. Use it when the customer orders or asks that cost."
ITEM = {"type": "string", "description": "The item's name in English, with no quantity"}
QTY = {"type": "integer", "description": "How many packs, not the size of a pack"}


def questions() -> list[Json]:
    """Ten questions, each with the tool and the arguments that it needs."""
    return json.loads(data_file("questions/descriptions.json").read_bytes())["questions"]


def clear_schemas() -> list[Json]:
    """The two tools with clear descriptions. Each call gives a new copy."""
    inputs = [parameters({"item": {**ITEM}}), parameters({"item": {**ITEM}, "qty": {**QTY}})]
    return [
        {"type": "function", "function": {"name": name, "description": text, "parameters": each}}
        for name, text, each in zip(TOOLS, (LOOKUP, BILL), inputs, strict=True)
    ]


def same_item(sent: object, wanted: str) -> bool:
    """True if the shop's search finds just the wanted item, as "Rice" finds "rice 5kg"."""
    found = read_shelf(data_file("kirana.csv")).search(sent) if isinstance(sent, str) else []
    return [item.name for item in found] == [wanted]


def run_version(model_for: Callable[[int], Model], schemas: list[Json]) -> list[Json]:
    """Ask each question three times, and keep the first call of each reply. No tool is run.

    `model_for(seed)` gives the model. `schemas` is the lookup and then the bill, under any names.
    If any request fails there are no runs, since a server's error is not a model's mistake.
    """
    names = [schema["function"]["name"] for schema in schemas]
    if len(set(names)) != len(names) or len(names) != len(TOOLS):
        raise ValueError("Give two schemas with different names: the lookup, then the bill.")
    real_names, runs = dict(zip(names, TOOLS, strict=True)), []
    for number, asked in enumerate(questions(), 1):
        wanted = {"wanted_tool": asked["tool"], "wanted_arguments": asked["arguments"]}
        for run in range(1, RUNS + 1):
            # No two runs of a version share a seed, and every version uses the same seeds.
            sent = first_call(model_for(100 * number + run), asked["question"], schemas)
            if sent is None:
                return []
            sent["tool"] = real_names.get(sent["tool"], sent["tool"] and f"unknown: {sent['tool']}")
            runs.append({"question": asked["question"], "run": run, **wanted, **sent})
        print(".", end="", flush=True)
    print(f" {len(runs)} runs ({runs[-1]['model']}, {runs[-1]['source']})")
    return runs


def first_call(model: Model, question: str, schemas: list[Json]) -> Json | None:
    """The first call of one reply. If no reply comes, say why and give None."""
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    try:
        reply = model(messages, schemas)
    except ModelError as error:
        print(error)
        return None
    sent: Json = {"tool": None, "arguments": {}}
    for call in reply.calls[:1]:
        sent["tool"] = call.name
        # The loop would read "4" as 4, so that is not counted as a mistake.
        sent["arguments"] = repair(arguments_object(call.arguments), parameters({"qty": QTY}), [])
    return sent | {"text": reply.text, "model": reply.model, "source": reply.source}
