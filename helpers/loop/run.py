"""The agent loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..models import Model, ModelError
from ..tools import Approver, Counter, Limits, Tool, Toolset
from .choice import Choice
from .history import heard, opening
from .speakers import CodeSpeaks, ModelSpeaks, who_speaks
from .turn import Event, Turn


@dataclass(frozen=True)
class Guards:
    """Switch one off only to see what it was doing. Nothing switches off the typed yes."""

    gate: bool = True  # arguments must fit the schema and the real data, and have a source
    repeats: bool = True  # the same call is not run twice
    answer: bool = True  # the model's own words, when it speaks, are checked


ALL_GUARDS = Guards()


def run_turn(
    model: Model,
    tools: Sequence[Tool],
    question: str,
    *,
    system: str = "",
    history: Sequence[Turn] = (),
    approve: Approver | None = None,
    tool_choice: str = "auto",
    speaker: str = "auto",
    guards: Guards = ALL_GUARDS,
    limits: Limits | None = None,
    on_event: Callable[[Event], object] | None = None,
) -> Turn:
    """Answer one question, or say why not. Show the person `turn.text`."""
    limits = limits or Limits(**getattr(model, "budget", {}))
    tools = tools if isinstance(tools, Toolset) else Toolset().holding(tools)
    speaker, system = who_speaks(speaker, tools), "" if system == tools.instructions else system
    prompt = "\n\n".join(filter(None, [tools.prompt(speaker), system]))
    sources = heard(question, system, history)
    counter = Counter(tools, approve, limits, guards.gate, guards.repeats, sources, question)
    choice = Choice(tools, tool_choice, limits, sources)
    turn = Turn(question, speaker, tools, proposals=counter.proposals, on_event=on_event)
    turn.messages = opening(tools.reword(question), prompt, history, limits)
    voice: CodeSpeaks | ModelSpeaks = ModelSpeaks(turn, choice, history, prompt, guards.answer)
    if speaker == "code":
        voice = CodeSpeaks(turn, choice)
        # A local model takes seconds over words that nobody will read, so allow it none.
        choice.calls_only = getattr(model, "force_by_schema", False)

    for _ in range(limits.steps):
        try:
            reply = choice.ask(model, turn.messages)
        except ModelError as error:
            return turn.stop("model_error", str(error))
        if calls := turn.add_reply(reply):
            counter.serve(calls, choice.allowed, reply.cut_off)
            turn.add_results(calls)
            choice.saw(calls)
            ending = counter.reason_to_stop() or voice.after_calls(calls)
        else:
            ending = voice.after_words(reply)
        if ending:
            return turn.stop(ending)
    return turn.stop("step_limit")
