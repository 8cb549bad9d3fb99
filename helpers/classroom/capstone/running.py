"""Running a program once, against a scripted server of its own."""

import os
import sys
from pathlib import Path
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import NamedTuple

from helpers.classroom.exercises.scripts import ScriptedServer
from helpers.course.server import Handler
from helpers.models import Json

SECONDS = 30
MODEL, KEY, NO_HELPERS = "scripted", "made-up-key", "It imports helpers."
# Python needs these to start. No other variable is passed on, since any other may hold a key.
KEPT = ("PATH", "HOME", "USERPROFILE", "APPDATA", "SYSTEMROOT", "TEMP", "TMP", "LD_LIBRARY_PATH")


class Server(ScriptedServer):
    def accepts(self, post: Handler, request: Json) -> bool:
        """Only a request that keeps to the capstone's contract."""
        sent = post.requestline.split()[1], post.headers["Authorization"], request["model"]
        plain = all(m["role"] for m in request["messages"]) and not request.get("stream")
        return plain and sent == ("/v1/chat/completions", f"Bearer {KEY}", MODEL)


class Run(NamedTuple):
    program: Path
    server: Server
    status: int | None  # None if we stopped it
    out: str
    err: str


def run_program(program: Path, question: str, server: Server) -> Run:
    with server, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "helpers.py").write_bytes(f"raise SystemExit({NO_HELPERS!r})".encode())
        env = {name: os.environ[name] for name in KEPT if name in os.environ}
        env |= {"PYTHONPATH": folder, "PYTHONUTF8": "1", "NO_PROXY": "127.0.0.1"}
        env |= {"LLM_BASE_URL": f"{server.url}/v1", "LLM_MODEL": MODEL, "LLM_API_KEY": KEY}
        command, end = [sys.executable, str(program), question], monotonic() + SECONDS
        with open(f"{folder}/out", "w+b") as out, open(f"{folder}/err", "w+b") as err:
            child = Popen(
                command, stdin=DEVNULL, stdout=out, stderr=err, cwd=program.parent, env=env
            )
            try:
                while child.poll() is None and monotonic() < end and not server.ran_away:
                    sleep(0.01)
                status = None if server.ran_away else child.poll()
            finally:
                child.kill()
                child.wait()
            out.seek(0), err.seek(0)
            printed = (file.read(100_000).decode(errors="replace").strip() for file in (out, err))
            return Run(program, server, status, *printed)
