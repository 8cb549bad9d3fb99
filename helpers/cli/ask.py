"""`kirana-lab ask`: the finished kirana assistant."""

from json import dumps
from pathlib import Path

from helpers import connect
from helpers.cli.terminal import ask_permission, prompt, show, tell
from helpers.loop import Turn, run_turn
from helpers.loop.turn import Event
from helpers.models import Connection, ModelError
from helpers.paths import learners_course
from helpers.shops import kirana
from helpers.shops.shopfile import ShopFileError
from helpers.tools import Call, Proposal, Tool


def ask(question: list[str], csv: str | None, column: list[str], writes: bool, json: bool) -> int:
    """Returns the exit status: 0 answered, 1 not answered, 2 bad usage or a bad file."""
    try:
        if writes and not csv:
            raise ValueError("--writes needs --csv FILE: name the shop file that it may change.")
        if json and not question:
            raise ValueError("--json needs a question.")
        tools = kirana.tools(shop_file(csv), writes=writes, columns=headings(column))
        if not question:
            return chat(connect(), tools)
        try:
            turn = answer(connect(), tools, " ".join(question), [])
        except ModelError as error:  # bad settings: --json still prints its one object
            turn = Turn(" ".join(question)).stop("model_error", str(error))
    except ValueError as error:
        tell(str(error))
        return 2
    show(dumps(turn.as_dict()) if json else turn.text)
    return 0 if turn.status == "answered" else 1


def shop_file(csv: str | None) -> Path:
    """Lessons print paths such as work/08_shop.csv, which must work in any terminal."""
    if csv is None:
        return learners_course() / "data" / "kirana.csv"
    given, in_course = Path(csv), learners_course() / csv
    if given.parts[:1] in [("work",), ("data",)] and not given.exists() and in_course.exists():
        tell(f"[reading {in_course}]")
        return in_course
    return given


def headings(columns: list[str]) -> dict[str, str]:
    """["price=MRP"] as {"price": "MRP"}."""
    chosen: dict[str, str] = {}
    for column in columns:
        role, _, heading = (part.strip() for part in column.partition("="))
        if not role or not heading:
            raise ValueError(f"--column needs the form price=MRP, not {column!r}.")
        if chosen.setdefault(role, heading) != heading:
            raise ValueError(f"--column gives {role} twice: {chosen[role]!r} and {heading!r}.")
    return chosen


def chat(model: Connection, tools: list[Tool]) -> int:
    tell("Ask about the shop. Type quit to leave.")
    history: list[Turn] = []
    while (line := prompt("> ")) and line.strip().lower() not in ("quit", "exit"):
        if line.strip():
            try:
                history.append(answer(model, tools, line.strip(), history[-10:]))
                show(history[-1].text)
            except ValueError as error:
                tell(str(error))
    return 0 if not history or history[-1].status == "answered" else 1


def answer(model: Connection, tools: list[Tool], question: str, history: list[Turn]) -> Turn:
    turn = run_turn(model, tools, question, history=history, approve=confirm, on_event=progress)
    if turn.replies:
        sources = " and ".join(dict.fromkeys(reply.source for reply in turn.replies))
        tell(f"[{model.model}, {sources}]")
    return turn


def progress(event: Event) -> None:
    if isinstance(event, Call) and event.outcome != "skipped":
        arguments = dumps(event.arguments, ensure_ascii=False)[:200]
        tell(f"[{event.name[:60]} {arguments}: {event.outcome}]")
        if isinstance(event.error, ShopFileError):  # our own words, about the user's own file
            tell(str(event.error))


def confirm(proposal: Proposal) -> str:
    typed = ask_permission(f"The assistant wants to {proposal.summary}.\nType yes to allow it: ")
    if typed.strip() != "yes":
        tell('Declined: only "yes" allows a change.')
    return typed
