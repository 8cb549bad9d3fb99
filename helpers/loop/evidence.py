"""What a conversation has established, against which an answer is judged."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from helpers.loop.numbers import Number, numbers_in, tidy
from helpers.loop.turn import Turn
from helpers.tools import Call, Tool

NOT_MONEY = re.compile(r"qty|quantity|count\b|stock|left|available|percent|kg|weight|\bid\b")
DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)(?!\d)")
CODE = re.compile(r"\b(?!rs|inr|usd|x\d)(?:[a-z]{1,5}\d+|[a-z]{2,5}-\d{3,})\b")  # B4, ORD-482913


@dataclass
class Evidence:
    questions: list[str]  # oldest first
    calls: list[Call]  # from the whole conversation
    recent: list[Call]  # from this turn
    tools: Sequence[Tool] = ()
    system: str = ""

    @classmethod
    def of(
        cls, turn: Turn, history: Sequence[Turn] = (), tools: Sequence[Tool] = (), system: str = ""
    ) -> "Evidence":
        turns = [*history, turn]
        calls = [call for each in turns for call in each.calls]
        return cls([tidy(each.question) for each in turns], calls, turn.calls, tools, system)

    @cached_property
    def ran(self) -> list[Call]:
        return [call for call in self.calls if call.outcome == "ran"]

    @cached_property
    def refused(self) -> list[Call]:
        """Refusals that state a fact, such as "we do not sell that"."""
        return [call for call in self.calls if call.outcome == "rejected" and call.fact]

    @cached_property
    def results(self) -> str:
        return tidy("\n".join(call.content for call in self.ran))

    @cached_property
    def instructions(self) -> str:
        return tidy("\n".join([self.system, *(tool.description for tool in self.tools)]))

    @cached_property
    def asked(self) -> list[Number]:
        """The numbers in the person's own words."""
        return [number for question in self.questions for number in numbers_in(question)]

    @cached_property
    def amounts(self) -> set[Decimal]:
        """Numbers that could be money: not counts, parts of names, or echoes of an argument."""
        found: set[Decimal] = set()
        for call in self.ran:
            sent = list(fields(call.arguments))
            for key, value in fields(call.result):
                if not NOT_MONEY.search(tidy(key).replace("discount", "")) and (
                    (key, value) not in sent or call.writes
                ):
                    found |= {
                        n.value for n in _numbers(value) if not n.counts_something or n.is_money
                    }
        return found

    @cached_property
    def figures(self) -> set[Decimal]:
        """Every number in a result. An error that echoes an argument is no evidence for it."""
        found = {n.value for call in self.ran for n in _numbers_of(call.result)}
        lengths = []  # an answer may count what one result lists, or what they all do
        for call in self.ran:
            values = call.result.values() if isinstance(call.result, dict) else [call.result]
            lengths += [Decimal(len(value)) for value in values if isinstance(value, list)]
        found |= {*lengths, sum(lengths, Decimal(0))} if lengths else set()
        for call in self.calls:
            if call.outcome == "rejected":
                echoed = {n.value for n in _numbers_of(call.arguments) if not n.is_size}
                found |= {n.value for n in _numbers_of(call.result)} - echoed
        return found

    @cached_property
    def percents(self) -> set[Decimal]:
        written = numbers_in(f"{self.results}\n{self.instructions}")
        named = [
            v for c in self.ran for key, v in fields(c.result) if re.search("percent|rate", key)
        ]
        return {n.value for n in written if n.is_percent} | {n.value for n in _numbers_of(named)}


def fields(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value inside some JSON, with the nearest key above it."""
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from fields(inner, inner_key)
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, key)
    else:
        yield key, value


def _numbers(value: Any) -> list[Number]:
    return numbers_in(CODE.sub(" ", DATE.sub(" ", tidy(str(value)))))


def _numbers_of(value: Any) -> list[Number]:
    return [number for _, plain in fields(value) for number in _numbers(plain)]
