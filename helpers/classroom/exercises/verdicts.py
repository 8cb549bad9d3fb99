"""How every check works: `attempt` the learner's code, yield a `case`, and get a verdict."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from helpers.classroom.page import View, card, table, words
from helpers.tools import Rejected

Function = Callable[..., Any]  # one that a learner wrote
Row = dict[str, str]
Cases = Iterable[Row]
STUB = (
    "Replace `raise NotImplementedError` with your code, here and in any function that this one "
    "calls. Run that cell, then this one."
)
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 160


@dataclass(frozen=True, repr=False)
class Verdict(View):
    """The result of a check. It is true if the check passed."""

    passed: bool

    def __bool__(self) -> bool:
        return self.passed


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


def attempt(function: Function, *arguments: Any) -> Outcome:
    """Call a learner's function. Only an unfilled stub, or an interrupt, gets past here."""
    try:
        return Outcome(function(*arguments))
    except NotImplementedError:
        raise
    except (Exception, SystemExit) as error:
        return Outcome(error=error)


def crash_advice(outcome: Outcome) -> str:
    if outcome.error is None or outcome.refused:
        return ""
    if isinstance(outcome.error, NameError):
        return "A name is not defined. Check its spelling, and import any module that you use."
    return "Your function crashed. Call it on this input in a new cell to see the line that failed."


def case(tried: str, expected: object, yours: Any, advice: str, right: bool | None = None) -> Row:
    """One trial. It is right if `yours`, a value or an outcome, is as expected, or `right` says so.

    Only a wrong one has advice.
    """
    got = yours if isinstance(yours, Outcome) else Outcome(yours)
    row = {"Tried": tried, "Expected": str(expected), "Yours": str(yours)}
    if right is None:
        right = got == Outcome(expected)
    return row if right else row | {"Try next": f"{advice} {crash_advice(got)}".strip()}


def check[**Arguments](
    title: str,
) -> Callable[[Callable[Arguments, Cases]], Callable[Arguments, Verdict]]:
    """Turn a function that yields cases into one that gives a verdict on them."""

    def decorate(cases: Callable[Arguments, Cases]) -> Callable[Arguments, Verdict]:
        @wraps(cases)
        def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> Verdict:
            try:
                return _judge(title, list(cases(*arguments, **named)))
            except NotImplementedError:
                return verdict("amber", title, "not done yet", STUB)

        return run

    return decorate


def _judge(title: str, cases: list[Row]) -> Verdict:
    wrong = [row for row in cases if "Try next" in row]
    score = f"{len(cases) - len(wrong)} of {len(cases)} trials right"
    if not wrong:
        return verdict("green", title, f"passed, {score}", cases[:2])
    first_of_each_kind: dict[str, Row] = {}
    for row in wrong:
        first_of_each_kind.setdefault(row["Try next"], row)
    return verdict("red", title, f"not right yet, {score}", [*first_of_each_kind.values()][:3])


def checklist(tasks: Iterable[Verdict], *others: tuple[str, object, str]) -> Verdict:
    """The last check of an exercise. A goal is (what, whether it is met, what to do if not)."""
    goals = [("The core tasks pass", all(tasks), "Go back to the first that does not."), *others]
    rows = [{"Goal": goal, "Met?": "yes" if met else f"no. {fix}"} for goal, met, fix in goals]
    done = all(met for _, met, _ in goals)
    state = "yes, every goal is met" if done else "not done yet"
    return verdict("green" if done else "amber", "Am I done?", state, rows)


def verdict(tint: str, title: str, state: str, said: str | list[Row]) -> Verdict:
    body = View(words(said), said) if isinstance(said, str) else table(said)
    page = card(tint, title, state, body.html)
    return Verdict(page, f"{title} · {state}\n{body.text}", tint == "green")


def ready(*verdicts: Verdict) -> bool:
    """True if every check passed. If not, say which task this step is waiting for."""
    for each in verdicts:
        if not each:
            print(f"Not done yet: this step needs {each.text.partition(' · ')[0]}.")
            return False
    return True
