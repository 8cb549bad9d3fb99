"""Driving JupyterLab in a real browser."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.cli.own_copy import files_in, put
from helpers.paths import SHIPPED, scratch_settings

PANEL = "jupyterapp.shell.currentWidget"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def copy_of_course(folder):
    """The course with its saved outputs, as a clone has it."""
    for name, data in files_in(SHIPPED).items():
        put(folder / name, data)
    return folder


@contextmanager
def jupyter_lab(folder, dark=False, height=1000, module="jupyterlab", **settings):
    """A Lab on a private JupyterLab whose root is `folder`. Notebooks open untrusted."""
    from playwright.sync_api import sync_playwright

    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        _write_preferences(Path(scratch), dark)
        private = ("JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR")
        environment = {**os.environ, **dict.fromkeys(private, scratch)}
        environment |= scratch_settings(folder) | settings
        flags = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --LabApp.news_url=None"
        command = [sys.executable, "-m", module, *flags.split()]
        command.append("--LabApp.expose_app_in_browser=True")
        server = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        try:
            program = os.environ.get("CHROMIUM") or shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=program, args=QUIET)
            page = browser.new_page(viewport={"width": 1200, "height": height})
            page.set_default_timeout(120_000)
            yield Lab(page, _server_details(Path(scratch)))
        finally:
            server.terminate()
            server.wait()


def _write_preferences(config, dark):
    preferences = {
        "apputils-extension/themes": {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }
    for name, values in preferences.items():
        file = config / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")


def _server_details(runtime):
    for _ in range(1200):
        for file in runtime.glob("jpserver-*.json"):
            if text := file.read_text(encoding="utf-8"):
                return json.loads(text)
        time.sleep(0.1)
    raise TimeoutError("JupyterLab did not start")


class Lab:
    def __init__(self, page, details):
        self.page, self.url, self.token = page, details["url"], details["token"]

    def open(self, notebook):
        self.page.goto(f"{self.url}doc/tree/{notebook}?token={self.token}&reset")
        kernel = f"window.{PANEL}?.sessionContext?.session?.kernel".replace("app.", "app?.")
        self.page.wait_for_function(f"{kernel}?.status === 'idle'")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def run_all(self):
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        self.page.wait_for_timeout(500)

    def errors(self):
        kinds = ("stderr", "error")
        selector = ",".join(f'[data-mime-type="application/vnd.jupyter.{k}"]' for k in kinds)
        return self.page.locator(selector).all_inner_texts()

    def screenshots(self, prefix):
        """The open notebook from top to bottom, as PREFIX-01.png and so on."""
        scroller = self.page.locator(".jp-WindowedPanel-outer:visible")
        whole, window = scroller.evaluate("e => [e.scrollHeight, e.clientHeight]")
        tops = range(0, max(1, whole - window), window - 40)
        for n, top in enumerate(tops, 1):
            scroller.evaluate(f"e => e.scrollTop = {top}")
            self.page.wait_for_timeout(200)
            self.page.screenshot(path=f"{prefix}-{n:02}.png")
        return len(tops)
