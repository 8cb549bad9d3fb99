"""The one process that owns the private Ollama, and stops it when it has been idle for a while."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from filelock import FileLock, Timeout

from helpers.course import runtime

IDLE_SECONDS = 20 * 60


def launch(address: str) -> subprocess.Popen[bytes]:
    """Start Ollama with settings and files of its own, apart from any that the user has."""
    home = runtime.home()
    settings = {
        **{k: v for k, v in os.environ.items() if not k.startswith(("OLLAMA_", "LLM_"))},
        "HOME": str(home),
        "USERPROFILE": str(home),
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_KEEP_ALIVE": "-1",
    }
    # No Windows flags: it shares our console, which is hidden, or under --serve gets Ctrl+C.
    # Its log goes where our errors go. On Windows only streams that are named are handed on.
    command = [str(runtime.program()), "serve"]
    return subprocess.Popen(command, env=settings, stdin=subprocess.DEVNULL, stdout=2, stderr=2)


def stop(ollama: subprocess.Popen[bytes], url: str) -> None:
    """Unload first: on Windows, ending Ollama would leave the model's own process behind."""
    with suppress(OSError, ValueError, LookupError):
        for model in runtime.direct.get(url + "/api/ps", timeout=5).json()["models"]:
            unload = {"model": model["name"], "keep_alive": 0}
            runtime.direct.post(url + "/api/generate", json=unload, timeout=5)
    ollama.terminate()
    ollama.wait()


def in_use() -> bool:
    try:
        return time.time() - (runtime.home() / "last-used").stat().st_mtime < IDLE_SECONDS
    except FileNotFoundError:  # `kirana-lab model --stop` removes the file
        return False


def keep() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    os.truncate(runtime.home() / "runtime.log", 0)
    ollama = launch(f"127.0.0.1:{port}")
    try:
        (runtime.home() / "port").write_text(str(port), encoding="utf-8")
        while ollama.poll() is None and in_use():
            time.sleep(0.5)
        return 0 if ollama.poll() is None else 1
    finally:
        (runtime.home() / "port").unlink(missing_ok=True)
        stop(ollama, f"http://127.0.0.1:{port}")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that `finally` stops Ollama
    with suppress(Timeout), FileLock(runtime.home() / "keeper.lock", timeout=0):
        sys.exit(keep())
