"""The plain code that lessons 01 to 03 write, kept here so that the next lesson can import it.

It checks nothing, on purpose: the later lessons show what goes wrong. For real work, use
`run_turn`. A test keeps this file the same as the cells in the notebooks.
"""

import csv
import json
from collections.abc import Callable
from decimal import Decimal

import requests

from helpers.models import Json
from helpers.models.client import Connection
from helpers.paths import data_file
from helpers.shops.money import rounded

Functions = dict[str, Callable[..., Json]]

# From lesson 01

with open(data_file("kirana.csv"), encoding="utf-8-sig") as file:
    shop = {row["item"]: row for row in csv.DictReader(file)}

logbook: list[str] = []


def lookup_item(item: str) -> Json:
    logbook.append("ran lookup_item")
    price, left = float(shop[item]["price"]), int(shop[item]["qty"])
    if left == 0:
        return {"item": item, "price_rupees": price, "status": "sold out"}
    return {"item": item, "price_rupees": price, "status": "in stock", "packs_left": left}


item_schema = {"type": "string", "description": "Item name, like 'besan 500g' or 'jam'"}

lookup_tool = {
    "type": "function",
    "function": {
        "name": "lookup_item",
        "description": "Check whether an item is in stock, and its price.",
        "parameters": {
            "type": "object",
            "properties": {"item": item_schema},
            "required": ["item"],
        },
    },
}


def ask(llm: Connection, messages: list[Json], tools: list[Json]) -> Json:
    logbook.append("posted to the model")
    body = {"model": llm.model, "messages": messages, "tools": tools, "temperature": 0}
    response = requests.post(llm.url, headers=llm.headers, json=body, timeout=llm.timeout)
    return llm.read(response)["choices"][0]["message"]


# From lesson 02


def run_call(call: Json, functions: Functions) -> Json:
    try:
        function = functions[call["function"]["name"]]
        arguments = json.loads(call["function"]["arguments"])
        return function(**arguments)
    except Exception as error:
        return {"error": type(error).__name__}


def result_message(call: Json, result: Json) -> Json:
    return {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}


def run_loop(
    llm: Connection,
    question: str,
    tools: list[Json],
    functions: Functions,
    run: Callable[[Json, Functions], Json] = run_call,
    max_posts: int = 4,
) -> list[Json]:
    messages = [{"role": "user", "content": question}]
    for _ in range(max_posts):
        message = ask(llm, messages, tools)
        messages.append(message)
        if not message.get("tool_calls"):
            return messages
        for call in message["tool_calls"]:
            messages.append(result_message(call, run(call, functions)))
    print(f"Stopped with no answer: max_posts is {max_posts}.")
    return messages


# From lesson 03


def bill_total(item: str, qty: int) -> Json:
    logbook.append("ran bill_total")
    total = rounded(Decimal(shop[item]["price"]) * qty * Decimal("1.05"))
    return {"item": item, "qty": qty, "total_rupees": float(total)}


qty_schema = {"type": "integer", "description": "How many packs", "minimum": 1, "maximum": 100}

bill_tool = {
    "type": "function",
    "function": {
        "name": "bill_total",
        "description": "Total cost of several packs, with 5% GST. Use it whenever the customer "
        "says how many, as in 'What do 3 of them cost?'",
        "parameters": {
            "type": "object",
            "properties": {"item": item_schema, "qty": qty_schema},
            "required": ["item", "qty"],
        },
    },
}
