"""Raw results, saved one JSON line at a time, and the tables made from them."""

import json
import re
import subprocess
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.run import ROOT

Row = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    loops: list[str]
    questions: str
    cap: float
    chains: str


class Results:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(0)
            *whole, cut_short = file.read().split(b"\n")
            file.truncate(file.tell() - len(cut_short))  # a run may have died in mid-line
        self.rows: list[Row] = [json.loads(line) for line in whole]

    def has(self, **fields: Any) -> bool:
        return bool(where(self.rows, **fields))

    def add(self, **row: Any) -> None:
        row["commit"] = commit()
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(row) + "\n")
        self.rows.append(row)

    def set_aside(self) -> None:
        if self.rows:
            self.path.rename(self.path.with_suffix(f".{time.time_ns()}.jsonl"))
        self.rows = []

    def origin(self) -> str:
        commits = ", ".join(dict.fromkeys(row["commit"] for row in self.rows))
        return f"Measured at {commits}. Raw results: {self.path}"


@cache
def commit() -> str:
    command = ["git", "describe", "--always", "--dirty"]
    return subprocess.run(command, cwd=ROOT, capture_output=True).stdout.decode().strip()


def where(rows: list[Row], **fields: Any) -> list[Row]:
    return [row for row in rows if fields.items() <= row.items()]


def grouped(rows: list[Row], field: str) -> dict[str, list[Row]]:
    return {row[field]: where(rows, **{field: row[field]}) for row in rows}


def markdown(rows: Iterable[Mapping[str, object]]) -> str:
    rows = list(rows)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines = [columns, ["---"] * len(columns)]
    lines += [[_cell(row.get(name, "")) for name in columns] for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(value: object) -> str:
    """A model's words must stay text, and stay in their cell."""
    return re.sub(r"([\\|<\[])", r"\\\1", " ".join(str(value).split()))


def target(wording: str, met: bool) -> str:
    return f"Target, {wording}: {'met' if met else 'MISSED'}."
