"""The question set on the live course model, one loop at a time."""

import random
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from statistics import mean, median
from typing import Any

from benchmarks import loops
from benchmarks.results import Results, Row, Settings, grouped, markdown, target, where
from benchmarks.shop import SharedShop
from helpers import ModelError
from helpers.cli.terminal import tell
from helpers.models import Json
from helpers.course import pin
from helpers.course.server import Handler, LoopbackServer
from helpers.scoring import load_questions, score
from helpers.scoring.questions import read_shop
from helpers.shops import kirana

METHOD = """The {questions} questions on {model}, live, at temperature 0, marked by \
`helpers.scoring`. The loops take turns, each after one warm-up question. All have the same \
descriptions, bounds, real-data checks and result wording. A loop may start no request later than \
{cap:g} s into a question: such a question is capped, and its time is a lower bound. An error \
counts as withheld. The best peer is the library with most right, then fewest wrong."""


@dataclass
class Meter:
    """What passed between a loop and the model during one question."""

    deadline: float = 0
    exchanges: list[Json] = field(default_factory=list)
    capped: bool = False
    broken: str = ""  # why the model itself could not answer


class MeteredHandler(Handler):
    """The course server, always live, writing to the newest meter."""

    def __init__(self, meters: list[Meter], *arguments: Any) -> None:
        self.meters = meters
        super().__init__("live", *arguments)

    def ask_runtime(self, name: str, request: Json) -> None:
        meter = self.meters[-1]
        if meter.exchanges and time.monotonic() > meter.deadline:
            meter.capped = True
            return self.refuse(400, "This question has used up its time.")
        meter.exchanges.append({"last_message": request["messages"][-1]})
        try:
            super().ask_runtime(name, request)
        except ModelError as error:
            meter.broken = str(error)
            raise

    def send(self, status: int, source: str, body: Json | list[str]) -> None:
        if source == "live":
            self.meters[-1].exchanges[-1]["response"] = body
        super().send(status, source, body)


def measure(results: Results, settings: Settings) -> None:
    questions = load_questions(settings.questions)
    random.Random(0).shuffle(questions)  # so that a part of the run is a fair sample
    shop, meters = questions[0].shop, [Meter()]
    server = LoopbackServer(partial(MeteredHandler, meters))
    pause_at = time.monotonic() + settings.minutes * 60

    def timed(loop: str, ask: loops.Ask, question: str) -> Row:
        start = time.monotonic()
        meters.append(meter := Meter(start + settings.cap))
        ended = loops.outcome(loop, ask, question)
        seconds = time.monotonic() - start
        if meter.broken or not meter.exchanges:  # no fault of the loop's, so never saved
            raise ModelError(meter.broken or f"{loop} did not reach the model: {ended}")
        return {**ended, "seconds": seconds, "capped": meter.capped, "exchanges": meter.exchanges}

    for loop in settings.loops:
        run = {"loop": loop, "set": settings.questions, "cap": settings.cap}
        to_do = [q for q in questions if not results.has(loop=loop, question=q.question)]
        ask = None
        for question in to_do:
            if time.monotonic() > pause_at:
                tell(f"live: paused after {settings.minutes:g} minutes. Run it again to go on.")
                return
            if ask is None:
                tools = SharedShop(kirana.tools(shop))
                ask = loops.load(loop).build(server.url + "/v1", pin.NAME, tools)
                tell(f"live: {loop}, warming up")
                timed(loop, ask, f"Tell me about the {next(iter(read_shop(shop)))}, please.")
            row = timed(loop, ask, question.question)
            results.add(**run, id=question.id, question=question.question, **row)
            verdict = score(question, row["shown"]).verdict
            tell(f"live: {loop}, {question.id}, {verdict}, {row['seconds']:.1f} s")


def report(rows: list[Row], settings: Settings) -> str:
    """Answers are marked here, not when saved, so a mended scorer needs no new run."""
    questions = {question.question: question for question in load_questions(settings.questions)}
    rows = [row for row in rows if row["question"] in questions]
    table = {}
    for loop, own in grouped(rows, "loop").items():
        marks = Counter(score(questions[row["question"]], row["shown"]).verdict for row in own)
        seconds = [row["seconds"] for row in own]
        table[loop] = {
            "Loop": loop,
            "Asked": f"{len(own)} of {len(questions)}",
            "Right": marks["right"],
            "Wrong": marks["wrong"],
            "Withheld": marks["withheld"],
            "Capped": len(where(own, capped=True)),
            "Requests": sum(len(row["exchanges"]) for row in own),
            "Mean s": round(mean(seconds), 2),
            "Median s": round(median(seconds), 2),
        }
    cap = min((row["cap"] for row in rows), default=settings.cap)
    method = METHOD.format(questions=settings.questions, model=pin.NAME, cap=cap)
    whole = {loop: table[loop] for loop in table if len(where(rows, loop=loop)) == len(questions)}
    return "\n\n".join(["## Live answers", method, markdown(table.values()), *targets(whole)])


def targets(table: dict[str, Row]) -> list[str]:
    """Only loops that were asked every question are compared."""
    peers = [table[loop] for loop in loops.PEERS if loop in table]
    if not peers or not (ours := table.get(loops.OURS)):
        return []
    best = max(peers, key=lambda peer: (peer["Right"], -peer["Wrong"]))
    quickest = min(peers, key=lambda peer: peer["Mean s"])
    return [
        target(
            f"a third of the false answers of {best['Loop']} or fewer, with as many right",
            3 * ours["Wrong"] <= best["Wrong"] and ours["Right"] >= best["Right"],
        ),
        target(
            f"no more time a question than {quickest['Loop']}", ours["Mean s"] <= quickest["Mean s"]
        ),
    ]
