"""The question set on the live course model, one loop at a time."""

import random
import time
from dataclasses import dataclass, field
from functools import partial
from statistics import mean, median
from typing import Any
from uuid import uuid4

from benchmarks import loops
from benchmarks.results import Results, Row, Settings, grouped, markdown, target, where
from benchmarks.shop import SharedShop
from helpers import ModelError
from helpers.cli.terminal import tell
from helpers.course import pin
from helpers.course.server import Handler, LoopbackServer
from helpers.models import Json, forcing
from helpers.models.formats import chat
from helpers.scoring import Question, Score, load_questions, score
from helpers.scoring.questions import read_shop
from helpers.shops import kirana
from helpers.tools import Call

METHOD = """The {questions} questions on {model}, live, at temperature 0, marked by \
`helpers.scoring`. The loops take turns, each after one warm-up question. All have the same \
descriptions, bounds, real-data checks and results. Every loop in which the model speaks gets the \
shop's system prompt for that, which asks for one short sentence. A loop at its best gets the \
prompt that ours does when code speaks, requires a call, and shows the shop's own sentence for \
each result with no further request. Ollama ignores `tool_choice`, so words that come in place of \
a call are shown, except to the enforced loop, whose server holds the model to a list of calls. \
For a follow-up, each loop first answers the earlier questions, which are neither timed nor \
marked. A loop may start no request later than {cap:g} s into a question: such a question is \
capped, and its time is a lower bound. A loop's own error counts as withheld; a failure of the \
server stops the run. A model's words are marked by their amounts alone, which is rough, so read \
the answers."""
CALL_FIELDS = ("name", "arguments", "outcome", "result", "fact")


@dataclass
class Meter:
    """What passed between a loop and the model during one question."""

    deadline: float = 0
    enforces: bool = False  # a required call is really forced, as on a hosted server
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
        if meter.enforces and request.get("tool_choice") == "required":
            request = request | chat.schema_field(forcing.calls_schema(request["tools"]))
        try:
            super().ask_runtime(name, request)
        except ModelError as error:
            meter.broken = str(error)
            raise

    def send(self, status: int, source: str, body: Json | list[str]) -> None:
        if source == "live":
            self.meters[-1].exchanges[-1]["response"] = body
        if self.meters[-1].enforces and status == 200 and isinstance(body, dict):
            body = as_tool_calls(body)
        if status >= 500:
            self.meters[-1].broken = f"The course model answered with status {status}."
        super().send(status, source, body)


def as_tool_calls(body: Json) -> Json:
    """Forced calls come as text. A server that obeys `tool_choice` would send them as calls."""
    reply = forcing.with_calls(chat.reply(body))
    for call in reply.calls:
        call.id = call.id or f"call_{uuid4().hex[:8]}"
    message = chat.write_message(reply.as_message())
    return body | {"choices": [body["choices"][0] | {"message": message}]}


class MeteredModel:
    """The live course model, at `url`, and a record of each question that is put to it."""

    def __init__(self, cap: float) -> None:
        self.cap, self.meters = cap, [Meter()]
        self.url = LoopbackServer(partial(MeteredHandler, self.meters)).url + "/v1"

    def timed(self, loop: str, ask: loops.Ask, shop: SharedShop, questions: list[str]) -> Row:
        """Ask each question of a chat, and return the row for the last."""
        history: list[Any] = []
        for question in questions:
            start, shop.calls = time.monotonic(), []
            self.meters.append(meter := Meter(start + self.cap, loop.endswith(loops.ENFORCED)))
            row = loops.outcome(loop, ask, question, history)
            seconds = time.monotonic() - start
            if meter.broken or not meter.exchanges:  # no fault of the loop's, so never saved
                raise ModelError(meter.broken or f"{loop} did not reach the model: {row}")
        row["calls"] = [{key: getattr(call, key) for key in CALL_FIELDS} for call in shop.calls]
        return row | {"seconds": seconds, "capped": meter.capped, "exchanges": meter.exchanges}


def mark(question: Question, row: Row) -> Score:
    return score(question, row["shown"], [Call(**call) for call in row["calls"]])


def measure(results: Results, settings: Settings) -> None:
    questions = load_questions(settings.questions)
    random.Random(0).shuffle(questions)  # so that a part of the run is a fair sample
    model, tools = MeteredModel(settings.cap), kirana.tools(questions[0].shop)
    warm_up = f"Price of {next(iter(read_shop(questions[0].shop)))}?"
    for loop in settings.loops:
        run = {"loop": loop, "set": settings.questions}
        done = {row["id"] for row in where(results.rows, **run) if "calls" in row}
        ask, shop = None, SharedShop(tools, direct=loops.BEST in loop)
        for question in [q for q in questions if q.id not in done]:
            if ask is None:
                ask = loops.load(loop).build(model.url, pin.NAME, shop)
                tell(f"live: {loop}, warming up")
                model.timed(loop, ask, shop, [warm_up])
            row = model.timed(loop, ask, shop, [*question.before, question.question])
            results.add(**run, cap=settings.cap, id=question.id, question=question.question, **row)
            verdict = mark(question, row).verdict
            tell(f"live: {loop}, {question.id}, {verdict}, {row['seconds']:.1f} s")


def report(rows: list[Row], settings: Settings) -> str:
    """Answers are marked here, not when saved, so a mended scorer needs no new run."""
    questions = {question.id: question for question in load_questions(settings.questions)}
    rows = [row for row in where(rows, set=settings.questions) if "calls" in row]
    rows = [row | vars(mark(questions[row["id"]], row)) for row in rows]
    table = {
        loop: {
            "Loop": loop,
            "Asked": f"{len(own)} of {len(questions)}",
            "Right": len(where(own, verdict="right")),
            "False": len(where(own, verdict="wrong")),
            "Withheld": len(where(own, verdict="withheld")),
            "Capped": len(where(own, capped=True)),
            "Requests a question": round(mean(len(row["exchanges"]) for row in own), 2),
            "Mean s": round(mean(row["seconds"] for row in own), 2),
            "Median s": round(median(row["seconds"] for row in own), 2),
            "Tokens written": round(mean(map(tokens_written, own))),
        }
        for loop, own in grouped(rows, "loop").items()
    }
    cap = min((row["cap"] for row in rows), default=settings.cap)
    method = METHOD.format(questions=settings.questions, model=pin.NAME, cap=cap)
    whole = {loop: table[loop] for loop in table if len(where(rows, loop=loop)) == len(questions)}
    parts = [method, markdown(table.values()), *targets(whole, len(questions)), answers(rows)]
    return "\n\n".join(["## Live answers", *parts])


def tokens_written(row: Row) -> int:
    """Writing takes most of the time, and this count does not vary with the machine's speed."""
    usages = (each.get("response", {}).get("usage", {}) for each in row["exchanges"])
    return sum(usage.get("completion_tokens", 0) for usage in usages)


def answers(rows: list[Row]) -> str:
    """Every answer, with those that were not marked right first."""
    return markdown(
        {
            "Loop": row["loop"],
            "Question": f"{row['id']}: {row['question']}",
            "Calls": "; ".join(f"{c['name']} {c['arguments']}" for c in row["calls"]),
            "Shown": row["shown"] or row.get("error", ""),
            "Mark": f"{row['verdict']}: {row['reason']}",
        }
        for row in sorted(rows, key=lambda row: row["verdict"] == "right")
    )


def targets(table: dict[str, Row], asked: int) -> list[str]:
    """Only loops that were asked every question are judged."""
    if not (ours := table.get(loops.OURS)):
        return []
    met = {
        "95% right": ours["Right"] >= 0.95 * asked,
        "nothing false": ours["False"] == 0,
        "1.2 requests a question or fewer": ours["Requests a question"] <= 1.2,
    }
    if peer := table.get("openai-agents"):
        met["half the time of openai-agents"] = 2 * ours["Mean s"] <= peer["Mean s"]
    if times := [table[loop]["Mean s"] for loop in loops.PEERS if loop in table]:
        met["half the time of the best peer at its defaults"] = 2 * ours["Mean s"] <= min(times)
    if times := [table[loop]["Mean s"] for loop in loops.AT_THEIR_BEST if loop in table]:
        met["no slower than any at its best"] = ours["Mean s"] <= min(times)
    return [target(*each) for each in met.items()]
