"""Exercise 07: the runs, marked by the learner's functions, as tables, a chart and a note."""

import json
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import pandas as pd

from helpers.classroom.charts import Bar, Chart, bar_chart
from helpers.classroom.exercises.files import save_note
from helpers.classroom.exercises.intervals import change_interval, interval
from helpers.classroom.exercises.verdicts import Function
from helpers.classroom.page import View, table
from helpers.models import Json

MEASURES = ["right tool", "right arguments", "both right"]


class Scoreboard:
    """`versions` maps a name to its runs. The others are compared with the first."""

    def __init__(
        self, versions: dict[str, list[Json]], right_tool: Function, right_arguments: Function
    ) -> None:
        self.runs = pd.DataFrame(
            run
            | {"version": version, "right tool": bool(right_tool(deepcopy(run)))}
            | {"right arguments": bool(right_arguments(deepcopy(run)))}
            for version, runs in versions.items()
            for run in runs
        )
        self.runs["both right"] = self.runs["right tool"] & self.runs["right arguments"]
        self.versions = {name: runs for name, runs in self.runs.groupby("version", sort=False)}

    def marks(self, version: str) -> dict[str, list[bool]]:
        """Each question, with True or False for each of its runs."""
        return self.versions[version].groupby("question")["both right"].agg(list).to_dict()

    def counts(self) -> pd.DataFrame:
        return self.runs.groupby("version", sort=False)[MEASURES].sum()

    def _shares(self, version: str, measure: str) -> list[float]:
        return self.versions[version].groupby("question")[measure].mean().tolist()

    def chart(self) -> Chart:
        def bar(shares: list[float]) -> Bar:
            low, high = (round(100 * end) for end in interval(shares))
            return Bar(round(100 * sum(shares) / len(shares)), (low, high))

        bars = {v: {m: bar(self._shares(v, m)) for m in MEASURES} for v in self.versions}
        by = "; ".join(sorted({*(self.runs.model + ", " + self.runs.source)}))
        axis = "Share of runs, with 95% intervals from resampling questions"
        return bar_chart(f"First calls ({by})", bars, axis=axis, unit="%", top=100)

    def _change(self, version: str, measure: str) -> list[int]:
        before, after = (self._shares(v, measure) for v in (next(iter(self.versions)), version))
        change = (sum(after) - sum(before)) / len(before)
        return [round(100 * each) for each in (change, *change_interval(before, after))]

    def changes(self) -> pd.DataFrame:
        """Each later version less the first, in percentage points."""
        first, *others = self.versions
        rows = [
            ["{:+} ({:+} to {:+})".format(*self._change(v, m)) for m in MEASURES] for v in others
        ]
        return pd.DataFrame(rows, pd.Index(others, name=f"points gained on {first}"), MEASURES)

    def calls(self, questions: Sequence[str]) -> View:
        """What the model sent for these questions, run by run."""

        def line(run: Json) -> str:
            call = f"{run['tool']} {json.dumps(run['arguments'], ensure_ascii=False)}"
            said = f"no call: {run['text'][:80]!r}" if pd.isna(run["tool"]) else call
            return f"{'right' if run['both right'] else 'WRONG'}: {said}"

        rows: Json = {question: {"Question": question} for question in questions}
        for _, run in self.runs[self.runs.question.isin(rows)].iterrows():
            row = rows[run.question]
            row[run.version] = f"{row.get(run.version, '')}\n{line(run.to_dict())}".strip()
        return table(rows.values() or [{"Question": "none"}])

    def results(self, flips: Sequence[str]) -> dict[str, int]:
        """The numbers that a conclusion may quote."""
        right = {v: int(self.versions[v]["both right"].sum()) for v in ("clear", "vague")}
        change, low, high = self._change("vague", "both right")
        sizes = {"runs": len(self.versions["clear"]), "questions": len(self.marks("clear"))}
        return {**right, "change": change, "low": low, "high": high, **sizes, "flipped": len(flips)}

    def save(self, flips: Sequence[str], conclusion: str) -> Path:
        sections = {
            "What I conclude": conclusion,
            "Right calls": self.counts().to_string(),
            "Changes, with 95% intervals from resampling questions": self.changes().to_string(),
            "The questions that flipped": "\n".join(flips) or "none",
        }
        return save_note("07_note.md", "A description is a prompt", sections)
