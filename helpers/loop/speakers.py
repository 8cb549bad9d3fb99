"""Who speaks decides when a turn is over. Each method gives an ending, or None to go on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..models import Reply
from ..tools import Call, Tool
from .checks import Evidence, find_problem
from .choice import NO_TOOL, Choice
from .telling import standing
from .turn import Note, Turn


def who_speaks(speaker: str, tools: Sequence[Tool]) -> str:
    mute = [tool.name for tool in tools if not tool.describe]
    if speaker not in ("auto", "code", "model"):
        raise ValueError(f'speaker is {speaker!r}. Use "auto", "code" or "model".')
    if speaker == "code" and mute:
        raise ValueError(f"Code cannot speak for {mute[0]}: give that tool a `describe`.")
    return speaker if speaker != "auto" else "code" if tools and not mute else "model"


@dataclass
class CodeSpeaks:
    """The model only chooses calls. The person reads what `describe` makes of their results."""

    turn: Turn
    choice: Choice
    reminded: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.choice.resting = self._ruled_out(self.turn.question)

    def _ruled_out(self, text: str) -> set[str]:
        return self.turn.tools.rules_out(text) if self.turn.tools.rules_out else set()

    def after_calls(self, calls: list[Call]) -> str | None:
        self.choice.calls_only = True
        final = {tool.name for tool in self.choice.allowed if tool.final}
        fresh = [call for call in calls if call.outcome != "skipped"]
        self.choice.resting = set()
        if any(c.to_correct or (c.outcome == "ran" and c.name not in final) for c in fresh):
            return None
        # A small model repeats a step of a chain when it should take the next one.
        repeated = {call.name for call in calls if call.repeat} - final
        if repeated and not fresh and not self.turn.left_out:
            self.choice.resting = repeated
            return None
        return self._finish(silent="answered" if not self.turn.calls else "unverified")

    def after_words(self, reply: Reply) -> str | None:
        if self.choice.choice == "none":
            return "answered"
        if not self.turn.calls and not self.turn.notes:
            self.turn.messages.pop()  # the same request again, but this time it must be a call
            self.turn.add(Note("The reply had no tool call, so one is now required."))
            self.choice.calls_only = True
            return None
        return self._finish(silent="unverified")

    def _finish(self, silent: str) -> str | None:
        calls = standing(self.turn.calls)
        parts = [part for part in self.turn.left_out if part not in self.reminded]
        if parts and any(reply.calls for reply in self.turn.replies):
            self.reminded.add(parts[0])
            self.choice.resting = {NO_TOOL.name, *self._ruled_out(parts[0])}
            self.turn.ask_again(f'No call has dealt with "{parts[0]}".', "Make the call for that.")
            return None
        if any(call.outcome == "failed" for call in calls):
            return "tool_failed"
        if not self.turn.facts:
            return silent
        unsettled = any(call.to_correct or call.outcome == "skipped" for call in calls)
        return "needs_details" if unsettled or self.turn.left_out else "answered"


@dataclass
class ModelSpeaks:
    """The person reads the model's words, if they pass the checks. It gets one more try."""

    turn: Turn
    choice: Choice
    history: Sequence[Turn]
    system: str
    checked: bool

    def after_calls(self, calls: list[Call]) -> str | None:
        return None

    def after_words(self, reply: Reply) -> str | None:
        turn, problem = self.turn, self.choice.problem()
        if self.checked and not problem:
            problem = find_problem(reply, self._evidence(), self.choice.limits)
        if not problem:
            turn.words = reply.text.strip()
            return "answered"
        if turn.notes:
            turn.add(Note(problem))
            return "unverified"
        advice = "Answer from the tool results alone, or call a tool."
        turn.ask_again(problem, f"{advice} My question was: {turn.question}")
        return None

    def _evidence(self) -> Evidence:
        turns = [*self.history, self.turn]
        calls = [call for turn in turns for call in turn.calls]
        questions = [turn.question for turn in turns]
        return Evidence(questions, calls, self.turn.calls, self.turn.tools, self.system)
