"""The plain code that lessons 01 to 03 write, kept here so that the next lesson can import it.

It validates nothing, on purpose: the later lessons show what goes wrong. For real work, use
`run_turn`. A test keeps this file the same as the code in the notebooks.
"""

import csv
import json
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

import requests

from helpers.classroom import read_json
from helpers.models import Json
from helpers.models.client import Connection
from helpers.paths import data_file

# From lesson 01

lookup_tool: Json = {
    "type": "function",
    "function": {
        "name": "lookup_item",
        "description": "Get the price and stock of one item.",
        "parameters": {
            "type": "object",
            "properties": {"item": {"type": "string", "description": "Name and pack size"}},
            "required": ["item"],
            "additionalProperties": False,
        },
    },
}

SYSTEM = "You work at a grocery shop. Use the tools for facts. Answer in one short sentence."


def new_chat(question: str, system: str = SYSTEM) -> list[Json]:
    return [{"role": "system", "content": system}, {"role": "user", "content": question}]


def ask(llm: Connection, messages: list[Json], tools: list[Json]) -> Json:
    body = {"model": llm.model, "messages": messages, "tools": tools, **llm.options}
    response = requests.post(llm.url, headers=llm.headers, json=body, timeout=llm.timeout)
    return read_json(llm, response)["choices"][0]["message"]


# From lesson 02

with open(data_file("kirana.csv"), encoding="utf-8-sig") as file:
    shop = {row["item"]: row for row in csv.DictReader(file)}


def lookup_item(item: str) -> Json:
    row = shop[item]
    return {"item": item, "price_rupees": float(row["price"]), "packs_left": int(row["qty"])}


def tool_message(call: Json, result: Json) -> Json:
    return {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}


def run_loop(
    llm: Connection,
    messages: list[Json],
    tools: list[Json],
    run: Callable[[Json], Json],
    max_steps: int = 5,
) -> str | None:
    for _ in range(max_steps):
        message = ask(llm, messages, tools)
        messages.append(message)
        if not message.get("tool_calls"):
            return message["content"]
        for call in message["tool_calls"]:
            messages.append(tool_message(call, run(call)))
    return None


# From lesson 03


def bill_total(item: str, qty: int) -> Json:
    total = Decimal(shop[item]["price"]) * qty * Decimal("1.05")
    total = total.quantize(Decimal("0.01"), ROUND_HALF_UP)
    return {"item": item, "qty": qty, "total_rupees": float(total)}


bill_tool: Json = {
    "type": "function",
    "function": {
        "name": "bill_total",
        "description": "Get the total cost of a quantity of one item, with tax.",
        "parameters": {
            "type": "object",
            "properties": {
                "item": {"type": "string", "description": "Name and pack size"},
                "qty": {"type": "integer", "minimum": 1, "maximum": 100},
            },
            "required": ["item", "qty"],
            "additionalProperties": False,
        },
    },
}

FUNCTIONS: dict[str, Callable[..., Json]] = {"lookup_item": lookup_item, "bill_total": bill_total}


def run_call(call: Json, functions: dict[str, Callable[..., Json]] = FUNCTIONS) -> Json:
    try:
        function = functions[call["function"]["name"]]
        return function(**json.loads(call["function"]["arguments"]))
    except Exception as error:
        return {"error": type(error).__name__}
