"""`kirana-lab serve`: the course server at a fixed address, for a learner's own programs."""

import os
import time
from functools import partial

from helpers.cli.terminal import show, tell
from helpers.course import pin, recordings, runtime, server
from helpers.models import Json
from helpers.models.settings import setting

SHELLS = {
    "Linux or macOS": "export {}={}",
    "Windows PowerShell": '$env:{} = "{}"',
    "Windows Command Prompt": "set {}={}",
}


class Steady(server.Handler):
    """A program that names no temperature gets the lessons' own, and so their recordings too."""

    def ask_runtime(self, name: str, request: Json) -> None:
        if self.path != "/api/chat" and request.get("temperature") is None:
            request = request | {"temperature": 0}
            name = recordings.file_name(self.path, request)
            if self.mode != "live" and (recording := recordings.load(name)):
                return self.send(recording["status"], "recorded", recording["response"])
        super().ask_runtime(name, request)


class AtPort(server.LoopbackServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would share a port that is in use

    def __init__(self, mode: str, port: int) -> None:
        self.port = port
        super().__init__(partial(Steady, mode))

    def server_bind(self) -> None:
        self.server_address = ("127.0.0.1", self.port)
        super().server_bind()


def serve(port: int) -> int:
    mode = setting("LLM_MODE") or "auto"
    if mode not in ("auto", "recorded", "live"):
        tell(f"LLM_MODE is {mode!r}. Set it to recorded or live, or leave it unset.")
        return 2
    try:
        url = AtPort(mode, port).url
    except (OSError, OverflowError) as error:
        tell(f"Port {port} cannot be used ({error}). Add --port 0 to take any free one.")
        return 1
    if mode == "recorded":
        tell("LLM_MODE is recorded, so only the lessons' own requests get a reply.")
    elif not runtime.available():
        tell(f"Only the lessons' own requests get a reply without the course model. {runtime.HOW}")
    tell("Leave this running, and paste your system's two lines into another terminal.")
    for shell, line in SHELLS.items():
        show(f"\n{shell}:\n{line.format('LLM_BASE_URL', url + '/v1')}")
        show(line.format("LLM_MODEL", pin.NAME))
    tell("\nNo key is needed. Only this computer can connect. Ctrl+C stops it.")
    while True:
        time.sleep(3600)
