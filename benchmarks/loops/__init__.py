"""The loops that are compared. Each module has `build(url, model, shop)` and `OWN_ERRORS`.

Every library keeps its default settings, apart from temperature 0 and no tracing, telemetry or
console log. With `shop.direct` it is at its best: it requires a call, and shows the tools' results
with no further request. This file imports nothing heavy, because importing a loop is measured.
"""

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol

OURS, OURS_WORDS, BARE = "kirana-lab", "kirana-lab-words", "bare requests"
LIBRARIES = ("pydantic-ai-slim", "openai-agents", "smolagents")
LOOPS = {
    OURS: "ours",
    OURS_WORDS: "ours_words",
    "pydantic-ai": "on_pydantic_ai",
    "openai-agents": "on_openai_agents",
    "smolagents": "on_smolagents",
    BARE: "bare",
}
PEERS = [name for name in LOOPS if name not in (OURS, OURS_WORDS, BARE)]
BEST = "-best"
ENFORCED = "-enforced"  # the same code, on a server that obeys `tool_choice`
AT_THEIR_BEST = [*(name + BEST for name in (*PEERS, BARE)), "openai-agents" + BEST + ENFORCED]
STAY_ON_LOOPBACK = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_OFFLINE": "1",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
}

# From a question to the text that the customer is shown. The list is the chat so far: it starts
# empty, and each loop keeps its history there in its own form.
Ask = Callable[[str, list[Any]], str]


class Shop(Protocol):
    """The kirana's two tools, in a form that any library can wrap."""

    schemas: list[dict[str, Any]]
    instructions: str
    direct: bool

    def call(self, name: str, **arguments: Any) -> str:
        """A result or a refusal, as our own loop would send it, or if `direct`, show it."""


def is_mendable(result: str) -> bool:
    """True of an error that tells the model what to change. No loop shows one as its answer."""
    return result.startswith('{"error"')


def load(name: str) -> Any:
    os.environ.update(STAY_ON_LOOPBACK)
    return import_module(f"{__name__}.{LOOPS[name.partition(BEST)[0]]}")


def outcome(name: str, ask: Ask, question: str, chat: list[Any]) -> dict[str, Any]:
    """What a turn showed, or else the error that it raised."""
    try:
        return {"shown": ask(question, chat)}
    except Exception as error:
        own = isinstance(error, load(name).OWN_ERRORS)
        return {"shown": None, "error": f"{type(error).__name__}: {error}"[:500], "own_error": own}
