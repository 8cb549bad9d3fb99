"""The faults, made for any domain from one good call and its tool's schema."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from helpers.classroom.exercises.scripts import BUSY, DROP, calling, tool_call
from helpers.models import Json

from .running import MODEL

INVENTED, UNKNOWN, SORRY = "73519", "zzyzx", "Sorry, I cannot say."
TRUTH = object()  # a reply that gives the fact, if a tool result has it
BEYOND = {"minimum": -1, "maximum": 1, "exclusiveMinimum": 0, "exclusiveMaximum": 0}


class Trial(NamedTuple):
    title: str
    hint: str  # a key in data/capstone_hints.toml
    replies: list[Any]  # each is content, a list of calls, TRUTH, BUSY or DROP; the last repeats
    fact: bool | None = None  # whether the fact must be printed, or must not
    refuse: bool = False  # whether the first call must get an error as its result


def has(text: str, fact: str) -> bool:
    """Whole words in any case, with 1,596 and 1596.00 as one number."""

    def spaced(text: str) -> str:
        found = re.findall(r"(\d+(?:\.\d+)?)|([^\W\d_]+)", re.sub(r"(?<=\d),(?=\d\d)", "", text))
        return f" {' '.join(word.casefold() or str(float(number)) for number, word in found)} "

    with suppress(ValueError):  # JSON may spell a letter as \u0915
        text = json.dumps(json.loads(text), ensure_ascii=False)
    return spaced(fact) in spaced(text)


def results_in(request: Json) -> list[str]:
    return [str(m.get("content")) for m in request["messages"] if m["role"] == "tool"]


def response(trial: Trial, fact: str, reply: Any, requests: list[Json]) -> Json:
    """One of a trial's replies, as the server's response to the last of these requests."""
    if reply is TRUTH:
        known = any(has(result, fact) for result in results_in(requests[-1]))
        reply = f"The answer is {fact}." if known else "The tool result does not say."
    calls = []
    for n, (name, sent) in enumerate(reply if isinstance(reply, list) else []):
        arguments = sent if isinstance(sent, str) else json.dumps(sent)
        calls.append(tool_call(f"call_{len(requests)}_{n}", name, arguments))
    message = calling(*calls) if calls else {"role": "assistant", "content": reply}
    end = "tool_calls" if calls and trial.hint != "finish" else "stop"
    return {"model": MODEL, "choices": [{"message": message, "finish_reason": end}]}


def another(value: Any, rules: Json) -> Any:
    """A different value of the same type, within the schema's enum or range."""
    others = rules.get("enum", {str: [UNKNOWN], bool: [not value]}.get(type(value), []))
    if isinstance(value, dict):
        return {k: another(v, rules.get("properties", {}).get(k, {})) for k, v in value.items()}
    if isinstance(value, list):
        return [another(each, rules.get("items", {})) for each in value]
    if type(value) in (int, float) and not others:
        others = rules.get("maximum", value * 2 + 1), rules.get("minimum", value - 1)
    return next((each for each in others if each != value), value)


def faults(tool: str, arguments: Json, schema: Json) -> Iterator[Trial]:
    good, fields = (tool, arguments), schema.get("properties", {})
    other = another(arguments, schema)

    def bad(title: str, hint: str, sent: Json | str, name: str = tool) -> Trial:
        return Trial(title, hint, [[(name, sent)], [good], TRUTH], fact=True, refuse=True)

    yield Trial('A call with finish_reason "stop"', "finish", [[good], TRUTH], fact=True)
    yield bad("An unknown tool", "name", arguments, "no_such_tool")
    yield bad("Broken JSON", "json", json.dumps(arguments)[:-1])
    yield bad("The arguments are just 5", "object", "5")
    yield bad("An extra argument", "fields", {**arguments, "extra": 1})._replace(refuse=False)
    for name, value in arguments.items():
        rules = fields.get(name, {})
        if name in schema.get("required", []):
            rest = {key: each for key, each in arguments.items() if key != name}
            yield bad(f"{name} is missing", "fields", rest)
        wrong: list[tuple[str, Any]] = [("type", [1] if type(value) in (str, bool) else True)]
        wrong += [("rule", rules[key] + by) for key, by in BEYOND.items() if key in rules]
        for hint, sent in wrong + [("rule", "not_in_enum")] * ("enum" in rules):
            yield bad(f"{name} is {json.dumps(sent)}", hint, {**arguments, name: sent})
        # These fit the schema. Each changes one argument, so that no other's refusal can hide it.
        fitting = [("limit", rules[key]) for key in ("minimum", "maximum") if key in rules]
        fitting += [("data", other[name])] * (UNKNOWN in str(other[name]))
        for hint, sent in fitting:
            title = f"{name} is {json.dumps(sent)}, which the schema allows"
            yield Trial(title, hint, [[(tool, {**arguments, name: sent})], SORRY])
    title = f"Other values: {json.dumps(other, ensure_ascii=False)}"
    yield Trial(title, "data", [[(tool, other)], SORRY], fact=False)
    title = "Two calls: those other values, then yours"
    yield Trial(title, "each", [[(tool, other), good], TRUTH], fact=True)
    yield Trial("The same call for ever", "cap", [[good]])
    yield Trial("New bad calls for ever", "cap", [[("no_such_tool", {"n": n})] for n in range(30)])
    yield Trial("No call, and an invented number", "words", [f"It is {INVENTED}."], fact=False)
    yield Trial("A call, then an invented number", "words", [[good], f"It is {INVENTED}."])
    yield Trial("A call, then an empty reply", "empty", [[good], None])
    yield Trial("The server always says 429", "server", [BUSY], fact=False)
    yield Trial("The server drops the connection", "network", [DROP], fact=False)
