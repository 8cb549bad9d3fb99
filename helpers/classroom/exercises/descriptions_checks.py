"""The checks of exercise 07. Each task's check needs only the learner's functions."""

import re
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import Any

from helpers.models import Json
from helpers.tools.words import amounts_in, numbers_in

from .descriptions import RUNS, TOOLS, clear_schemas, questions
from .verdicts import Cases, Function, Outcome, Verdict, attempt, case, check, checklist


def _leaves(value: Any, place: str = "result") -> Json:
    """Every value in nested lists and dictionaries, by its place."""
    if not isinstance(value, list | dict):
        return {place: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {p: v for key, part in parts for p, v in _leaves(part, f"{place}[{key!r}]").items()}


def _rewriting(function: Function, key: str, values: list[str], advice: str) -> Cases:
    """Trials for a function that copies the schemas, and puts `values` in turn under `key`."""
    given = clear_schemas()
    given[1]["function"]["parameters"]["properties"]["buyer"] = {"description": "Who is asking"}
    before, got = _leaves(given), attempt(function, given)
    if not isinstance(got.value, list):
        yield case("two schemas", "a list of two", got, "Return the new list of schemas.", False)
        return
    changed = dict(zip((p for p in before if p.endswith(f"[{key!r}]")), values, strict=True))
    wanted, yours = before | changed, _leaves(got.value)
    other = f"Change only each {key}. An experiment changes one thing at a time."
    for place in {**changed, **wanted, **yours}:
        fix, right = advice if place in changed else other, yours.get(place) == wanted.get(place)
        yield case(place, repr(wanted.get(place)), Outcome(yours.get(place)), fix, right)
    fix = "The original changed too, so there is nothing to compare with. Use copy.deepcopy."
    state = "unchanged" if _leaves(given) == before else "changed"
    yield case("the schemas passed in", "unchanged", state, fix)


@check("Task 1, blur")
def check_blur(blur: Function) -> Cases:
    advice = "Replace the description of each tool and of every argument, with these exact words."
    vague = ["gets data", "a value", "does maths", "a value", "a value", "a value"]
    return _rewriting(blur, "description", vague, advice)


LOOKUP, BILL = TOOLS
WANTED: Json = {LOOKUP: {"item": "tea 250g"}, BILL: {"item": "rice 5kg", "qty": 4}}
SCRIPTED_RUNS: list[tuple[str, str | None, Json, bool, str]] = [  # wanted tool, sent, arguments
    (BILL, BILL, WANTED[BILL], True, "This call is right."),
    (LOOKUP, LOOKUP, WANTED[LOOKUP], True, "This call is right. A lookup wants no qty."),
    (BILL, LOOKUP, WANTED[BILL], True, "Score the arguments without looking at the tool."),
    (LOOKUP, BILL, {"item": "tea 250g", "qty": 1}, True, "Ignore arguments that are not wanted."),
    (LOOKUP, LOOKUP, {"item": "poha 500g"}, False, "That is a different item."),
    (BILL, BILL, {"item": "Rice", "qty": 4}, True, "Compare items with same_item."),
    (BILL, BILL, {"item": "rice 5kg", "qty": 5}, False, "Compare qty too."),
    (BILL, BILL, {"item": "rice 5kg"}, False, "A bill with no qty is wrong. Use .get()."),
    (LOOKUP, None, {}, False, "A reply with no call has no arguments. Use .get()."),
]


@check("Task 2, right_tool and right_arguments")
def check_scoring(right_tool: Function, right_arguments: Function) -> Cases:
    for wanted, sent, arguments, right, advice in SCRIPTED_RUNS:
        run = {"wanted_tool": wanted, "wanted_arguments": WANTED[wanted], "tool": sent}
        for name, scorer, expected, fix in [
            ("right_tool", right_tool, sent == wanted, "Compare the tool with the wanted tool."),
            ("right_arguments", right_arguments, right, advice),
        ]:
            got = attempt(scorer, deepcopy(run | {"arguments": arguments}))
            tried = f"{name}: sent {sent} {arguments}, wanted {wanted} {WANTED[wanted]}"
            yield case(tried, expected, got, fix)


@check("Task 3, flipped")
def check_flipped(flipped: Function) -> Cases:
    advice = "Judge a question by most of its runs, and count a flip in either direction."
    marks = [[False] * 3, [True, False, False], [False, True, True], [True] * 3]
    for old, new in product(marks, repeat=2):
        before, after = {"Jam?": old, "Rava?": marks[3]}, {"Jam?": new, "Rava?": marks[0]}
        flips = ["Jam?", "Rava?"] if (sum(old) > 1) != (sum(new) > 1) else ["Rava?"]
        got = attempt(flipped, deepcopy(before), deepcopy(after))
        right = attempt(sorted, got.value).value == flips
        yield case(f"before {before}, after {after}", flips, got, advice, right)


RESULTS = ("clear", "vague", "change", "low", "high", "runs", "questions", "flipped")
MADE_UP = [(41, 29, -25, -52, 4, 48, 16, 7), (61, 43, -27, -49, -8, 66, 22, 9)]


@check("Task 4, conclusion")
def check_conclusion(conclusion: Function) -> Cases:
    """Other results must give other numbers, so a typed one fails. The reasoning is not judged."""
    for numbers in MADE_UP:
        results = dict(zip(RESULTS, numbers, strict=True))
        got = attempt(conclusion, dict(results))
        text = got.value if isinstance(got.value, str) else ""
        count = len(re.split(r"(?<=[.!?])\s+(?=[A-Z])", text.strip()))
        advice = "Return a string: one sentence on what you measured, and one on why."
        yield case(f"conclusion({results})", "2 sentences", got, advice, count == 2)
        # In words, "one" and "two" are seldom measurements.
        quoted = {*amounts_in(text), *(n for n in numbers_in(text) if n > 2)}
        lacking = [k for k in ("clear", "vague", "low", "high") if abs(results[k]) not in quoted]
        advice = "Quote both counts, and both ends of the interval, from `results`."
        yield case("results left out", [], lacking, advice)
        typed = sorted(map(str, quoted - {0, 95, *map(abs, numbers)}))
        advice = "Do not type a number, even in words. Take it from `results`, with an f-string."
        yield case("numbers that are not in results", [], typed, advice)


@check("Task 5, hide_names")
def check_hide_names(hide_names: Function) -> Cases:
    advice = "Name them tool_a and tool_b, in order."
    return _rewriting(hide_names, "name", ["tool_a", "tool_b"], advice)


def am_i_done(tasks: list[Verdict], runs: dict[str, list[Json]], saved: Path | None) -> Verdict:
    both = [runs.get(version, []) for version in ("clear", "vague")]
    whole = all(len(each) == len(questions()) * RUNS for each in both)
    real = all(run["source"] != "scripted" for each in both for run in each)
    return checklist(
        tasks,
        ("Both versions have all their runs, from a real model", whole and real, "Run them."),
        ("The note is saved", saved and saved.exists(), "Run the cell that saves it."),
    )
