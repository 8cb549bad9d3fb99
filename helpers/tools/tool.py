"""A tool, and the record of one call to it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from inspect import iscoroutinefunction
from typing import Any

import jsonschema_rs


@dataclass(frozen=True)
class Limits:
    steps: int = 6  # requests to the model in one turn
    calls_per_reply: int = 8
    repeats: int = 1  # times that a model is reminded of a call it has already made
    tool_seconds: float = 5  # for reads; a write is never abandoned half way
    result_characters: int = 4000
    question_characters: int = 2000
    answer_characters: int = 4000
    history_characters: int = 5000  # older turns of a chat are left out, whole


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
    answer_checks: tuple[Callable[..., str | None], ...] = ()  # see helpers/loop/checks.py
    # Like `check`, but first gets all that the person and earlier results have said.
    check_source: Callable[..., object] | None = None
    on_rejection: Callable[["Call"], object] | None = None  # told when the schema stops a call

    def __post_init__(self) -> None:
        if iscoroutinefunction(self.function):
            raise TypeError(f"{self.name}: a tool's function is written with def, not async def.")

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

    @property
    def content(self) -> str:
        """The result as the text of a message."""
        return self.result if isinstance(self.result, str) else to_json(self.result)

    def end(self, outcome: str, result: Any, fact: str = "") -> "Call":
        self.outcome, self.result, self.fact = outcome, json.loads(to_json(result)), fact
        return self


def to_json(value: Any) -> str:
    """JSON for a model to read. Money becomes a number, and other objects become text."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain)
    return text.encode("utf-8", "replace").decode("utf-8")


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return sorted(value, key=str) if isinstance(value, set | frozenset) else str(value)
