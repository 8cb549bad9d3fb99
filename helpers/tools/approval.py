"""A write waits here until a person types yes."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .running import attempt, notify
from .tool import Call, Limits, Tool, Write


class Proposal:
    """One exact write, held. It takes one answer, ever: a second click changes nothing."""

    def __init__(self, tool: Tool, call: Call, write: Write, limits: Limits) -> None:
        self.summary, self.call = write.summary, call
        self._tool, self._write, self._limits = tool, write, limits
        self._lock = threading.Lock()
        self._answered = False
        call.end("held", {"refused": "Not done: it needs a yes."}, f"Needs a yes: {self.summary}")

    def answer(self, typed: str | None) -> Call:
        """Make the change if the person typed `yes`. Anything else, or nothing, declines it."""
        with self._lock:
            if not self._answered:
                self._answered = True
                if isinstance(typed, str) and typed.strip() == "yes":
                    self._perform()
                else:
                    self.call.end("declined", {"refused": "Declined."}, f"Not done: {self.summary}")
                    notify(self.call, self._write.on_refusal)
            return self.call

    def _perform(self) -> None:
        call = self.call
        with _uninterrupted():
            if attempt(self._tool, call, self._write.perform, self._limits):
                if call.outcome != "ran":  # the result is unusable, but the change was made
                    call.end("ran", {"done": True})
                call.fact = call.fact or f"Done: {self.summary}"

    def __repr__(self) -> str:
        return f"Proposal({self.summary!r}, {self.call.outcome})"


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl+C takes effect after this block, so that it cannot leave half a change."""
    if threading.current_thread() is not threading.main_thread():  # only that one gets signals
        yield
        return
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if pressed:
            signal.raise_signal(signal.SIGINT)


# Shows a proposal to a person and returns what they typed.
Approver = Callable[[Proposal], str | None]
