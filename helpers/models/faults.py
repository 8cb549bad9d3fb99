"""Faults on cue. Each wraps a model and is a model, good for one turn.

A reply that a wrapper puts in is labelled scripted. The others keep the wrapped model's label.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import requests

from helpers.models import wire
from helpers.models.client import Connection
from helpers.course.server import Handler, LoopbackServer
from helpers.models.reply import Json, Model, ModelError, Reply, ToolCall
from helpers.models.scripted import Line, Scripted


def opens_with(model: Model, line: Line) -> Model:
    """The first reply is `line`, some text or a call. After that the model speaks for itself."""
    return _once(model, line, lambda messages: True)


def answers_with(model: Model, text: str) -> Model:
    """The first reply after a tool's result is `text`, whatever that result says."""
    return _once(model, text, lambda messages: messages[-1]["role"] == "tool")


def _once(model: Model, line: Line, is_cue: Callable[[list[Json]], bool]) -> Model:
    script = Scripted(line)

    def faulty(messages: list[Json], tools: list[Json], **options: Any) -> Reply:
        speaker = script if not script.requests and is_cue(messages) else model
        return speaker(messages, tools, **options)

    return faulty


def stuck(model: Model) -> Model:
    """Once the model has asked for a tool, every later reply asks for the same again."""
    calls: list[ToolCall] = []

    def faulty(messages: list[Json], tools: list[Json], **options: Any) -> Reply:
        if calls:
            return Reply(calls=[ToolCall(call.name, call.arguments) for call in calls])
        reply = model(messages, tools, **options)
        calls.extend(reply.calls)
        return reply

    return faulty


def cut_short(call: ToolCall) -> ToolCall:
    """The same call, with the end of its JSON missing."""
    return ToolCall(call.name, json.dumps(call.arguments)[:-1])


class Busy:
    """Sends the first request through a loopback server that answers 429 before it gives way.

    With `retry`, the course's client does the asking. Without, one plain `requests.post` does.
    `statuses` lists what the server really sent.
    """

    def __init__(self, model: Model, refusals: int = 1, retry: bool = True) -> None:
        self.model, self.refusals, self.retry = model, refusals, retry
        self.statuses: list[int] = []

    def __call__(self, messages: list[Json], tools: list[Json], **options: Any) -> Reply:
        if self.statuses:
            return self.model(messages, tools, **options)
        replies: list[Reply] = []

        def answer() -> Reply:
            replies.append(self.model(messages, tools, **options))
            return replies[-1]

        with _BriefServer(partial(_BusyHandler, self, answer)) as server:
            door = Connection("busy", server.url + "/v1", timeout=3600)  # the model has its own
            body = door.request(messages, tools)
            with door.post(body) if self.retry else _post_once(door, body) as response:
                door.read(response)  # raises unless the status is 200
        return replies[-1]


def _post_once(door: Connection, body: Json) -> requests.Response:
    with requests.Session() as session:
        session.trust_env = False  # a proxy cannot reach this computer's own ports
        return session.post(door.url, json=body, timeout=door.timeout)


class _BriefServer(LoopbackServer):
    def serve_forever(self, poll_interval: float = 0.01) -> None:
        super().serve_forever(poll_interval)  # `shutdown` waits this long

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _BusyHandler(Handler):
    def __init__(self, busy: Busy, answer: Callable[[], Reply], *args: Any) -> None:
        self.busy, self.answer = busy, answer
        super().__init__("scripted", *args)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.close_connection = True
        if len(self.busy.statuses) < self.busy.refusals:
            return self.refuse(429, "Too many requests")
        try:
            reply = self.answer()
        except ModelError as error:
            return self.refuse(424, str(error))
        message = wire.write_message("openai", reply.as_message())
        self.send(200, reply.source, {"choices": [{"message": message}]})

    def begin(self, status: int, source: str, kind: str, more: dict[str, str]) -> None:
        self.busy.statuses.append(status)
        wait = {"Retry-After": "0"} if status == 429 else {}  # a real server names some seconds
        super().begin(status, source, kind, more | wait)
