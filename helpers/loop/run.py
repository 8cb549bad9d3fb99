"""The loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from helpers.loop.checks import find_problem
from helpers.loop.choice import Choice
from helpers.loop.evidence import Evidence
from helpers.loop.turn import Event, Turn, heard, opening
from helpers.models import Model, ModelError
from helpers.tools import Approver, Counter, Limits, Tool


@dataclass(frozen=True)
class Guards:
    """Switch one off only to see what it was doing. Nothing switches off the typed yes."""

    gate: bool = True  # arguments must fit the schema and the real data
    repeats: bool = True  # the same call is not run twice
    answer: bool = True  # an answer must agree with the results


ALL_GUARDS, USUAL_LIMITS = Guards(), Limits()


def run_turn(
    model: Model,
    tools: Sequence[Tool],
    question: str,
    *,
    system: str = "",
    history: Sequence[Turn] = (),
    approve: Approver | None = None,
    tool_choice: str = "auto",
    guards: Guards = ALL_GUARDS,
    limits: Limits = USUAL_LIMITS,
    on_event: Callable[[Event], object] | None = None,
) -> Turn:
    """Answer one question, or say why not. Show the person `turn.text`."""
    counter = Counter(tools, approve, limits, guards.gate, guards.repeats, heard(question, history))
    choice = Choice(tools, tool_choice)
    messages = opening(question, system, history, limits)
    turn = Turn(question, messages=messages, proposals=counter.proposals, on_event=on_event)
    for _ in range(limits.steps):
        try:
            reply = choice.ask(model, turn.messages)
        except ModelError as error:
            return turn.stop("model_error", str(error))
        if calls := turn.add_reply(reply):
            counter.serve(calls, choice.allowed, reply.cut_off)
            turn.add_results(calls)
            choice.saw(calls)
            if reason := counter.reason_to_stop():
                return turn.stop(reason)
            continue
        problem = choice.problem()
        if guards.answer and not problem:
            problem = find_problem(reply, Evidence.of(turn, history, tools, system), limits)
        if not problem:
            return turn.finish(reply.text)
        if not turn.reprompt(problem):
            return turn.stop("unverified")
    return turn.stop("step_limit")
