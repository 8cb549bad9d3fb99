"""`kirana-lab serve`: the course server at a fixed address, for a learner's own programs."""

import time

from helpers.cli.terminal import show, tell
from helpers.course import pin, runtime, server
from helpers.models.settings import setting

SHELLS = {
    "Linux or macOS": "export {}={}",
    "Windows PowerShell": '$env:{} = "{}"',
    "Windows Command Prompt": "set {}={}",
}


def serve(port: int) -> int:
    mode = setting("LLM_MODE") or "auto"
    if mode not in ("auto", "recorded", "live"):
        tell(f"LLM_MODE is {mode!r}. Set it to recorded or live, or leave it unset.")
        return 2
    try:
        url = server.start(mode, port)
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
