"""Running a tool, so that whatever it does comes back as a result and nothing leaks."""

import logging
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextvars import copy_context
from dataclasses import replace
from inspect import isawaitable
from itertools import islice
from typing import Any

from .results import MOST_ITEMS
from .tool import Call, Limits, Rejected, Tool

Job = tuple[Tool, Call, Callable[[], Any]]

log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())  # unless you set logging up, nobody's screen gets a traceback


def guarded(call: Call, action: Callable[[], object]) -> bool:
    """Do `action`. If it refuses or breaks, note that on `call` and return False."""
    try:
        action()
    except Rejected as refusal:
        call.end("rejected", refusal.result, refusal.fact)
    except (Exception, SystemExit) as error:
        fail(call, error)
    else:
        return True
    return False


def fail(call: Call, error: BaseException, why: str = "The tool failed.") -> None:
    """An exception's text may hold a password, so neither the model nor the person gets it."""
    log.error("The tool %s failed.", call.name, exc_info=error)
    call.error = error
    call.end("failed", {"failed": why}, f"Sorry, {call.name} failed.")


def attempt(tool: Tool, call: Call, action: Callable[[], Any], limits: Limits) -> bool:
    """Do `action` and note on `call` how it went. True if the action itself came to its end."""
    returned = []

    def run() -> None:
        result = finished(action())
        if isinstance(result, Iterator):  # a generator has done nothing yet
            result = list(islice(result, MOST_ITEMS))
        returned.append(result)
        call.end("ran", returned[0])
        if len(call.content) > limits.result_characters:  # cutting it might cut a number in half
            why = f"The result is over {limits.result_characters} characters. Ask for less."
            fail(call, ValueError(why), why)
        elif tool.describe:
            call.fact = tool.describe(call.result)

    guarded(call, run)
    return bool(returned)


def finished(result: Any) -> Any:
    """What an `async` function returns has yet to run. It gets an event loop of its own."""
    if not isawaitable(result):
        return result
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    async def wait_for(pending: Awaitable[Any]) -> Any:
        return await pending

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(wait_for(result))
    with ThreadPoolExecutor(1) as thread:  # this thread's own loop is busy, as in Jupyter
        return thread.submit(copy_context().run, asyncio.run, wait_for(result)).result()


def notify(call: Call, listener: Callable[[], object]) -> None:
    """Tell a tool that a call was refused. If its log is broken, the refusal still stands."""
    try:
        finished(listener())
    except Exception as error:
        log.exception("The refusal of %s could not be recorded.", call.name)
        call.error, call.fact = error, f"{call.fact} (The refusal could not be recorded.)".strip()


def run_together(jobs: list[Job], limits: Limits) -> None:
    """Run reads at the same time. Python cannot stop a thread, so a slow one is left behind."""
    started = []
    for tool, call, action in jobs:
        draft = replace(call)  # a read that ends too late must not alter the record
        job = (attempt, tool, draft, action, limits)
        thread = threading.Thread(target=copy_context().run, args=job, daemon=True)
        thread.start()
        started.append((call, draft, thread))
    deadline = time.monotonic() + limits.tool_seconds
    for call, draft, thread in started:
        thread.join(max(0, deadline - time.monotonic()))
        if thread.is_alive():
            why = f"The tool gave no result within {limits.tool_seconds:g} seconds."
            fail(call, TimeoutError(why), why)
        else:
            vars(call).update(vars(draft))
