"""`kirana-lab model`: install the course model, stop it, or serve it to a class."""

import os
import re
import signal
import sys

from helpers.cli.terminal import ask_permission, tell
from helpers.course import install, keeper, runtime

DOWNLOAD_REFUSED = 3  # an exit status of its own, so that a script can tell the two failures apart


def is_address(text: str) -> bool:
    """Given half an address, Ollama fills in its usual port, or listens on every network."""
    parts = re.fullmatch(r"([\w.-]+|\[[\w:]+\]):([0-9]{1,5})", text)
    return parts is not None and 0 < int(parts[2]) < 65536


def offer_to_remove_old_model() -> None:
    if not (others := install.other_models()):
        return
    names = ", ".join(f"{manifest.parent.name}:{manifest.name}" for manifest in others)
    tell(f"{runtime.home()} holds a model that this course no longer uses ({names}).")
    if not sys.stdin.isatty():  # a script must neither wait for a reply nor give one by accident
        tell("It is kept. To be asked about deleting it, run this command at a terminal.")
    elif ask_permission("Type yes to delete it, or press Enter to keep it: ").strip() == "yes":
        tell(f"Deleted. That freed {install.remove_other_models() / 1e9:.1f} GB.")
    else:
        tell("It is kept.")


def model(stop: bool, serve: str | None) -> int:
    if stop:
        install.stop()
        tell("The course model is stopped. It starts again when a question needs it.")
        return 0
    if serve is not None and not is_address(serve):
        tell("--serve needs a host and a port, such as 127.0.0.1:8003.")
        return 2
    try:
        if not (serve and runtime.installed()):  # a class's server may not write to its folder
            if not serve:  # first, since the new model may need the space
                offer_to_remove_old_model()
            install.install()
    except install.DownloadRefused as error:
        tell(str(error))
        return DOWNLOAD_REFUSED
    if not serve:
        return 0
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that `finally` stops Ollama
    tell(f"Serving on {serve}. Learners set KIRANA_LAB_RUNTIME={serve}. Ctrl+C stops it.")
    if os.access(runtime.home() / "models", os.W_OK):
        tell("Anyone who can reach it can delete the model. docs/classroom-server.md has the fix.")
    ollama = keeper.launch(serve)
    try:
        return ollama.wait()
    finally:
        if ollama.poll() is None:  # if it never started, that address is another program's
            keeper.stop(ollama, f"http://{serve}")
