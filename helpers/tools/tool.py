"""A tool, and the record of one call to it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import jsonschema_rs

from .results import to_json
from .sources import Source


@dataclass(frozen=True)
class Limits:
    """These suit a hosted model. A smaller model brings smaller ones, as its `budget`."""

    steps: int = 20  # requests to the model in one turn
    calls_per_reply: int = 20
    repeats: int = 1  # times that a model is reminded of a call it has already made
    tool_seconds: float = 30  # for reads; a write is never abandoned half way
    result_characters: int = 20_000
    question_characters: int = 20_000
    answer_characters: int = 20_000
    history_characters: int = 200_000  # older turns of a chat are left out, whole
    request_characters: int = 400_000  # past its context, a server may drop the question


class Rejected(Exception):
    """Raised to refuse a call. The message goes to the model.

    `retry` says whether other arguments could succeed. If not, the model is told to report the
    refusal. `fact` is what a person may be shown; by default, the message of a final refusal.
    `details` join the result.
    """

    def __init__(
        self, message: str, *, retry: bool = False, fact: str | None = None, **details: Any
    ) -> None:
        super().__init__(message)
        self.result = {"error" if retry else "refused": message, **details}
        self.fact = fact if fact is not None else "" if retry else message


@dataclass(frozen=True)
class Write:
    """A change that is ready to be made. `perform` runs only after a person types yes."""

    summary: str  # what the person is asked to approve
    perform: Callable[[], Any]
    on_refusal: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Tool:
    """The model sees the first three fields. Only our own code sees the rest."""

    name: str
    description: str
    parameters: dict[str, Any]  # a JSON Schema
    function: Callable[..., Any]
    check: Callable[..., object] | None = None  # gets the arguments; may raise Rejected
    writes: bool = False  # True if `function` changes anything: each call then needs a yes
    prepare: Callable[..., Write] | None = None  # for a write that can describe itself
    describe: Callable[[Any], str] | None = None  # a result, in words for a person
    answer_checks: tuple[Callable[..., str | None], ...] = ()  # see loop/checks.py
    # Like `check`, but first gets all that the person and earlier results have said.
    check_source: Callable[..., object] | None = None
    on_rejection: Callable[[Call], object] | None = None  # told when the schema stops a call
    final: bool = False  # when code speaks, its result ends the turn
    sources: Mapping[str, Source] = field(default_factory=dict, hash=False)  # by argument
    # Like `check`, but first gets the person's newest message, which can overrule earlier ones.
    check_question: Callable[..., object] | None = None

    def __post_init__(self) -> None:
        if strays := [n for n in self.sources if n not in self.parameters.get("properties", {})]:
            raise ValueError(f"{self.name} has a source for {strays[0]}, which is no argument.")

    @property
    def schema(self) -> dict[str, Any]:
        """The tool as it is sent to the model."""
        shown = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": shown}

    @property
    def needs_yes(self) -> bool:
        return self.writes or self.prepare is not None

    @cached_property
    def validator(self) -> Any:
        """Checks against the very schema that the model was given. Unlisted arguments fail."""
        schema = {"additionalProperties": False, **self.parameters}
        return jsonschema_rs.validator_for(schema, validate_formats=True, offline=True)


@dataclass
class Call:
    """What a model asked for, and what came of it."""

    name: str
    arguments: Any
    outcome: str = "skipped"  # or ran, rejected, held, declined, failed
    result: Any = None  # plain JSON values, exactly as the model reads them
    fact: str = ""  # the result in words for a person; empty if it is only for the model
    repairs: list[str] = field(default_factory=list)
    id: str = ""
    writes: bool = False
    step: int = 0  # which of the turn's replies asked for it
    repeat: bool = False  # it was skipped because it had been made already
    error: BaseException | None = field(default=None, repr=False)  # why it failed, for you alone
    admitted: bool = False  # its name, schema and sources passed, so its result is the tool's own

    @property
    def content(self) -> str:
        """The result as the text of a message."""
        return self.result if isinstance(self.result, str) else to_json(self.result)

    @property
    def to_correct(self) -> bool:
        """True if the model was told to try again with other arguments."""
        return self.outcome == "rejected" and "error" in self.result

    def end(self, outcome: str, result: Any, fact: str = "") -> Call:
        self.outcome, self.result, self.fact = outcome, json.loads(to_json(result)), fact
        return self


@dataclass(eq=False)
class Toolset(list[Tool]):
    """A list of tools, with what goes with them as a whole."""

    instructions: str = ""  # the start of the system prompt
    offer: str = "Sorry, I cannot help with that."  # what code says when no tool was called
    summary: Callable[[list[Call]], str] | None = None  # a last line over all of a turn's calls
    # The parts of a question that no call has dealt with, such as one line of a shopping list.
    left_out: Callable[[str, list[Call]], list[str]] | None = None
    speaking: str = ""  # other instructions for when the model speaks, if it needs them
    reword: Callable[[str], str] = str  # the question as the model will read it
    # The tools that cannot be the answer to a text. A forced call on Ollama leaves them out.
    rules_out: Callable[[str], set[str]] | None = None

    def prompt(self, speaker: str) -> str:
        return (self.speaking if speaker == "model" else "") or self.instructions

    def holding(self, tools: Iterable[Tool]) -> Toolset:
        """A copy with these tools in it, and everything else the same."""
        copy = Toolset(**vars(self))
        copy.extend(tools)
        return copy

    def __add__(self, more: Sequence[Tool]) -> Toolset:  # type: ignore[override]
        return self.holding([*self, *more])

    def __radd__(self, more: Sequence[Tool]) -> Toolset:
        return self.holding([*more, *self])


def parameters(required: Mapping[str, Any], **optional: Any) -> dict[str, Any]:
    """The JSON Schema for a tool's arguments, from the schema of each one."""
    return {"type": "object", "properties": {**required, **optional}, "required": list(required)}
