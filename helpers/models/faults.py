"""Faults on cue. Each wraps a model and is a model, good for one turn.

A reply that a wrapper puts in is labelled scripted. The others keep the wrapped model's label.
"""

import json
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from threading import Thread
from typing import Any

import requests

from .client import Connection
from .reply import Json, Model, Reply, ToolCall
from .scripted import Line, Scripted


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
    """The first request must get past a loopback server that answers 429 before it gives way.

    With `retry`, the course's client does the asking. Without, one plain `requests.post` does.
    `statuses` lists what the server really sent.
    """

    def __init__(self, model: Model, refusals: int = 1, retry: bool = True) -> None:
        self.model, self.refusals, self.retry = model, refusals, retry
        self.statuses: list[int] = []

    def __call__(self, messages: list[Json], tools: list[Json], **options: Any) -> Reply:
        if self.statuses:
            return self.model(messages, tools, **options)
        with TCPServer(("127.0.0.1", 0), self._door_keeper()) as server:
            Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            door = Connection("busy", f"http://127.0.0.1:{server.server_address[1]}/v1")
            try:
                with requests.Session() as plain:
                    plain.trust_env = False  # a proxy cannot reach this computer's own ports
                    if self.retry:
                        door.read(door.transport.post(door.url, {}, {}))
                    else:
                        door.read(plain.post(door.url, json={}))
            finally:  # `read` raises unless the status is 200
                server.shutdown()
        return self.model(messages, tools, **options)

    def _door_keeper(self) -> type[BaseHTTPRequestHandler]:
        statuses, refusals = self.statuses, self.refusals

        class DoorKeeper(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                self.rfile.read(int(self.headers["Content-Length"]))
                statuses.append(429 if len(statuses) < refusals else 200)
                self.send_response_only(statuses[-1])
                self.send_header("Retry-After", "0")  # a real server names some seconds
                self.end_headers()
                self.wfile.write(b'{"error": "Too many requests"}' if statuses[-1] > 200 else b"{}")

        return DoorKeeper
