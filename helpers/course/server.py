"""The course server: real HTTP on loopback, answered from recordings or by the local runtime."""

import json
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any

import requests

from helpers.course import pin, recordings
from helpers.models.reply import Json, ModelError
from helpers.models.transport import LOOPBACK, MAX_REPLY_BYTES, SOURCE_HEADER

PATHS = ("/v1/chat/completions", "/v1/responses", "/v1/messages", "/api/chat")
NOT_RECORDED = (
    "This request has no recording. To have one, its system prompt, question, tool definitions, "
    "options and tool results must all match a lesson's exactly.\n"
    "To go back, undo your change (in a cell, Ctrl+Z, or Cmd+Z on a Mac) and run from there."
)


class LoopbackServer(ThreadingHTTPServer):
    """Serves from a thread that ends with the program. Port 0 means any free one."""

    allow_reuse_address = os.name != "nt"  # on Windows it would share a port that is in use

    def __init__(self, handler: Any, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own also asks DNS, which can take seconds


@cache
def start(mode: str, port: int = 0) -> str:
    """Start this program's course server for a mode, once, and return its address."""
    return LoopbackServer(partial(Handler, mode), port).url


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, mode: str, *args: Any) -> None:
        self.mode = mode
        with suppress(ConnectionError):  # the caller hung up
            super().__init__(*args)

    def parse_request(self) -> bool:
        """Any web page that the learner has open can post to this port, so refuse all pages."""
        if not super().parse_request():
            return False
        self.path = self.path.partition("?")[0]
        host = self.headers.get("Host", "").rsplit(":", 1)[0]  # a page can point its name here
        if is_a_page := "Origin" in self.headers or host not in LOOPBACK:
            self.refuse(403, "The course server takes no requests from web pages.")
        return not is_a_page

    def do_GET(self) -> None:
        if self.path != "/v1/models":
            return self.refuse(404, f"Post to one of: {', '.join(PATHS)}.")
        models = [{"id": pin.NAME, "object": "model"}]
        self.send(200, "recorded", {"object": "list", "data": models})

    def do_POST(self) -> None:
        if self.path not in PATHS:
            return self.refuse(404, f"Post to one of: {', '.join(PATHS)}.")
        try:
            size = int(self.headers.get("Content-Length", 0))
            if not 0 <= size <= MAX_REPLY_BYTES:
                return self.refuse(413, "The request is over 2 MB.")
            request = json.loads(self.rfile.read(size))
            recordings.file_name(self.path, request)
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            return self.refuse(400, 'Send a JSON object with "model" and a list of "messages".')
        try:
            self.answer(request)
        except ModelError as error:
            recordings.note(f"{recordings.NO_REPLY}{error}")
            self.refuse(424, str(error))

    def answer(self, request: Json) -> None:
        if request.get("model") != pin.NAME:
            return self.replay_another(request)
        name = recordings.file_name(self.path, request)
        if self.mode != "live" and self.replay(name):
            return
        if self.path != "/api/chat" and request.get("temperature") is None:
            return self.answer(request | {"temperature": 0})  # the lessons', and so their replies
        self.ask_runtime(name, request)

    def replay(self, name: str) -> bool:
        if recording := recordings.load(name):
            status, response = recording
            self.send(status, "recorded", response)
        return recording is not None

    def replay_another(self, request: Json) -> None:
        """Another model's recordings are replayed, but no other model ever answers for it."""
        model = str(request.get("model"))
        identities = recordings.identities(model).get(model) if self.mode == "recorded" else None
        if not identities:
            return self.refuse(404, f'The only model on the course server is "{pin.NAME}".')
        names = (recordings.file_name(self.path, request, identity) for identity in identities)
        if not any(map(self.replay, names)):
            raise ModelError(f"{model} has no recording of this request.")

    def ask_runtime(self, name: str, request: Json) -> None:
        from helpers.course import runtime  # not needed until something is live

        if self.mode == "recorded":
            raise ModelError(f"{NOT_RECORDED}\nUnset LLM_MODE for a live reply. {runtime.HOW}")
        if not runtime.available():
            why = "LLM_MODE is live." if self.mode == "live" else NOT_RECORDED
            raise ModelError(f"{why}\nA live reply needs the course model. {runtime.HOW}")
        # Sorted keys mean that key order never reaches the model, so recordings may ignore it.
        # A reply's schema keeps its order, since a call must name its tool before the arguments.
        schemas = {key: request[key] for key in recordings.SCHEMA_FIELDS if key in request}
        in_order = json.loads(json.dumps(request, sort_keys=True))
        data = json.dumps({**in_order, **schemas, "model": pin.TAG}).encode()
        with runtime.post(self.path, data) as live:
            body: Any = None
            if live.headers.get("Content-Type", "").startswith("application/json"):
                body = live.json()
            else:
                lines = (line.decode() for line in live.iter_lines(chunk_size=None) if line)
                if self.mode != "record":
                    return self.send_stream("live", lines)
                body = list(lines)
        if self.mode == "record" and live.status_code < 500:
            recordings.save(name, self.path, request, live.status_code, body)
        self.send(live.status_code, "live", body)

    def refuse(self, status: int, message: str) -> None:
        self.close_connection = True
        error = message if self.path == "/api/chat" else {"message": message}
        self.send(status, "none", {"error": error})

    def send(self, status: int, source: str, body: Json | list[str]) -> None:
        if isinstance(body, list):
            return self.send_stream(source, body)
        data = json.dumps(body).encode()
        self.begin(status, source, "application/json", {"Content-Length": str(len(data))})
        self.wfile.write(data)

    def send_stream(self, source: str, lines: Iterable[str]) -> None:
        kind = "application/x-ndjson" if self.path == "/api/chat" else "text/event-stream"
        self.begin(200, source, kind, {"Transfer-Encoding": "chunked"})
        with suppress(requests.RequestException):  # if the runtime dies, no end marker is sent
            for line in lines:
                data = (line + ("\n\n" if line.startswith("data:") else "\n")).encode()
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def begin(self, status: int, source: str, kind: str, more: dict[str, str]) -> None:
        self.send_response(status)
        closing = {"Connection": "close"} if self.close_connection else {}
        for header in {"Content-Type": kind, SOURCE_HEADER: source, **more, **closing}.items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep request logs out of the notebook."""
