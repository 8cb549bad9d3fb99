"""A grocery shop's assistant in one file. The model chooses the tool calls, and code speaks.

    python kirana_assistant.py "What do 4 rice 5kg cost?"

Set LLM_BASE_URL and LLM_MODEL, and LLM_API_KEY if the server needs a key. LLM_OPTIONS may
hold more request fields, as JSON. README.md, beside this file, shows how to use the course model.
"""

import argparse
import csv
import json
import os
import re
import sys
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

import requests

Json = dict[str, Any]
MAX_STEPS = 6
SYSTEM = "You work at a grocery shop. Use the tools for facts. Answer in one short sentence."
ITEM = {"type": "string", "description": "Name and pack size"}
QTY = {"type": "integer", "minimum": 1, "maximum": 100}


def schema(name: str, description: str, **fields: Json) -> Json:
    rules = {"properties": fields, "required": list(fields), "additionalProperties": False}
    return {"name": name, "description": description, "parameters": {"type": "object", **rules}}


LOOKUP = schema("lookup_item", "Get the price and stock of one item.", item=ITEM)
BILL = schema("bill_total", "Get the cost of a quantity of one item.", item=ITEM, qty=QTY)
TOOLS = {tool["name"]: tool for tool in (LOOKUP, BILL)}


def load_shop(path: Path) -> dict[str, Json]:
    shop: dict[str, Json] = {}
    with open(path, encoding="utf-8-sig", newline="") as file:
        header, *rows = [row for row in csv.reader(file) if row] or [[]]
    if ",".join(header) not in ("item,price,qty", "item,price,qty,gst"):
        raise ValueError("its columns must be item,price,qty or item,price,qty,gst")
    for row in rows:
        name, price, qty, gst = [*row, "5", "", ""][:4]  # with no gst column, the tax is 5%
        plain = re.fullmatch(r"\d+(\.\d\d?)?,\d+,\d+(\.\d+)?", f"{price},{qty},{gst}")
        if len(row) != len(header) or not plain or not name.isprintable() or name in shop:
            raise ValueError(f"the row {row} needs a name of its own, then plain numbers")
        shop[name] = {"price": Decimal(price), "left": int(qty), "gst": Decimal(gst)}
    return shop


def words(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?|[^\d\s.,()_-]+", text.casefold()))


def search(shop: dict[str, Json], item: str) -> list[str]:
    """The item with this very name, or else each item whose name has all of these words."""
    found = [name for name in shop if words(item) and words(item) <= words(name)]
    return [name for name in found if words(name) == words(item)] or found


def lookup_item(shop: dict[str, Json], item: str) -> Json:
    found = search(shop, item)
    facts = [f"{n}: {shop[n]['price']:.2f} rupees, {shop[n]['left']} in stock." for n in found[:5]]
    more = [f"{len(found) - 5} more items match {item!r}."] if len(found) > 5 else []
    return {"fact": "\n".join(facts + more) or f"I searched for {item!r} and found nothing."}


def bill_total(shop: dict[str, Json], item: str, qty: int) -> Json:
    found = search(shop, item)
    if len(found) != 1 or qty > shop[found[0]]["left"]:  # the gate's last check: the real data
        return {"fact": f"I cannot bill {qty} x {item!r}.\n{lookup_item(shop, item)['fact']}"}
    row = shop[found[0]]
    cost = (row["price"] * qty * (1 + row["gst"] / 100)).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return {"fact": f"{qty} x {found[0]}: {cost} rupees with GST.", "rupees": str(cost)}


def run_call(shop: dict[str, Json], call: Json) -> Json:
    """The gate. A call runs only if its name and its arguments are right."""
    name = call["function"]["name"]
    if name not in TOOLS:
        return {"error": f"There is no such tool. The tools are: {', '.join(TOOLS)}."}
    try:
        arguments = json.loads(call["function"]["arguments"])
    except ValueError, TypeError:
        return {"error": "The arguments are not valid JSON."}
    fields = TOOLS[name]["parameters"]["properties"]
    if type(arguments) is not dict or set(arguments) != set(fields):
        return {"error": f"The arguments must be exactly: {', '.join(fields)}."}
    if type(arguments["item"]) is not str or len(arguments["item"]) > 80:
        return {"error": "item must be a string of 80 characters at most."}
    if "qty" in fields and (type(arguments["qty"]) is not int or not 1 <= arguments["qty"] <= 100):
        return {"error": "qty must be a whole number from 1 to 100."}
    return (bill_total if name == "bill_total" else lookup_item)(shop, **arguments)


def ask(messages: list[Json]) -> Json:
    """One request to the model. If it fails, the program ends with the reason."""
    url = os.environ["LLM_BASE_URL"].rstrip("/") + "/chat/completions"
    key = os.environ.get("LLM_API_KEY", "").strip()
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    tools = [{"type": "function", "function": tool} for tool in TOOLS.values()]
    body = {"model": os.environ["LLM_MODEL"], "messages": messages, "tools": tools}
    try:
        body |= json.loads(os.environ.get("LLM_OPTIONS") or "{}")
        response = requests.post(url, headers=headers, json=body, timeout=180)
    except (OSError, ValueError, TypeError) as error:  # its own text may hold the key
        sys.exit(f"No reply ({type(error).__name__}). Check the server, and the LLM_ settings.")
    try:
        return dict(response.json()["choices"][0]["message"])
    except ValueError, LookupError, TypeError:
        said = "".join(filter(str.isprintable, response.content.decode(errors="replace")))
        said = said.replace(key, "(your key)") if key else said
        sys.exit(f"The server gave no answer. Status {response.status_code}: {said[:600]}")


def answer(shop: dict[str, Json], question: str) -> tuple[list[Json], bool]:
    """The agent loop. Returns the results, and whether the model finished."""
    messages: list[Json] = [{"role": "system", "content": SYSTEM}]
    messages.append({"role": "user", "content": question})
    results: dict[str, Json] = {}  # by fact, so a repeated call is never counted twice
    refused = False
    for _ in range(MAX_STEPS):
        messages.append(message := ask(messages))
        if not message.get("tool_calls"):  # the model's own words are never shown
            return list(results.values()), bool(results) and not refused
        refused = False
        for call in message["tool_calls"]:
            result = run_call(shop, call)
            content = json.dumps(result, ensure_ascii=False)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
            if "error" in result:
                refused = True
            else:
                results[result["fact"]] = result
    return list(results.values()), False


def main() -> None:
    parser = argparse.ArgumentParser(description="Ask about prices, stock and bills.")
    parser.add_argument("question")
    default = Path(__file__).resolve().parent.parent / "data" / "kirana.csv"
    parser.add_argument("--shop", type=Path, default=default, help="default: data/kirana.csv")
    options = parser.parse_args()
    if not (os.environ.get("LLM_BASE_URL") and os.environ.get("LLM_MODEL")):
        parser.error("set LLM_BASE_URL and LLM_MODEL first. examples/README.md shows how")
    try:
        shop = load_shop(options.shop)
    except (OSError, ValueError, csv.Error) as error:
        parser.error(f"cannot use {options.shop}: {error}")
    results, finished = answer(shop, options.question)
    if facts := "\n".join(result["fact"] for result in results):
        print(facts)
    if len(bills := [Decimal(result["rupees"]) for result in results if "rupees" in result]) > 1:
        print(f"Total of these {len(bills)} bills: {sum(bills)} rupees.")
    if not finished:
        sys.exit("I could not finish that. I can give an item's price and stock, or a bill.")
    # Each fact repeats what it answers, so a number left over may be an item that got no call.
    if Counter(re.findall(r"\d+", options.question)) - Counter(re.findall(r"\d+", facts)):
        print("That may not cover all of your question. If not, ask for one item at a time.")


if __name__ == "__main__":
    main()
