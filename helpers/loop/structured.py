"""Structured output: force one tool call, and keep its arguments instead of running it."""

from dataclasses import dataclass, replace
from typing import Any

from ..models import Model, ModelError
from ..tools import Counter, Limits, Tool
from ..tools.results import to_json
from .choice import Choice
from .history import opening
from .turn import Turn


@dataclass(frozen=True)
class Filled:
    values: dict[str, Any]  # they have passed the gate
    turn: Turn  # how they were got, for a transcript


class NotFilled(ModelError):
    """The model gave nothing that passed the gate. `turn` holds what it did give."""

    def __init__(self, message: str, turn: Turn) -> None:
        super().__init__(message)
        self.turn = turn.stop("unverified")


def fill_form(model: Model, form: Tool, text: str, *, system: str = "", tries: int = 3) -> Filled:
    """Have a model turn `text` into the arguments of `form`, whose function is never run.

    The values fit the form's schema and its `check`. That does not prove that `text` says them.
    Raises `NotFilled` after at most `tries` requests, and `ModelError` if the server fails.
    """
    if tries < 1:
        raise ValueError(f"tries is {tries}. It must be 1 or more.")
    blank = replace(form, function=_accept, writes=False, prepare=None, describe=None)
    limits = Limits(**getattr(model, "budget", {}))
    counter = Counter([blank], skip_repeats=False, heard=[text, system])
    choice = Choice([blank], form.name, limits)
    turn = Turn(text, messages=opening(text, system, (), limits))
    for _ in range(tries):
        reply = choice.ask(model, turn.messages)
        calls = turn.add_reply(reply)
        if not calls:
            problem = "It answered in words."
            turn.ask_again(f"You must call {form.name} first.", f"The text was: {text}")
            continue
        if len(calls) == 1:
            counter.serve(calls, cut_off=reply.cut_off)
        else:  # keeping one of them would silently lose the others
            for call in calls:
                call.end("rejected", {"error": f"Make exactly one call, to {form.name}."})
        turn.add_results(calls)
        if calls[0].outcome == "ran":
            turn.words = to_json(calls[0].arguments)
            return Filled(calls[0].arguments, turn.stop("answered"))
        problem = calls[0].result.get("error")
        if not problem:  # a final refusal: asked again, a model would make a value up
            problem = calls[0].fact or calls[0].content
            break
    asked = f"{len(turn.replies)} {'try' if len(turn.replies) == 1 else 'tries'}"
    raise NotFilled(f"The model did not fill in {form.name} after {asked}. {problem}", turn)


def _accept(**values: Any) -> dict[str, bool]:
    return {"accepted": True}
