"""The checks of exercise 07."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from helpers.classroom.exercises.descriptions import RUNS, clear_schemas, questions
from helpers.classroom.exercises.scoreboard import Scoreboard
from helpers.classroom.exercises.verdicts import (
    Case,
    Function,
    Verdict,
    attempt,
    brief,
    check,
    checklist,
    crash_advice,
)
from helpers.loop.evidence import fields
from helpers.loop.numbers import numbers_in, tidy
from helpers.loop.wording import SENTENCE
from helpers.models import Json

VAGUE = {"lookup_item": "gets data", "bill_total": "does maths"}


def _made_up_schemas(seed: int) -> list[Json]:
    """The kirana's schemas, with other wording and one more argument."""
    rng, schemas = Random(seed), clear_schemas()
    for schema in schemas:
        schema["function"]["description"] = f"Wording {rng.randint(1, 99)}"
        extra = {"type": "string", "description": "Who is asking"}
        schema["function"]["parameters"]["properties"][rng.choice(["buyer", "till"])] = extra
    return schemas


def _blurred(schemas: list[Json]) -> list[Json]:
    for schema in schemas:
        schema["function"]["description"] = VAGUE[schema["function"]["name"]]
        for argument in schema["function"]["parameters"]["properties"].values():
            argument["description"] = "a value"
    return schemas


def _renamed(schemas: list[Json]) -> list[Json]:
    for schema, name in zip(schemas, ("tool_a", "tool_b"), strict=True):
        schema["function"]["name"] = name
    return schemas


def _first_difference(wanted: Any, yours: Any, place: str = "") -> tuple[str, Any, Any] | None:
    if isinstance(wanted, list) and isinstance(yours, list) and len(wanted) == len(yours):
        wanted, yours = dict(enumerate(wanted)), dict(enumerate(yours))
    if not (isinstance(wanted, dict) and isinstance(yours, dict)):
        return None if wanted == yours else (place, wanted, yours)
    inner = (
        _first_difference(wanted.get(key), yours.get(key), f"{place}[{key!r}]")
        for key in {**wanted, **yours}
    )
    return next(filter(None, inner), None)


def _rewriting(function: Function, rewrite: Function, key: str, advice: str) -> Iterator[Case]:
    """Trials for a function that copies the schemas and changes what is under `key`."""
    for schemas in (clear_schemas(), _made_up_schemas(1), _made_up_schemas(2)):
        given, wanted = deepcopy(schemas), rewrite(deepcopy(schemas))
        got = attempt(function, given)
        if not isinstance(got.value, list):
            fix = crash_advice(got) if got.error else "Return the new list of schemas."
            yield Case("two schemas", "a list of two schemas", str(got), fix)
        elif difference := _first_difference(wanted, got.value):
            place, right, yours = difference
            other = f"Change only each {key}. An experiment changes one thing at a time."
            fix = advice if place.endswith(f"[{key!r}]") else other
            yield Case(f"result{place}", brief(right), brief(yours), fix)
        else:
            yours, right = (
                [v for k, v in fields(each) if k == key] for each in (got.value, wanted)
            )
            yield Case(f"each {key} in the result", str(right), str(yours))
        spoilt = given != schemas
        fix = "The original changed too, so there is nothing to compare with. Use copy.deepcopy."
        yours = "changed" if spoilt else "unchanged"
        yield Case("the schemas passed in", "unchanged", yours, fix if spoilt else "")


@check("Task 1, blur")
def check_blur(blur: Function) -> Iterator[Case]:
    advice = "Replace the description of each tool and of every argument, with these exact words."
    yield from _rewriting(blur, _blurred, "description", advice)


@check("Task 5, hide_names")
def check_hide_names(hide_names: Function) -> Iterator[Case]:
    yield from _rewriting(hide_names, _renamed, "name", "Name them tool_a and tool_b, in order.")


def _made_up_runs() -> Iterator[tuple[Json, bool, bool, str]]:
    """Scripted runs: each with whether its tool and its arguments are right, and what it tests."""
    for asked in Random(0).sample(questions(), 6):
        tool, wanted = asked["tool"], asked["arguments"]
        other = next(name for name in VAGUE if name != tool)
        item = wanted["item"]
        trials = [
            (tool, wanted, True, "This call is right."),
            (other, wanted, True, "Score the arguments without looking at the tool."),
            (tool, {**wanted, "item": "poha 500g"}, False, "That is a different item."),
            (tool, {**wanted, "item": item.upper()}, True, "Compare items with same_item."),
            (tool, {**wanted, "item": None}, False, "Compare items with same_item."),
            (tool, {}, False, "An argument may be missing. Use .get(), and count it as wrong."),
            (None, {}, False, "A reply with no call has no right arguments."),
        ]
        if "qty" in wanted:
            trials += [
                (tool, {"item": item, "qty": wanted["qty"] + 1}, False, "Compare qty too."),
                (tool, {"item": item}, False, "A bill with no qty is wrong. Use .get()."),
            ]
        else:
            trials.append((other, {**wanted, "qty": 1}, True, "Ignore arguments not wanted."))
        for sent, arguments, right, advice in trials:
            run = {"question": asked["question"], "run": 1, "wanted_tool": tool, "text": ""}
            run |= {"wanted_arguments": wanted, "tool": sent, "arguments": arguments}
            yield run, sent == tool, right, advice


@check("Task 2, right_tool and right_arguments")
def check_scoring(right_tool: Function, right_arguments: Function) -> Iterator[Case]:
    for run, tool, arguments, advice in _made_up_runs():
        for name, scorer, expected, fix in [
            ("right_tool", right_tool, tool, "Compare only the tool with the wanted tool."),
            ("right_arguments", right_arguments, arguments, advice),
        ]:
            got = attempt(scorer, deepcopy(run))
            if got.error:
                fix = f"{fix} {crash_advice(got)}"
            elif got.value not in (True, False):
                fix = "Return True or False."
            elif got.value == expected:
                fix = ""
            tried = f"{name}: sent {run['tool']} {run['arguments']}, "
            tried += f"wanted {run['wanted_tool']} {run['wanted_arguments']}"
            yield Case(tried, str(expected), str(got), fix)


@check("Task 3, flipped")
def check_flipped(flipped: Function) -> Iterator[Case]:
    rng = Random(0)
    for old, new in product(range(RUNS + 1), repeat=2):
        before, after = (
            {"Any honey?": rng.sample([n < right for n in range(RUNS)], RUNS)}
            for right in (old, new)
        )
        flips = (2 * old > RUNS) != (2 * new > RUNS)
        advice = "Judge a question by most of its runs, and count a flip in either direction."
        yield _flip_case(flipped, before, after, ["Any honey?"] if flips else [], advice)
    before = {"Any rava?": [True] * RUNS, "Any papad?": [True] * RUNS, "Any jam?": [False] * RUNS}
    after = {"Any rava?": [False] * RUNS, "Any papad?": [True] * RUNS, "Any jam?": [True] * RUNS}
    advice = "Return every question that flipped, in either direction."
    yield _flip_case(flipped, before, after, ["Any rava?", "Any jam?"], advice)


def _flip_case(flipped: Function, before: Json, after: Json, flips: list[str], fix: str) -> Case:
    got = attempt(flipped, deepcopy(before), deepcopy(after))
    if not isinstance(got.value, list | tuple | set):
        fix = crash_advice(got) if got.error else "Return a list of questions."
    elif sorted(got.value, key=str) == sorted(flips):
        fix = ""
    return Case(f"before {before}, after {after}", str(flips), str(got), fix)


@check("Task 4, conclusion")
def check_conclusion(conclusion: Function, board: Scoreboard | None) -> Iterator[Case]:
    """It can count sentences and trace numbers. It cannot tell whether the reasoning is sound."""
    got = attempt(conclusion)
    if not isinstance(got.value, str) or board is None:
        advice = (
            "Finish tasks 1 and 2 first." if board is None else "Return your words as a string."
        )
        yield Case("conclusion()", "words about your own table", str(got), advice)
        return
    text = re.sub(r"\b(vs|e\.g|i\.e)\.", "", " ".join(got.value.lower().split()))
    count = sum(len(sentence.split()) >= 3 for sentence in SENTENCE.findall(text))
    advice = "" if count == 2 else "Write one sentence on what you measured, and one on why."
    yield Case("counting sentences", "2", str(count), advice)
    quoted = {number.value for number in numbers_in(tidy(text)) if not number.is_size}
    known = {number.value for number in numbers_in(board.figures())}
    design = {*range(len(questions()) + 1), 95}  # counts of questions or runs, and the interval
    measured, unknown = sorted(quoted & known), sorted(quoted - known - design)
    a_result = set(measured) - {len(questions()), len(questions()) * RUNS, 95}
    advice = (
        "" if len(measured) >= 2 and a_result else "Quote at least two numbers from your tables."
    )
    yield Case("numbers from your tables", "2 or more", _listed(measured), advice)
    advice = "Quote numbers just as your tables give them." if unknown else ""
    yield Case("numbers that are in no table", "none", _listed(unknown), advice)


def _listed(numbers: list[Any]) -> str:
    return ", ".join(map(str, numbers)) or "none"


def am_i_done(
    tasks: list[Verdict], board: Scoreboard | None, conclusion: Function, saved: Path | None
) -> Verdict:
    runs = [board.versions.get(name, []) for name in ("clear", "vague")] if board else [[]]
    concluded = check_conclusion(conclusion, board)
    text = saved.read_text(encoding="utf-8") if saved and saved.exists() else ""
    counts = board.counts().text.splitlines() if board else []
    return checklist(
        [
            ("Tasks 1 to 3 pass", all(tasks), "Go back to the first check that has not passed."),
            (
                "Both versions have 30 scored runs from a real model",
                all(len(each) == len(questions()) * RUNS for each in runs)
                and all(run["source"] != "scripted" for each in runs for run in each),
                "Run the experiment's cell, then the scoreboard's.",
            ),
            ("Two sentences quote your own numbers", bool(concluded), "See the check of task 4."),
            (
                "The note holds your table, the flipped questions and your sentences",
                bool(concluded) and all(part in text for part in [conclusion().strip(), *counts]),
                "Run the cell that saves it.",
            ),
        ]
    )
