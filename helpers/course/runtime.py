"""Finding the private Ollama that runs the course model, and starting it on demand."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import requests
from platformdirs import user_cache_path

from helpers.course import pin
from helpers.models.reply import ModelError
from helpers.paths import IN_CHECKOUT

ELSEWHERE = " (or `python start.py model` in any other)" if IN_CHECKOUT else ""
HOW = (
    f"To install it (once, a 6.3 GB download), run this in JupyterLab's terminal{ELSEWHERE}:\n"
    "    kirana-lab model"
)

direct = requests.Session()
direct.trust_env = False  # the runtime is on this computer or this network: no proxy


def home() -> Path:
    """The folder that holds the runtime and the weights. Deleting it uninstalls both."""
    chosen = os.environ.get("KIRANA_LAB_HOME")
    return Path(chosen).resolve() if chosen else user_cache_path("kirana-lab", appauthor=False)


def program() -> Path | None:
    """Ollama itself, wherever this platform's package put it."""
    places = ("bin/ollama", "Library/bin/ollama.exe", "bin/ollama.exe")
    return next((path for p in places if (path := home() / "ollama" / p).is_file()), None)


def installed_marker() -> Path:
    return home() / (pin.WEIGHTS.replace(":", "-") + ".installed")


def installed() -> bool:
    return installed_marker().exists() and program() is not None


def shared_url() -> str:
    """The address of a runtime that a whole class shares, if one is set."""
    url = os.environ.get("KIRANA_LAB_RUNTIME", "").strip().rstrip("/")
    return url if "://" in url or not url else "http://" + url


def available() -> bool:
    return bool(shared_url()) or installed()


def running_url() -> str | None:
    with suppress(OSError, ValueError):
        url = f"http://127.0.0.1:{int((home() / 'port').read_text(encoding='utf-8'))}"
        if direct.get(url + "/api/version", timeout=10).ok:
            return url
    return None


def keep_awake() -> None:
    (home() / "last-used").touch()


def start() -> str:
    """The address of this user's runtime. If none is running, start its keeper and wait."""
    keep_awake()
    deadline, keeper = time.monotonic() + 60, None
    while (url := running_url()) is None:
        if time.monotonic() > deadline or (keeper and keeper.poll()):
            raise ModelError(
                f"The course model did not start. The reason is in {home() / 'runtime.log'}.\n"
                "Run `kirana-lab doctor`. Recorded lessons work without it."
            )
        if keeper is None or keeper.poll() == 0:  # 0: another keeper holds the lock
            with open(home() / "runtime.log", "ab") as log:
                keeper = subprocess.Popen(
                    [sys.executable, "-m", "helpers.course.keeper"],
                    env={**os.environ, "KIRANA_LAB_HOME": str(home())},
                    cwd=Path(__file__).parents[2],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,  # so that it outlives this kernel
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        time.sleep(0.1)
    return url


def add_template(url: str) -> None:
    """Give the weights the course's template. It is instant, and harmless to repeat."""
    recipe = {"from": pin.WEIGHTS, "template": pin.TEMPLATE, "parameters": pin.PARAMETERS}
    body = {"model": pin.TAG, "stream": False, **recipe}
    direct.post(url + "/api/create", json=body, timeout=120).raise_for_status()


@contextmanager
def post(path: str, data: bytes) -> Iterator[requests.Response]:
    url = shared_url() or start()
    try:
        if not direct.post(url + "/api/show", json={"model": pin.TAG}, timeout=(5, 60)).ok:
            add_template(url)
        with direct.post(url + path, data=data, stream=True, timeout=(5, 900)) as response:
            yield response
    except requests.RequestException as error:
        fix = "Check KIRANA_LAB_RUNTIME" if shared_url() else "Ask again, or run `kirana-lab model`"
        raise ModelError(
            f"The course model did not answer ({type(error).__name__}). {fix}.\n"
            "Recorded lessons work without it."
        ) from None
