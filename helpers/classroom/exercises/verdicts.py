"""Trying a learner's function on many inputs, and saying what to do next."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec

from helpers.classroom.page import View, card, table, words
from helpers.tools import Rejected

Function = Callable[..., Any]  # one that a learner wrote
Arguments = ParamSpec("Arguments")
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 160


@dataclass(frozen=True, repr=False)
class Verdict(View):
    """The result of a check. It is true if the check passed."""

    passed: bool

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class Case:
    """One trial. `advice` is what to try next, and is empty if the result was right."""

    tried: str
    expected: str
    yours: str
    advice: str = ""


@dataclass(frozen=True)
class Outcome:
    """What a learner's function returned, or else what it raised."""

    value: Any = None
    error: BaseException | None = None

    @property
    def refused(self) -> bool:
        """Raising ValueError is a way to say no. A KeyError or a TypeError is an accident."""
        return isinstance(self.error, ValueError | Rejected)

    @property
    def allows(self) -> bool:
        """From a gate, None, True or an empty reason lets the call pass."""
        return self.error is None and (self.value is None or self.value is True or self.value == "")

    @property
    def gives_reason(self) -> bool:
        """A gate refuses by returning its reason, or by raising it."""
        reason = str(self.error) if self.refused else self.value
        return isinstance(reason, str) and bool(reason.strip())

    def __str__(self) -> str:
        if self.error is not None:
            return f"raised {type(self.error).__name__}: {str(self.error)[:160]}"
        return brief(self.value)


def brief(value: object) -> str:
    return _BRIEF.repr(value)


def attempt(function: Callable[..., Any], *arguments: Any) -> Outcome:
    """Call a learner's function. Only an unfilled stub, or an interrupt, gets past here."""
    try:
        return Outcome(function(*arguments))
    except NotImplementedError:
        raise
    except (Exception, SystemExit) as error:
        return Outcome(error=error)


def crash_advice(outcome: Outcome) -> str:
    if isinstance(outcome.error, NameError):
        return "A name is not defined. Check its spelling, and import any module that you use."
    return "Your function crashed. Call it on this input in a new cell to see the line that failed."


def judged(tried: str, expected: object, got: Outcome, right: bool, advice: str) -> Case:
    """A case that has its advice only if the result is not right."""
    if got.error and not got.refused:
        advice = f"{advice} {crash_advice(got)}"
    return Case(tried, str(expected), str(got), "" if right else advice)


def check(
    title: str,
) -> Callable[[Callable[Arguments, Iterable[Case]]], Callable[Arguments, Verdict]]:
    """Turn a function that yields cases into one that gives a verdict on them."""

    def decorate(cases: Callable[Arguments, Iterable[Case]]) -> Callable[Arguments, Verdict]:
        @wraps(cases)
        def verdict(*arguments: Arguments.args, **named: Arguments.kwargs) -> Verdict:
            try:
                return _judge(title, list(cases(*arguments, **named)))
            except NotImplementedError:
                advice = (
                    "Replace `raise NotImplementedError` with your code, here and in any function "
                    "that this one calls. Run that cell, then this one."
                )
                return _verdict("amber", title, "not done yet", advice, [])

        return verdict

    return decorate


def _judge(title: str, cases: list[Case]) -> Verdict:
    wrong = [case for case in cases if case.advice]
    if not wrong:
        state = f"passed, {len(cases)} of {len(cases)} trials right"
        return _verdict("green", title, state, "", _rows(cases[:2]))
    first_of_each_kind = {case.advice: case for case in reversed(wrong)}
    advice = list(dict.fromkeys(case.advice for case in wrong))[:3]
    state = f"not right yet, {len(cases) - len(wrong)} of {len(cases)} trials right"
    return _verdict("red", title, state, "", _rows(first_of_each_kind[each] for each in advice))


def _rows(cases: Iterable[Case]) -> list[dict[str, str]]:
    return [
        {"Tried": case.tried, "Expected": case.expected, "Yours": case.yours}
        | ({"Try next": case.advice} if case.advice else {})
        for case in cases
    ]


def checklist(tasks: Iterable[Verdict], *others: tuple[str, object, str]) -> Verdict:
    """The last check of an exercise. A goal is (what, whether it is met, what to do if not)."""
    goals = [("The core tasks pass", all(tasks), "Go back to the first that does not."), *others]
    rows = [{"Goal": goal, "Met?": "yes" if met else f"no. {fix}"} for goal, met, fix in goals]
    done = all(met for _, met, _ in goals)
    state = "yes, every goal is met" if done else "not done yet"
    return _verdict("green" if done else "amber", "Am I done?", state, "", rows)


def _verdict(tint: str, title: str, state: str, said: str, rows: list[dict[str, str]]) -> Verdict:
    body = table(rows) if rows else View(words(said), said)
    page = card(tint, title, state, body.html)
    return Verdict(page, f"{title} · {state}\n{body.text}", tint == "green")


def ready(*verdicts: Verdict) -> bool:
    """True if every check passed. If not, say which task this step is waiting for."""
    for verdict in verdicts:
        if not verdict:
            print(f"Not done yet: this step needs {verdict.text.partition(' · ')[0]}.")
            return False
    return True
