"""Tools are ordinary Python."""

import asyncio
import itertools
import signal
import threading
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum

import pandas as pd
import pydantic
import pytest

from helpers import Limits, Scripted, Tool, ToolCall, run_turn
from helpers.tools import Counter

NUMBER = {"type": "object", "properties": {"n": {"type": "integer"}}}
USER = ContextVar("user")
Size = Enum("Size", {"BIG": "big"})


@dataclass
class Row:
    day: date
    size: Size
    price: Decimal


class Person(pydantic.BaseModel):
    born: date


def served(function, **options):
    tool = Tool("get", "Gets.", NUMBER, function, **options)
    return Counter([tool], lambda _: "yes").serve_one("get", {})


@pytest.mark.parametrize(
    ("value", "sent"),
    [
        (
            Row(date(2026, 1, 2), Size.BIG, Decimal("1.50")),
            {"day": "2026-01-02", "size": "big", "price": 1.5},
        ),
        (Person(born=date(2000, 1, 2)), {"born": "2000-01-02"}),
        ((n for n in range(3)), [0, 1, 2]),
        (pd.DataFrame({"n": range(200)}), [{"n": n} for n in range(200)]),
        (pd.DataFrame({"n": [None]}, index=["tea"]), [{"index": "tea", "n": None}]),
        (pd.Series([4], name="n"), [{"n": 4}]),
        (pd.Series([4]).sum(), 4),
    ],
)
def test_the_model_gets_all_of_the_data(value, sent):
    assert served(lambda: value).result == sent


@pytest.mark.parametrize("value", [object(), b"bytes", itertools.count(), (1 / n for n in (1, 0))])
def test_what_cannot_be_sent_whole_fails(value):
    assert served(lambda: value).outcome == "failed"


def test_a_write_whose_result_is_unusable_still_gets_its_receipt():
    call = served(object, writes=True)
    assert (call.outcome, call.fact) == ("ran", "Done: get {}")


def test_a_write_that_is_a_generator_and_breaks_gets_no_receipt():
    def save():
        raise OSError
        yield

    assert served(save, writes=True).outcome == "failed"


@pytest.mark.parametrize("writes", [False, True])
def test_plain_and_async_tools_see_the_callers_context(writes):
    async def whoami():
        await asyncio.sleep(0)
        return USER.get()

    async def as_in_jupyter():
        USER.set("Asha")
        return [served(tool, writes=writes).result for tool in (whoami, lambda: USER.get())]

    assert asyncio.run(as_in_jupyter()) == ["Asha", "Asha"]


def test_reads_run_at_once_and_keep_their_order():
    both = threading.Barrier(2, timeout=4)
    tool = Tool("meet", "Meets.", NUMBER, lambda n: (both.wait(), n)[1])
    calls = [ToolCall("meet", {"n": n}) for n in (2, 1)]
    turn = run_turn(Scripted(calls, "Met."), [tool], "Meet")
    assert [call.result for call in turn.calls] == [2, 1]


def test_a_slow_write_is_never_abandoned():
    tool = Tool("save", "Saves.", NUMBER, lambda n: threading.Event().wait(0.05) or n, writes=True)
    counter = Counter([tool], lambda _: "yes", Limits(tool_seconds=0.001))
    assert counter.serve_one("save", {"n": 3}).result == 3


def test_ctrl_c_waits_for_a_write_to_end():
    halves = []

    def save():
        halves.append(1)
        signal.raise_signal(signal.SIGINT)
        halves.append(2)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        served(save, writes=True)
    signal.signal(signal.SIGINT, usual)
    assert halves == [1, 2]
