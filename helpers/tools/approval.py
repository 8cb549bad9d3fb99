"""A write waits here until a person types yes."""

import threading
from collections.abc import Callable

from helpers.tools.running import attempt, notify
from helpers.tools.tool import Call, Limits, Tool, Write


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
            if self._answered:
                return self.call
            self._answered = True
            if isinstance(typed, str) and typed.strip() == "yes":
                return attempt(self._tool, self.call, self._write.perform, self._limits)
            self.call.end("declined", {"refused": "Declined."}, f"Not done: {self.summary}")
            notify(self.call, self._write.on_refusal)
            return self.call

    def __repr__(self) -> str:
        return f"Proposal({self.summary!r}, {self.call.outcome})"


# Shows a proposal to a person and returns what they typed.
Approver = Callable[[Proposal], str | None]
