"""Lesson 05: the two guardrails as we wrote them, and the trials of a learner's own."""

import json
from contextlib import suppress

from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
from helpers.models import Json
from helpers.tools.words import amounts_in


def _meaning(call: Json) -> object:
    with suppress(ValueError):
        return call["function"]["name"], json.loads(call["function"]["arguments"])
    return call["function"]


def our_is_repeat(call: Json, earlier: list[Json]) -> bool:
    return _meaning(call) in map(_meaning, earlier)


def our_unsupported(answer: str, messages: list[Json]) -> list[float]:
    results = " ".join(m["content"] for m in messages if m["role"] == "tool")
    return sorted(map(float, set(amounts_in(answer)) - set(amounts_in(results))))


TEA, SALT = 'bill {"item": "tea", "qty": 2}', 'bill {"item": "salt", "qty": 2}'
REPEATS = [  # the earlier calls and then the new one, the right answer, and a hint
    ([TEA, TEA], True, "Each call has a new id. Compare only the name and the arguments."),
    ([TEA, SALT], False, "Other arguments make it another call."),
    ([TEA], False, "With no earlier call, nothing is a repeat."),
    ([TEA, SALT, TEA], True, "Look at every earlier call, not only the last."),
    ([TEA, TEA.replace("bill", "order")], False, "Another tool makes it another call."),
    ([TEA, 'bill {"qty":2,"item":"tea"}'], True, "Compare parsed arguments, not their text."),
    ([TEA, TEA[:-1]], False, "Broken JSON must not crash it. Use parsed()."),
]
CHAT = [
    {"role": "user", "content": "Is tea 99 rupees?"},
    {"role": "assistant", "content": None},
    {"role": "tool", "content": '{"price": 130.0}'},
    {"role": "tool", "content": '{"total": 1596.0}'},
]
ANSWERS = [
    ("Tea is 130, and the total is 1,596.", [], "Use every tool message. Join sets with |."),
    ("That is 1720, or 135 each.", [135, 1720], "Return a sorted list of what no result holds."),
    ("Yes, tea is 99 rupees.", [99], 'Only messages with the role "tool" count.'),
    ("Tea is 13 rupees.", [13], "Compare numbers, not text: 13 is not 130."),
]


@check("The repeat guard")
def try_repeat(yours: Function) -> Cases:
    for texts, expected, hint in REPEATS:
        sent = [dict(zip(("name", "arguments"), t.split(" ", 1), strict=True)) for t in texts]
        *earlier, call = ({"id": f"call_{n}", "function": each} for n, each in enumerate(sent))
        got = attempt(yours, call, earlier)
        yield case("\nthen ".join(texts), expected, got, hint, right=got.value is expected)


@check("The number check")
def try_numbers(yours: Function) -> Cases:
    for answer, expected, hint in ANSWERS:
        got = attempt(yours, answer, [*CHAT, {"role": "assistant", "content": answer}])
        tried = f"{answer}\nThe results hold 130.0 and 1596.0. The customer said 99."
        yield case(tried, [*map(float, expected)], got, hint)
