"""`kirana-lab model`: install the course model, stop it, or serve it to a class."""

import signal
import sys

from helpers.cli.terminal import tell
from helpers.models.course import install, keeper

DOWNLOAD_REFUSED = 3  # an exit status of its own, so that a script can tell the two failures apart


def model(stop: bool, serve: str | None) -> int:
    if stop:
        install.stop()
        tell("The course model is stopped. It starts again when a question needs it.")
        return 0
    try:
        install.install()
    except install.DownloadRefused as error:
        tell(str(error))
        return DOWNLOAD_REFUSED
    if not serve:
        return 0
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that `finally` stops Ollama
    tell(f"Serving on {serve}. Learners set KIRANA_LAB_RUNTIME={serve}. Ctrl+C stops it.")
    ollama = keeper.launch(serve)
    try:
        return ollama.wait()
    finally:
        keeper.stop(ollama, f"http://{serve}")
