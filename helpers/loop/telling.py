"""What the person is told: described results, receipts, fixed lines, and checked words."""

from typing import TYPE_CHECKING

from ..tools import Call
from ..tools.words import words_in

if TYPE_CHECKING:
    from .turn import Turn

NOTHING_CHANGED = "Nothing was changed."
WHY_STOPPED = {
    "unverified": "The model gave no answer that passed the checks.",
    "repeated_call": "The model kept making the same call, so it was stopped.",
    "step_limit": "The model used all its steps without answering.",
    "held": "A change is waiting. It is made only when a person types yes.",
    "declined": "A change was declined, because the reply was not yes.",
    "write_failed": "A change that was asked for was not made.",
}


def standing(calls: list[Call]) -> list[Call]:
    """The calls that count: not repeats, and not mistakes that a later call took the place of."""
    kept: list[Call] = []
    for call in calls:
        if not call.repeat:
            # Only a write makes up for a write.
            mistakes = (c for c in kept if c.to_correct and c.step < call.step)
            replaced = next((c for c in mistakes if not c.writes or c.name == call.name), None)
            kept = [*(c for c in kept if c is not replaced), call]
    return kept


def status(ending: str, calls: list[Call]) -> str:
    if ending in ("running", "model_error"):
        return ending
    writes = {call.outcome for call in standing(calls) if call.writes} - {"ran"}
    if writes:
        return next((each for each in ("held", "declined") if each in writes), "write_failed")
    return "answered" if ending == "held" else ending  # the yes has come since


def facts(calls: list[Call]) -> list[str]:
    lines = []
    for n, call in enumerate(calls := standing(calls)):
        changes = [later for later in calls[n:] if later.writes and later.outcome == "ran"]
        line = call.fact
        if line and changes and not call.writes:  # a read that may be out of date
            if any(_is_about(change, call) for change in changes):
                continue
            line = f"Before the change: {line}"
        if line and (line not in lines or call.outcome == "ran" and call.writes):
            lines.append(line)
    return lines


def _is_about(write: Call, read: Call) -> bool:
    names = (value for value in write.arguments.values() if isinstance(value, str))
    return any(set(words_in(name)) <= set(words_in(read.content)) for name in names)


def model_words(turn: Turn) -> str:
    """A model will say "All set!" of a write that never ran, so then it says nothing at all."""
    missed = [c for c in turn.calls if c.writes and c.outcome != "ran" and not c.repeat]
    return "" if missed else turn.words


def text(turn: Turn) -> str:
    calls, tools = standing(turn.calls), turn.tools
    writes = [call for call in calls if call.writes]
    if words := model_words(turn):
        lines = [words, *facts(writes)]
    else:
        lines = facts(calls)
        if lines:
            lines.append(tools.summary(calls) if tools.summary else "")
            lines += [f'Left out: "{part}". Please ask for that again.' for part in turn.left_out]
        lines.append(_last_line(turn, has_facts=bool(lines)))
    outcomes = {call.outcome for call in writes}
    in_doubt = writes or turn.speaker == "model" or not calls
    if "failed" in outcomes:  # only the data can say how far it got
        lines.append("Check that it did not stop part of the way through. If it did not:")
    if in_doubt and "ran" not in outcomes and any(tool.needs_yes for tool in tools):
        lines.append(NOTHING_CHANGED)
    return "\n".join(filter(None, lines))


def _last_line(turn: Turn, has_facts: bool) -> str:
    why = turn.why or WHY_STOPPED.get(turn.status, "")
    if has_facts:
        unexplained = any(call.to_correct and not call.fact for call in standing(turn.calls))
        why = why or ("Part of the question could not be answered." if unexplained else "")
        return f"({why})" if why else ""
    if turn.status in ("model_error", "running"):
        return why
    return turn.tools.offer if turn.speaker == "code" else f"{why} Please ask in other words."
