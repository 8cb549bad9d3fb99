"""Exercise 06: the learner's three functions, as tools.

The functions return plain values. The finished kirana puts those values into words, so a right
answer sends the model the very request that was recorded, however it was written.
"""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from helpers.classroom.exercises import assistant_checks as checks
from helpers.classroom.exercises.files import save_note, verbatim
from helpers.classroom.exercises.verdicts import Function, ready
from helpers.classroom.page import View, table
from helpers.classroom.transcript import transcript
from helpers.loop import Turn
from helpers.models import Json
from helpers.shops import kirana
from helpers.shops.money import rounded
from helpers.shops.shopfile import Item
from helpers.tools import Tool


class LearnersKirana(kirana.Kirana):
    """A kirana whose prices, counts and totals come from the learner's functions."""

    def __init__(self, path: Path, load: Function, lookup: Function, bill: Function) -> None:
        super().__init__(path)
        self._shop, self._lookup, self._bill = load(path), lookup, bill

    def find(self, item: str) -> Item:
        listed = self.file.shelf().find(item)  # reads "rice" as "rice 5kg", if there is one size
        name = listed.name if listed else item
        row = self._lookup(self._shop, name)
        if row is None:
            super().find(item)  # raises the refusal, in the shop's words
            raise LookupError(f"your lookup_item did not find {name!r}, which is in the file")
        return Item(name, Decimal(str(row["price"])), int(row["qty"]))

    def bill_total(self, item: str, qty: int) -> Json:
        self.check_bill(item, qty)
        bill = super().bill_total(item, qty)
        total = rounded(Decimal(str(self._bill(self._shop, bill["item"], qty))))
        return {**bill, "gst_rupees": total - bill["before_gst_rupees"], "total_rupees": total}


def as_tools(
    path: Path, load: Function, lookup: Function, bill: Function, schemas: Function | None = None
) -> list[Tool]:
    """The two tools, or none if a task is unfinished. `schemas` swaps in the learner's wording."""
    verdicts = [checks.check_load(load), checks.check_lookup(lookup), checks.check_bill(bill)]
    if not ready(*verdicts, *([checks.check_schemas(schemas)] if schemas else [])):
        return []
    shop = LearnersKirana(path, load, lookup, bill)
    theirs = {each["function"]["name"]: each["function"] for each in schemas()} if schemas else {}
    tools = []
    for tool in kirana.tools(path):
        shown = theirs.get(tool.name, tool.schema["function"])
        wording = {key: shown[key] for key in ("description", "parameters")}
        tools.append(replace(tool, function=getattr(shop, tool.name), check=None, **wording))
    return tools


def overview(turns: list[Turn]) -> View | None:
    """One row a question."""
    rows = [
        {
            "Question": turn.question,
            "Calls": "\n".join(f"{call.name}: {call.outcome}" for call in turn.calls) or "none",
            "The customer is shown": turn.text,
            "Status": "\n".join(
                [turn.status, *{f"({r.model}, {r.source})" for r in turn.replies[-1:]}]
            ),
        }
        for turn in turns
    ]
    return table(rows) if rows else None


def save_transcript(turns: list[Turn]) -> Path | None:
    if not turns:
        print("Not done yet: there is no conversation to save.")
        return None
    parts = [
        f"## Question {n}\n\n{verbatim(transcript(turn).text)}\n" for n, turn in enumerate(turns, 1)
    ]
    return save_note("06_transcript.md", "\n".join(["# The kirana assistant\n", *parts]))
