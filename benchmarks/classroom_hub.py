"""A throwaway class: Unix accounts, and a JupyterHub on loopback with the recipe's own config."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.cookiejar import DefaultCookiePolicy
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

CONFIG = Path(__file__).resolve().parents[1] / "hub" / "jupyterhub_config.py"

http = requests.Session()
http.trust_env = False
http.headers["Connection"] = "close"
http.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))  # learners share this session


def wait_until(ready: Callable[[], object], what: str, seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if ready():
                return
        time.sleep(0.5)
    raise TimeoutError(f"Waited {seconds:g} s for {what}.")


@contextmanager
def accounts(name: str, count: int) -> Iterator[dict[str, str]]:
    """Learners' names and passwords. The accounts and their homes are removed afterwards."""

    def run(*command: str, text: str = "") -> None:
        subprocess.run(command, input=text.encode(), check=True)

    def remove(*command: str) -> None:
        if (done := subprocess.run(command, capture_output=True)).returncode:
            print(f"Run `{' '.join(command)}` yourself: {done.stderr.decode()}", file=sys.stderr)

    passwords = {f"{name}-{n:02}": secrets.token_hex(16) for n in range(count)}
    with ExitStack() as undo:
        run("groupadd", f"{name}-learners")
        undo.callback(remove, "groupdel", f"{name}-learners")
        run("useradd", "--system", "--shell", "/usr/sbin/nologin", f"{name}-model")
        undo.callback(remove, "userdel", f"{name}-model")
        for learner in passwords:
            run("useradd", "--create-home", "--groups", f"{name}-learners", learner)
            undo.callback(remove, "userdel", "--remove", learner)
        run("chpasswd", text="".join(f"{who}:{word}\n" for who, word in passwords.items()))
        yield passwords


def free_ports(count: int) -> int:
    """The first of a run of ports that nothing is using."""
    for first in range(18600, 19000, count):
        with suppress(OSError), ExitStack() as held:
            for port in range(first, first + count):
                held.enter_context(socket.create_server(("127.0.0.1", port)))
            return first
    raise OSError("No free ports from 18600 to 19000.")


@contextmanager
def hub(name: str, log: Path) -> Iterator[tuple[str, str]]:
    """The addresses of a running hub and of its model server."""
    port = free_ports(4)
    url, model_url = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port + 3}"
    command = [sys.executable, "-m", "jupyterhub", "-f", str(CONFIG)]
    settings = {"PATH": os.environ["PATH"], "KIRANA_HUB_NAME": name, "KIRANA_HUB_PORT": str(port)}
    with (
        TemporaryDirectory() as state,
        log.open("wb") as out,
        subprocess.Popen(command, cwd=state, env=settings, stdout=out, stderr=out) as process,
    ):
        try:
            wait_until(lambda: http.get(url + "/hub/health").ok, f"the hub (see {log})", 60)
            wait_until(lambda: http.get(model_url).ok, f"the model server (see {log})", 60)
            yield url, model_url
        finally:
            process.terminate()  # the hub stops its proxy, its model and the learners' servers
