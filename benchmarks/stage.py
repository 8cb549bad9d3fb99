"""A loopback server that plays the scripts. Loops are measured in other processes than its own."""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler
from typing import Any

from benchmarks import scripts
from benchmarks.scripts import Answer, Line, Message, Raw, Script
from helpers.course.server import LoopbackServer
from helpers.models import Json
from helpers.models.settings import keep_loopback_direct

MODEL = "scripted"


@dataclass
class Scene:
    """One script, played to one loop."""

    script: Script
    sizes: list[int] = field(default_factory=list)  # the bytes in each request so far

    def next_line(self, data: bytes) -> Line:
        step, lines = len(self.sizes), self.script.lines
        self.sizes.append(len(data))
        request = json.loads(data)
        if step < len(lines) or self.script.for_ever:
            line = lines[min(step, len(lines) - 1)]
        else:
            has_total = scripts.TOTAL in str([m.get("content") for m in request["messages"]])
            line = scripts.RIGHT_ANSWER if has_total else scripts.RIGHT_CALL
        if isinstance(line, Answer):
            line = _as_the_loop_asks(line, request)
        return Raw(200, _completion(line, step)) if isinstance(line, Message) else line


def _as_the_loop_asks(answer: Answer, request: Json) -> Message:
    if any(tool["function"]["name"] == "final_answer" for tool in request.get("tools", [])):
        return Message(calls=(scripts.call(json.dumps({"answer": answer.text}), "final_answer"),))
    return Message(answer.text)


def _completion(line: Message, step: int) -> bytes:
    message: Json = {"role": "assistant", "content": line.text}
    for n, call in enumerate(line.calls):
        sent = {k: v for k, v in {"id": f"call_{step}_{n}", **call}.items() if v is not None}
        message.setdefault("tool_calls", []).append(sent)
    reason = line.reason or ("tool_calls" if line.calls else "stop")
    body = {
        "id": f"reply_{step}",
        "object": "chat.completion",
        "created": 1_700_000_000,
        "model": MODEL,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": 200, "completion_tokens": 20, "total_tokens": 220},
    }
    return json.dumps(body).encode()


class Stage:
    def __init__(self) -> None:
        keep_loopback_direct()
        self.scenes: dict[str, Scene] = {}
        self.closed = threading.Event()
        self._server = LoopbackServer(partial(_Handler, self))
        self._server.socket.listen(128)
        self._deaf = socket.socket()  # a port of our own on which nothing listens
        self._deaf.bind(("127.0.0.1", 0))

    def add(self, script: Script) -> tuple[str, Scene]:
        """The base URL at which this script is played, and the record of its playing."""
        name = str(len(self.scenes))
        self.scenes[name] = Scene(script)
        deaf = f"http://127.0.0.1:{self._deaf.getsockname()[1]}"
        return f"{self._server.url if script.listening else deaf}/{name}/v1", self.scenes[name]

    def close(self) -> None:
        self.closed.set()
        self._deaf.close()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, stage: Stage, *arguments: Any) -> None:
        self.stage = stage
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def do_POST(self) -> None:
        scene = self.stage.scenes[self.path.split("/")[1]]
        line = scene.next_line(self.rfile.read(int(self.headers["Content-Length"])))
        if isinstance(line, Raw):
            self.send_response(line.status)
            usual = {"Content-Type": "application/json", "Content-Length": str(len(line.body))}
            for header in (usual | line.headers).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(line.body)
            return
        if line == "silence":
            self.stage.closed.wait()
        self.close_connection = True

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
