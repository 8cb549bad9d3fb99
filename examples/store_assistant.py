"""The store assistant as one whole program, on the `openai` package.

    python examples/store_assistant.py "Does Central have headphones?"

Set LLM_BASE_URL and LLM_MODEL first, and LLM_API_KEY if the server wants a key (see README.md).
The model only chooses tool calls. Each sentence that is printed was built by code, from the data.
"""

import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai

DATA = Path(__file__).resolve().parents[1] / "data" / "store.json"
MAX_STEPS = 5
SYSTEM = (
    "You are the assistant of an electronics chain. Look up stock and orders with the tools. "
    "Never guess a count, an order id or a date. If a store is named, check that store first. "
    "If it has none, then find the stores that do. Answer in one short sentence."
)
OFFER = "I can tell you which stores have a product, or where an order is if you give me its id."
UNFINISHED = "I could not finish. Please ask again about anything that is missing."

Json = dict[str, Any]


class Failure(Exception):
    """The program cannot go on. The message says what to do."""


class Rejected(Exception):
    """The gate stopped a call. The message tells the model what to change."""


def load_data() -> Json:
    try:
        data: Json = json.loads(DATA.read_bytes())
        stores = {store for counts in data["stock"].values() for store in counts}
        counts = [each[store] for each in data["stock"].values() for store in stores]
        if not counts or not all(type(count) is int and count >= 0 for count in counts):
            raise ValueError("each product needs a whole number from 0 up for each store")
        if not all(isinstance(order["status"], str) for order in data["orders"].values()):
            raise ValueError("each order's status must be text")
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Failure(f"{DATA} is missing or damaged: {error!r}") from None
    return data


# The tools. Each returns one true sentence, which both the model and the customer read.


def check_inventory(data: Json, sku: str, storeId: str) -> str:
    count = data["stock"][sku][storeId]
    return f"{sku} at {storeId}: {f'{count} in stock' if count else 'out of stock'}."


def find_stores_with_stock(data: Json, sku: str) -> str:
    counts = [f"{count} at {store}" for store, count in data["stock"][sku].items() if count]
    if not counts:
        return f"{sku}: out of stock at every store."
    return f"{sku}: {', '.join(counts)}, and none at any other store."


def get_order_status(data: Json, orderId: str) -> str:
    if (order := data["orders"].get(orderId)) is None:
        return f"There is no order {orderId}. Please check the id."
    labels = {"storeId": " at ", "shelf": ", shelf ", "estimatedReady": ", estimated ready "}
    details = "".join(f"{label}{order[key]}" for key, label in labels.items() if key in order)
    return f"Order {orderId} is {order['status'].replace('_', ' ').lower()}{details}."


class Tool(NamedTuple):
    run: Callable[..., str]
    description: str
    properties: Json


def tools_for(data: Json) -> dict[str, Tool]:
    sku = {"type": "string", "enum": list(data["stock"])}
    store = {"type": "string", "enum": list(next(iter(data["stock"].values())))}
    order = {"type": "string", "description": "The customer's order id: ORD- and six digits"}
    tools = [
        Tool(
            check_inventory,
            "How many of a product one named store has.",
            {"sku": sku, "storeId": store},
        ),
        Tool(
            find_stores_with_stock,
            "Which stores have a product. Use it when no store is named, or that one has none.",
            {"sku": sku},
        ),
        Tool(get_order_status, "Where an order is, and when it will be ready.", {"orderId": order}),
    ]
    return {tool.run.__name__: tool for tool in tools}


def definition(name: str, tool: Tool) -> Json:
    schema = {
        "type": "object",
        "properties": tool.properties,
        "required": list(tool.properties),
        "additionalProperties": False,
    }
    function = {"name": name, "description": tool.description, "parameters": schema}
    return {"type": "function", "function": function}


# The gate. No call runs until its name, its arguments and their source have been checked.


def gate(function: Json, tools: dict[str, Tool], question: str) -> tuple[Tool, Json]:
    try:
        arguments = json.loads(function["arguments"])
    except KeyError, TypeError, ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        function["arguments"] = "{}"  # some servers refuse a history that holds broken JSON
        raise Rejected("The arguments must be one JSON object.")
    if (tool := tools.get(str(function.get("name")))) is None:
        raise Rejected(f"There is no such tool. The tools are {', '.join(tools)}.")
    if arguments.keys() != tool.properties.keys():
        raise Rejected(f"The arguments must be exactly: {', '.join(tool.properties)}.")
    for name, rules in tool.properties.items():
        if "enum" in rules and arguments[name] not in rules["enum"]:
            raise Rejected(f"{name} must be one of: {', '.join(rules['enum'])}.")
    ids_given = re.findall(r"\bORD-[0-9]{6}\b", question.upper())
    if "orderId" in arguments and arguments["orderId"] not in ids_given:
        raise Rejected(f"orderId must be an id that the customer gave. They gave: {ids_given}.")
    return tool, arguments


# The agent loop.


def ask(client: openai.OpenAI, **request: Any) -> tuple[Json, bool]:
    """The model's message, as it came, and whether it was cut off."""
    try:
        choice = client.chat.completions.create(**request).choices[0]
        message = choice.message.to_dict(exclude_none=True, warnings=False)
        cut_off = choice.finish_reason in ("length", "content_filter")
        calls = choice.message.tool_calls or []
        if not all(call.id and call.function.to_dict(warnings=False) for call in calls):
            raise ValueError("a tool call with no id or no function")
    except openai.APIStatusError as error:  # the package has retried, if that could help
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        check = {401: "LLM_API_KEY", 403: "LLM_API_KEY", 404: "LLM_BASE_URL and LLM_MODEL"}
        advice = f"\nCheck {check[error.status_code]}." if error.status_code in check else ""
        raise Failure(f"The server sent status {error.status_code}: {said}{advice}") from None
    except openai.APITimeoutError:
        raise Failure("The server did not answer in time. Ask again.") from None
    except openai.APIConnectionError:
        raise Failure("The server cannot be reached. Is it running? Check LLM_BASE_URL.") from None
    except AttributeError, LookupError, TypeError, ValueError:
        raise Failure("That server's reply is not Chat Completions. Check LLM_BASE_URL.") from None
    return message, cut_off


def answer(client: openai.OpenAI, model: str, question: str, options: Json) -> list[str]:
    """The lines for the customer. `options` are further fields for each request."""
    data = load_data()
    tools = tools_for(data)
    definitions = [definition(name, tool) for name, tool in tools.items()]
    messages: list[Json] = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": question},
    ]
    facts: list[str] = []
    rejected = False  # whether the gate stopped one of the latest calls
    for _ in range(MAX_STEPS):
        message, cut_off = ask(
            client, model=model, messages=messages, tools=definitions, extra_body=options
        )
        if cut_off:
            break
        if not message.get("tool_calls"):  # the model has finished. Its own words are not shown
            return [*facts, UNFINISHED] if facts and rejected else facts or [OFFER]
        messages.append(message)
        rejected = False
        for call in message["tool_calls"]:
            try:
                tool, arguments = gate(call["function"], tools, question)
                result = tool.run(data, **arguments)
                if result not in facts:
                    facts.append(result)
            except Rejected as reason:
                result, rejected = f"Error: {reason}", True
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return [*facts, UNFINISHED]


def client_for(base_url: str, key: str) -> openai.OpenAI:
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        del os.environ[name]  # or the package would send these, whichever server this is
    local = urlsplit(base_url).hostname in ("127.0.0.1", "localhost", "::1")
    http = openai.DefaultHttpxClient(trust_env=not local)  # a proxy cannot reach this computer
    return openai.OpenAI(base_url=base_url, api_key=key or "none", timeout=120, http_client=http)


def main(arguments: list[str]) -> int:
    question = " ".join(arguments).strip()
    base_url, model, key = (
        os.environ.get(name, "").strip() for name in ("LLM_BASE_URL", "LLM_MODEL", "LLM_API_KEY")
    )
    if not question or question in ("-h", "--help"):
        return complain(str(__doc__).strip(), 2)
    if not model or not re.fullmatch(r"https?://([\w.-]+|\[::1\])(:[0-9]+)?(/[!-~]*)?", base_url):
        return complain("Set LLM_MODEL, and LLM_BASE_URL to an address like https://host/v1.", 2)
    if not (key.isascii() and key.isprintable()):
        return complain("LLM_API_KEY holds a line break or an unusual character.", 2)
    try:
        options = {**json.loads(os.environ.get("LLM_OPTIONS") or "{}")}
    except ValueError, TypeError:
        return complain('LLM_OPTIONS must be a JSON object, such as {"temperature": 0}.', 2)
    try:
        lines = answer(client_for(base_url, key), model, question, options)
    except Failure as error:
        return complain(str(error).replace(key, "(hidden)") if key else str(error), 1)
    print("\n".join(lines))
    return 1 if lines[-1] in (OFFER, UNFINISHED) else 0


def complain(text: str, status: int) -> int:
    """A server's words may hold control characters, which a terminal would obey."""
    print("".join(c if c.isprintable() or c == "\n" else " " for c in text), file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
