"""Running a tool, so that whatever it does comes back as a result."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from helpers.tools.tool import Call, Limits, Rejected, Tool, to_json

Job = tuple[Tool, Call, Callable[[], Any]]


def attempt(tool: Tool, call: Call, action: Callable[[], Any], limits: Limits) -> Call:
    """Do `action` and note on `call` how it went."""
    try:
        result = action()
    except Rejected as refusal:
        return call.end("rejected", refusal.result, refusal.fact)
    except (Exception, SystemExit) as error:
        return fail(call, f"{type(error).__name__}: {str(error)[:300]}")
    try:
        call.end("ran", result)
        if len(call.content) > limits.result_characters:  # cutting it might cut a number in half
            raise ValueError(f"it is over {limits.result_characters} characters")
        call.fact = tool.describe(call.result) if tool.describe else _in_words(call)
    except Exception as error:
        if call.writes:  # the change was made, and must still be reported
            return call.end("ran", {"done": True}, f"Done: {call.name} {to_json(call.arguments)}.")
        fail(call, f"its result cannot be used ({error})")
    return call


def fail(call: Call, why: str) -> Call:
    """The tool broke. The call was fine, so the model is not told to correct it."""
    return call.end("failed", {"failed": why}, f"The tool {call.name} failed: {why}")


def notify(call: Call, listener: Callable[[], object]) -> None:
    """Tell a tool that a call was refused. If its log is broken, the refusal still stands."""
    try:
        listener()
    except Exception as error:
        call.fact = f"{call.fact} (The refusal could not be recorded: {error})".strip()


def _in_words(call: Call) -> str:
    if not isinstance(call.result, dict):
        return f"{call.name}: {call.content}"
    pairs = (f"{key.replace('_', ' ')}: {value}" for key, value in call.result.items())
    return f"{call.name}: {', '.join(pairs)}"


def run_together(jobs: list[Job], limits: Limits) -> None:
    """Run reads at the same time. Python cannot stop a thread, so a slow one is left behind."""
    started = []
    for tool, call, action in jobs:
        draft = replace(call)  # a read that ends too late must not alter the record
        thread = threading.Thread(target=attempt, args=(tool, draft, action, limits), daemon=True)
        thread.start()
        started.append((call, draft, thread))
    deadline = time.monotonic() + limits.tool_seconds
    for call, draft, thread in started:
        thread.join(max(0, deadline - time.monotonic()))
        if thread.is_alive():
            fail(call, f"it gave no result within {limits.tool_seconds:g} seconds")
        else:
            call.end(draft.outcome, draft.result, draft.fact)
