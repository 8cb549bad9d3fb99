"""Exercise 07: the runs, scored by the learner's functions, as tables, a chart and a note."""

import json
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from helpers.classroom.charts import Bar, Chart, bar_chart
from helpers.classroom.exercises.files import save_note, verbatim
from helpers.classroom.exercises.intervals import change_interval, interval
from helpers.classroom.page import View, table
from helpers.models import Json

Scorer = Callable[[Json], object]
MEASURES = ("right tool", "right arguments", "both right")


class Scoreboard:
    """`versions` maps a name to its runs. The others are compared with the first."""

    def __init__(
        self, versions: dict[str, list[Json]], right_tool: Scorer, right_arguments: Scorer
    ) -> None:
        self.versions = dict(versions)
        self._scorers = right_tool, right_arguments
        runs = [run for each in versions.values() for run in each]
        self.by = "; ".join(sorted({f"{run['model']}, {run['source']}" for run in runs}))

    def _marks(self, run: Json) -> dict[str, bool]:
        tool, arguments = (bool(scorer(deepcopy(run))) for scorer in self._scorers)
        return dict(zip(MEASURES, (tool, arguments, tool and arguments), strict=True))

    def marks(self, version: str, measure: str = "both right") -> dict[str, list[bool]]:
        """Each question, with True or False for each of its runs."""
        marks: dict[str, list[bool]] = {}
        for run in self.versions[version]:
            marks.setdefault(run["question"], []).append(self._marks(run)[measure])
        return marks

    def _shares(self, version: str, measure: str) -> list[float]:
        return [fmean(marks) for marks in self.marks(version, measure).values()]

    def _bar(self, version: str, measure: str) -> Bar:
        shares = self._shares(version, measure)
        low, high = interval(shares)
        return Bar(round(100 * fmean(shares)), (round(100 * low), round(100 * high)))

    def counts(self) -> View:
        def count(version: str, measure: str) -> str:
            right = sum(map(sum, self.marks(version, measure).values()))
            return f"{right} of {len(self.versions[version])}"

        return table(
            {f"Version ({self.by})": version} | {m: count(version, m) for m in MEASURES}
            for version in self.versions
        )

    @cached_property
    def _bars(self) -> dict[str, dict[str, Bar]]:
        return {version: {m: self._bar(version, m) for m in MEASURES} for version in self.versions}

    def shares(self) -> View:
        return table(
            {"Version": version} | {measure: bar.written("%") for measure, bar in row.items()}
            for version, row in self._bars.items()
        )

    def chart(self) -> Chart:
        axis = "Share of runs, with 95% intervals from resampling questions"
        return bar_chart(f"First calls ({self.by})", self._bars, axis=axis, unit="%", top=100)

    def changes(self) -> View:
        """Each later version less the first, in percentage points."""
        first, *others = self.versions

        def change(version: str, measure: str) -> str:
            before, after = self._shares(first, measure), self._shares(version, measure)
            points = (fmean(after) - fmean(before), *change_interval(before, after))
            return "{:+} ({:+} to {:+})".format(*(round(100 * each) for each in points))

        return table(
            {f"Points gained on {first}": version} | {m: change(version, m) for m in MEASURES}
            for version in others
        )

    def calls(self, questions: Sequence[str]) -> View:
        """What the model sent for these questions, run by run."""
        rows = [
            {"Question": question}
            | {
                version: "\n".join(self._line(run) for run in runs if run["question"] == question)
                for version, runs in self.versions.items()
            }
            for question in questions
        ]
        return table(rows or [{"Question": "none"}])

    def _line(self, run: Json) -> str:
        call = f"{run['tool']} {json.dumps(run['arguments'], ensure_ascii=False)}"
        said = call if run["tool"] else f"no call: {run['text'][:80]!r}"
        return f"{'right' if self._marks(run)['both right'] else 'WRONG'}: {said}"

    def figures(self) -> str:
        """Every number that a conclusion may quote."""
        return "\n\n".join(view.text for view in (self.counts(), self.shares(), self.changes()))

    def note(self, flips: Sequence[str], conclusion: Any) -> str:
        sections = {
            "What I conclude": str(conclusion).strip(),
            "Right calls": _markdown(self.counts()),
            "Shares, with 95% intervals from resampling questions": _markdown(self.shares()),
            "Changes": _markdown(self.changes()),
            "The questions that flipped": verbatim("\n".join(flips) or "none"),
        }
        parts = (f"## {title}\n\n{text}\n" for title, text in sections.items())
        return "\n".join(["# A description is a prompt\n", *parts])

    def save(self, flips: Sequence[str], conclusion: Any) -> Path:
        return save_note("07_note.md", self.note(flips, conclusion))


def _markdown(rows: View) -> str:
    head, *body = rows.text.splitlines()
    rule = " | ".join("---" for _ in head.split(" | "))
    return "\n".join(f"| {line} |" for line in (head, rule, *body))
