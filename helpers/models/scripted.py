"""A stand-in for a model, for tests and for faults on cue. Its replies are labelled scripted."""

from copy import deepcopy

from .reply import Json, Reply, ToolCall

Line = str | ToolCall | list[ToolCall] | Reply | Exception


class Scripted:
    """Gives its lines in order, whatever it is asked, and then repeats the last one.

    A line is text, a call, a list of calls, a whole `Reply`, or an exception to raise.
    """

    def __init__(self, first: Line, *rest: Line) -> None:
        self.lines = (first, *rest)
        self.requests: list[list[Json]] = []  # the messages that it was sent each time

    def __call__(self, messages: list[Json], tools: list[Json], tool_choice: str = "auto") -> Reply:
        line = self.lines[min(len(self.requests), len(self.lines) - 1)]
        self.requests.append(deepcopy(messages))
        if isinstance(line, Exception):
            raise line
        line = deepcopy(line)
        if isinstance(line, Reply):
            return line
        if isinstance(line, str):
            return Reply(line)
        return Reply(calls=line if isinstance(line, list) else [line])
