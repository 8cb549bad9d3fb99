"""Running a program once, against a scripted server of its own."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import TCPServer
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from helpers.models import Json

SECONDS, MOST_REQUESTS = 30, 20
BUSY, DROP = object(), object()  # a 429; a connection that is closed with no response
MODEL, KEY, NO_HELPERS = "scripted", "made-up-key", "It imports helpers."
# Python needs these to start. No other variable is passed on, since any other may hold a key.
KEPT = ("PATH", "HOME", "USERPROFILE", "APPDATA", "SYSTEMROOT", "TEMP", "TMP", "LD_LIBRARY_PATH")


class Run(TCPServer):
    """What a program sent and printed. `script(requests)` gives a choice, BUSY or DROP."""

    timeout = 0.01  # how long handle_request waits

    def __init__(self, program: Path, question: str, script: Callable[..., Any]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.program, self.script, self.misaddressed = program, script, False
        self.requests: list[Json] = []
        with self, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            Path(folder, "helpers.py").write_bytes(f"raise SystemExit({NO_HELPERS!r})".encode())
            env = {name: os.environ[name] for name in KEPT if name in os.environ}
            env |= {"PYTHONPATH": folder, "PYTHONUTF8": "1", "NO_PROXY": "127.0.0.1"}
            url = f"http://127.0.0.1:{self.server_address[1]}/v1"
            env |= {"LLM_BASE_URL": url, "LLM_MODEL": MODEL, "LLM_API_KEY": KEY}
            command, end = [sys.executable, str(program), question], monotonic() + SECONDS
            with open(f"{folder}/out", "w+b") as out, open(f"{folder}/err", "w+b") as err:
                process = Popen(
                    command, stdin=DEVNULL, stdout=out, stderr=err, cwd=program.parent, env=env
                )
                try:
                    while process.poll() is None and monotonic() < end and not self.runaway:
                        self.handle_request()
                    self.status = None if self.runaway else process.poll()  # None: we stopped it
                finally:
                    process.kill()
                    process.wait()
                out.seek(0), err.seek(0)
                self.out = out.read(100_000).decode(errors="replace").strip()
                self.err = err.read(100_000).decode(errors="replace").strip()

    @property
    def runaway(self) -> bool:
        return len(self.requests) > MOST_REQUESTS


class Handler(BaseHTTPRequestHandler):
    server: Run
    timeout = SECONDS

    def do_POST(self) -> None:
        run, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            request = json.loads(body)
            sent = self.path, self.headers["Authorization"], request["model"]
            plain = all(m["role"] for m in request["messages"]) and not request.get("stream")
            if plain and sent == ("/v1/chat/completions", f"Bearer {KEY}", MODEL):
                run.requests.append(request)
                if (choice := run.script(run.requests)) is BUSY:
                    self.send(429, {"error": {"message": "Too many requests."}})
                elif choice is not DROP:
                    self.send(200, {"model": MODEL, "choices": [choice]})
                return
        run.misaddressed = True
        self.send(400, {"error": {"message": "This request does not keep to the contract."}})

    def send(self, status: int, body: Json) -> None:
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        """Keep request logs out of the notebook."""
