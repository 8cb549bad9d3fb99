"""One learner, who uses the hub as JupyterLab does: its REST API and a kernel's websocket."""

import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import requests
import websocket

from benchmarks.classroom_hub import http, wait_until


class Kernel:
    def __init__(self, channel: websocket.WebSocket) -> None:
        self.channel, self.session = channel, uuid4().hex

    def run(self, code: str) -> str:
        """Run a cell and return what it printed. An error in the cell is raised here."""
        cell = uuid4().hex
        header = {"msg_id": cell, "msg_type": "execute_request", "session": self.session}
        request = {
            "channel": "shell",
            "header": {**header, "version": "5.3"},
            "parent_header": {},
            "metadata": {},
            "content": {"code": code, "silent": False, "allow_stdin": False},
        }
        self.channel.send(json.dumps(request))
        printed, replied, idle = "", False, False
        while not (replied and idle):
            message = json.loads(self.channel.recv())
            if message["parent_header"].get("msg_id") != cell:
                continue
            kind, content = message["msg_type"], message["content"]
            if kind == "execute_reply" and content["status"] != "ok":
                raise RuntimeError(f"{content.get('ename')}: {content.get('evalue')}\nin:\n{code}")
            if kind == "stream" and content["name"] == "stdout":
                printed += content["text"]
            replied |= kind == "execute_reply"
            idle |= content.get("execution_state") == "idle"
        return printed


@dataclass
class Learner:
    hub: str
    name: str
    password: str
    token: str = ""

    def request(self, method: str, path: str, body: Any = None) -> requests.Response:
        headers = {"Authorization": f"token {self.token}"} if self.token else {}
        return http.request(method, self.hub + path, json=body, headers=headers, timeout=300)

    def api(self, method: str, path: str, body: Any = None) -> Any:
        """Ask this learner's own server, or the hub if the path starts with a slash."""
        path = path if path.startswith("/") else f"/user/{self.name}/api/{path}"
        response = self.request(method, path, body)
        response.raise_for_status()
        return response.json() if response.content else None

    def log_in(self) -> float:
        """Returns the seconds until this learner's JupyterLab was ready."""
        start, account = time.perf_counter(), f"/hub/api/users/{self.name}"
        login = {"auth": {"username": self.name, "password": self.password}}
        if not self.token:
            self.fill_in_login_form()
            self.token = self.api("POST", account + "/tokens", login)["token"]
        self.api("POST", account + "/server")
        wait_until(lambda: self.api("GET", account)["server"], f"{self.name}'s server")
        return time.perf_counter() - start

    def fill_in_login_form(self) -> None:
        with requests.Session() as browser:
            browser.trust_env, page = False, self.hub + "/hub/login"
            browser.get(page)
            form = {"username": self.name, "password": self.password, **browser.cookies.get_dict()}
            browser.post(page, data=form, allow_redirects=False).raise_for_status()

    def stop_server(self) -> None:
        account = f"/hub/api/users/{self.name}"
        self.api("DELETE", account + "/server")
        wait_until(lambda: not self.api("GET", account)["servers"], f"{self.name} to stop")

    @contextmanager
    def kernel(self, notebook: str) -> Iterator[Kernel]:
        wanted = {"path": notebook, "type": "notebook", "kernel": {"name": "python3"}}
        session = self.api("POST", "sessions", wanted)
        path = f"/user/{self.name}/api/kernels/{session['kernel']['id']}/channels"
        channel = websocket.create_connection(
            self.hub.replace("http", "ws", 1) + path,
            header=[f"Authorization: token {self.token}"],
            timeout=900,
            http_no_proxy=["127.0.0.1"],
            skip_utf8_validation=True,
        )
        with closing(channel):
            yield Kernel(channel)
        self.api("DELETE", f"sessions/{session['id']}")
