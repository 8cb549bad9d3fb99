"""A scripted model for the checks: its messages, and a server that sends them over real HTTP."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any

from helpers.course.server import Handler
from helpers.models import Json

MOST_REQUESTS = 20  # after these the server refuses, so a loop with no cap still ends
BUSY, DROP = object(), object()  # a 429; a connection that is closed with no response


def tool_call(id: str, name: str, arguments: str) -> Json:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def calling(*calls: Json, text: str | None = None) -> Json:
    return {"role": "assistant", "content": text, "tool_calls": list(calls)}


class ScriptedServer(ThreadingTCPServer):
    """Sends the replies in order, and then repeats the last one, until its `with` block ends."""

    daemon_threads = True

    def __init__(self, replies: list[Any], body: Callable[[Any, list[Json]], Json]) -> None:
        """`body(reply, requests)` makes a response from a reply, unless that is BUSY or DROP."""
        super().__init__(("127.0.0.1", 0), partial(_Handler, "scripted"))
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.replies, self.body, self.misaddressed = replies, body, False
        self.requests: list[Json] = []
        Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def accepts(self, post: Handler, request: Json) -> bool:
        return True

    @property
    def ran_away(self) -> bool:
        return len(self.requests) > MOST_REQUESTS


class _Handler(Handler):
    server: ScriptedServer

    def do_POST(self) -> None:
        server, accepted, self.close_connection = self.server, False, True
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            accepted = server.accepts(self, request)
        if not accepted:
            server.misaddressed = True
            return self.refuse(400, "This request does not keep to the contract.")
        server.requests.append(request)
        reply = server.replies[: len(server.requests)][-1]
        if server.ran_away:
            self.refuse(400, "The loop did not stop. Loop with range(max_steps).")
        elif reply is BUSY:
            self.refuse(429, "Too many requests.")
        elif reply is not DROP:
            self.send(200, "scripted", server.body(reply, server.requests))
