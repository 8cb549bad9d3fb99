"""Lesson 09: a test is tried on a sound loop, and on loops with one bug each."""

from collections.abc import Callable
from typing import Any

from helpers import Turn, run_turn
from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
from helpers.models import Json, Model, Reply

Bug = Callable[[list[Json]], list[Json]]  # what a loop does to the tool results that it sends


def _swap_ids(results: list[Json]) -> list[Json]:
    pairs = zip(results, reversed(results), strict=True)
    return [result | {"tool_call_id": other["tool_call_id"]} for result, other in pairs]


BUGS: dict[str, tuple[Bug, str]] = {
    "swaps the ids of two results": (_swap_ids, "Check which count is under which id."),
    "sends only the first result": (lambda sent: sent[:1], "Check the second call's result too."),
    "sends only the last result": (lambda sent: sent[-1:], "Check the first call's result too."),
    "sends every result twice": (lambda sent: sent * 2, "Check how many results there are."),
}


def _loop_with(bug: Bug) -> Function:
    def loop(model: Model, *arguments: Any, **options: Any) -> Turn:
        def misled(messages: list[Json], schemas: list[Json]) -> Reply:
            others = [message for message in messages if message["role"] != "tool"]
            results = [message for message in messages if message["role"] == "tool"]
            return model(others + bug(results), schemas)

        return run_turn(misled, *arguments, **options)

    return loop


@check("Your test")
def check_test(test: Function) -> Cases:
    sound = attempt(test, run_turn)
    yours = f"the test {sound}" if sound.error else "the test passes"
    advice = "A test must pass when nothing is wrong. Call it with run_turn to see the line."
    yield case("a sound loop", "the test passes", yours, advice)
    if sound.error:
        return
    for name, (bug, advice) in BUGS.items():
        yours = "the test fails" if attempt(test, _loop_with(bug)).error else "the test passes"
        yield case(f"a loop that {name}", "the test fails", yours, advice)
