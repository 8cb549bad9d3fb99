"""The checks of exercise 06. Each task's check needs only the learner's function."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

from helpers.models import Json
from helpers.tools.words import amounts_in

from . import shop as ours
from .assistant import Chat, agrees, as_tools
from .scripts import calling, tool_call
from .verdicts import Cases, Function, Row, Verdict, attempt, case, check, checklist

LOOKUPS = [
    ("rava 2kg", "Return item, price_rupees and packs_left, from the `shop` that was passed in."),
    ("saffron 1g", 'For an item that is not there, return {"error": "some words"}.'),
    (" Rava 2KG ", "Ignore capitals and spaces at the two ends. Return the shop's own spelling."),
    ("honey 250g", "A sold-out item is still found. Return it, with 0 packs left."),
    ("organic coffee 100g", "Match the whole name."),
    ("roasted rava 2kg", "A similar name is another product. Match the whole name."),
    ("organic", "Part of a name is not a match. Match the whole name."),
]
ROUND = "Round the total once, at the end, to two decimal places."
BILLS = [
    ("chilli, red 500g", 4, "Return item, qty and total_rupees: price times qty, plus GST."),
    ("coffee 100g", 2, "This item's GST is 18%. Use each item's own rate."),
    ("papad 100g", 3, "This item's GST is 0%. Use each item's own rate."),
    ("rava 2kg", 7, ROUND),
    ("Coffee 100g ", 1, "Find the item as lookup_item does."),
    ("coffee 100g", 9, "A customer may buy the last pack."),
    ("coffee 100g", 10, "Return an error for more than is on the shelf."),
    ("saffron 1g", 1, "Return an error for an item that is not there."),
]


def _only_unrounded(yours: Json, wanted: Json) -> bool:
    return 0 < abs(yours["total_rupees"] - wanted["total_rupees"]) < 0.01


def _results(yours: Function, reference: Function, trials: list[Any]) -> Cases:
    for *arguments, advice in trials:
        shop = ours.made_up_shop()
        wanted, got = reference(shop, *arguments), attempt(yours, shop, *arguments)
        right = agrees(got.value, wanted)
        if attempt(_only_unrounded, got.value, wanted).value:
            advice = ROUND
        if attempt(json.dumps, got.value).error:
            right, advice = False, "A result is sent as JSON. Use plain numbers, such as floats."
        if shop != ours.made_up_shop():
            right, advice = False, "This tool only reads. It must not change `shop`."
        tried = f"{reference.__name__}(made_up_shop(), {', '.join(map(repr, arguments))})"
        yield case(tried, "an error" if "error" in wanted else wanted, got, advice, right)


@check("Task 1, lookup_item")
def check_lookup(lookup_item: Function) -> Cases:
    return _results(lookup_item, ours.lookup_item, LOOKUPS)


@check("Task 2, bill_total")
def check_bill(bill_total: Function) -> Cases:
    return _results(bill_total, ours.bill_total, BILLS)


ARGUMENTS = {"lookup_item": ["item"], "bill_total": ["item", "qty"]}
FITS = {True: "fits", False: "does not fit", None: "not a valid schema"}
RANGE = 'Give qty a "minimum" of 1 and a "maximum" of 100.'
SCHEMA_TRIALS: list[tuple[str, Json, bool, str]] = [
    ("lookup_item", {"item": "honey 250g"}, True, "Let item be any string."),
    ("lookup_item", {}, False, 'List every argument under "required".'),
    ("lookup_item", {"item": 5}, False, 'Give item the type "string".'),
    ("bill_total", {"item": ["rava"], "qty": 1}, False, 'Give item the type "string".'),
    ("bill_total", {"item": "rava"}, False, 'List every argument under "required".'),
    ("bill_total", {"qty": 4}, False, 'List every argument under "required".'),
    ("bill_total", {"item": "rava", "qty": 2.5}, False, 'Give qty the type "integer".'),
    *(("bill_total", {"item": "rava", "qty": n}, 0 < n < 101, RANGE) for n in (0, 1, 100, 101)),
]


@check("Task 3, my_tools")
def check_schemas(my_tools: Function) -> Cases:
    got = attempt(my_tools)
    read = attempt(as_tools, {}, got.value, [dict, dict]).value or []
    if sorted(t.name for t in read) != sorted(ARGUMENTS):
        advice = (
            "Return a list of two tool definitions with these names, and every key of the example."
        )
        yield case("my_tools()", "lookup_item and bill_total", got, advice, right=False)
        return
    tools = {tool.name: tool for tool in read}
    for name, tool in tools.items():
        listed = attempt(lambda p: sorted(p["properties"]), tool.parameters)
        advice = "List just these. The model writes every argument, so `shop` cannot be one."
        yield case(f"the arguments of {name}", ARGUMENTS[name], listed, advice)
        closed = attempt(lambda p: p.get("additionalProperties"), tool.parameters)
        advice = 'Set "additionalProperties" to False.'
        yield case(f"other arguments to {name}", False, closed, advice, closed.value is False)
        texts = attempt(_descriptions, tool)
        right = all(isinstance(text, str) and text.strip() for text in texts.value or [None])
        advice = 'Give every tool and every argument a "description".'
        yield case(f"the descriptions in {name}", "some words each", texts, advice, right)
    for name, arguments, fits, advice in SCHEMA_TRIALS:
        valid = attempt(lambda t, a: t.validator.is_valid(a), tools[name], arguments).value
        if valid is None:
            advice = 'This is not JSON Schema. Its types are "object", "string" and "integer".'
        yield case(f"{name} {arguments}", FITS[fits], FITS[valid], advice)


def _descriptions(tool: Any) -> list[Any]:
    arguments = tool.parameters["properties"].values()
    return [tool.description, *(argument.get("description") for argument in arguments)]


def _calling(*ids: str, text: str | None = None) -> Json:
    return calling(*(tool_call(id, "lookup_item", '{"item": "rava 2kg"}') for id in ids), text=text)


DONE: Json = {"role": "assistant", "content": "Done."}
SCRIPTS: list[tuple[str, list[Json], str]] = [
    ("an answer", [DONE], "Append the model's message. If it has no calls, return its content."),
    ("a call", [_calling("a"), DONE], "Append the reply, then the result as JSON under its id."),
    ("two calls at once", [_calling("a", "b"), DONE], "Give every call a result, then ask again."),
    ("two steps", [_calling("a"), _calling("b"), DONE], "Keep asking until there are no calls."),
    ("words and a call", [_calling("a", text="Wait."), DONE], "Go by tool_calls, not by content."),
    ("an empty list of calls", [{**DONE, "tool_calls": []}], "An empty list means no calls."),
    ("calls for ever", [*map(_calling, "abcd")], "Ask max_steps times at most, then return None."),
]


@check("Task 4, run_loop")
def check_loop(run_loop: Function) -> Cases:
    for what, script, advice in SCRIPTS:
        yield _loop_case(run_loop, f"a scripted model sends {what}", script, advice)


def _loop_case(run_loop: Function, tried: str, script: list[Json], advice: str) -> Row:
    tools, messages = [{"type": "function"}], [{"role": "user", "content": "Any rava?"}]
    wanted, requests, asked, ran = deepcopy(messages), [], [], []
    for reply in script:
        requests.append((_outline(wanted), tools))
        results = ((c["id"], json.dumps({"for": c["id"]})) for c in reply.get("tool_calls", []))
        wanted += [reply, *({"role": "tool", "tool_call_id": i, "content": r} for i, r in results)]

    def ask(messages: list[Json], tools: list[Json]) -> Json:
        asked.append((_outline(messages), tools))
        if len(asked) > len(script):
            raise SystemExit("the loop asked once too often")  # `except Exception` cannot hide it
        return deepcopy(script[len(asked) - 1])

    def run(call: Json) -> Json:
        ran.append(call["id"])
        return {"for": call["id"]}

    got = attempt(run_loop, ask, messages, tools, run, 4)
    expected = f"{_outline(wanted)}; returns {script[-1]['content']!r}"
    yours = f"{attempt(_outline, messages).value}; {'' if got.error else 'returns '}{got}"
    if isinstance(got.error, Exception):
        advice = (
            "Read the error. Unlike in lesson 02, `ask` takes no `llm`, and you build the tool "
            'message yourself. A reply may have no "tool_calls", so use .get.'
        )
    if yours == expected:
        advice = "Send all the messages and tools each time. Run each call once."
    right = yours == expected and asked == requests and len(ran) == len(set(ran))
    return case(tried, expected, yours, advice, right)


def _outline(messages: list[Json]) -> str:
    def one(message: Json) -> str:
        if message["role"] != "tool":
            ids = [call["id"] for call in message.get("tool_calls") or []]
            return f"{message['role']} calls {' and '.join(ids)}" if ids else message["role"]
        result = attempt(json.loads, message.get("content")).value or "(not JSON text)"
        return f"tool {message.get('tool_call_id', '(no tool_call_id)')} {result}"

    return ", ".join(map(one, messages))


@check("Task 5, basket_total")
def check_basket(basket_total: Function) -> Cases:
    results: Any
    for results, total, advice in [
        ([{"total_rupees": 50.4}, {"total_rupees": 69.3}], 119.7, "Add every bill, and round."),
        ([{"price_rupees": 48}, {"total_rupees": 21}], 21, "Skip results that are not bills."),
        ([{"total_rupees": 21}, {"error": "Only 6."}], None, "With an error, give no total."),
        ([], None, "With no bills, give no total."),
    ]:
        told = [{"role": "tool", "content": json.dumps(result)} for result in results]
        got = attempt(basket_total, [_calling("a"), *told, DONE])
        yield case(f"the results {results}", total, got, advice)


def am_i_done(tasks: list[Verdict], chats: list[Chat], saved: Path | None) -> Verdict:
    answered = {chat.question: chat for chat in chats if chat.answer}
    loose = [question for question, chat in answered.items() if _invents(chat)]
    missed = [question for question, chat in answered.items() if _missed(chat)]
    called = {call["name"] for chat in chats for call in chat.calls}
    text = saved.read_text(encoding="utf-8") if saved and saved.exists() else ""
    kept = [line in text for chat in chats for line in chat.transcript().text.splitlines()]
    ask = "Run the cell that asks the questions."
    fix = f"Read the answer to {loose[0]!r}, then change SYSTEM." if loose else ask
    honest = "A lookup missed, and the answer invented no price (read its words yourself)"
    return checklist(
        tasks,
        ("Eight questions got an answer", len(answered) >= 8, ask),
        ("Each tool was called", called >= set(ARGUMENTS), "Ask for a price and for a total."),
        ("Every number is in a tool result or in the question", answered and not loose, fix),
        (honest, missed and not {*missed} & {*loose}, "Ask for an item that is not in the file."),
        ("The transcript is saved", kept and all(kept), "Run the cell that saves it."),
    )


def _invents(chat: Chat) -> bool:
    sources = " ".join([chat.question, *chat.results])
    return not {*amounts_in(chat.answer or "")} <= {*amounts_in(sources)}


def _missed(chat: Chat) -> bool:
    looked = any(call["name"] == "lookup_item" for call in chat.calls)
    return looked and all("error" in json.loads(result) for result in chat.results)
