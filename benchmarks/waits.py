"""What learners wait for, timed by the clock in a fresh clone, with a real browser."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import requests

from benchmarks.results import Results, Row, Settings, grouped, markdown
from benchmarks.run import PROGRAMS, ROOT
from benchmarks.scripts import QUESTION, Script
from benchmarks.shop_file import shop_text
from benchmarks.stage import MODEL, Stage
from helpers.cli.launch import FIRST_LESSON
from helpers.cli.terminal import tell

browsing: Any = import_module("tests.browser.lab")  # test code, so it has no types to check
FLAGS = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --LabApp.news_url=None"
COLD = "Fresh clone to an open lesson, cold package cache"
WARM = "Fresh clone to an open lesson, warm package cache"
AGAIN, TESTS = "The next time", "The test command"
REPEATS = 3
PYTHON: str = vars(sys)["_base_executable"]  # what a learner has, which is not in .venv-peers
METHOD = f"""A lesson is open when its kernel is idle in Chromium, which is already running. The \
clone is local; with a cold cache, the time depends on the connection. Run All is timed in the \
browser on recordings, with a new kernel each time, and the first run also compiles what it \
imports. `ask` talks to a scripted server that answers at once, so the model's time is left out. \
Where there are {REPEATS} runs, the median is held to the target."""


class Learner:
    """Someone with a browser and a folder of their own."""

    def __init__(self, home: Path, browser: Any) -> None:
        self.home, self.browser, self.clone = home, browser, home / "course"
        browsing._write_preferences(home, dark=False)
        own = ("JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR")
        self.settings = {**os.environ, **dict.fromkeys(own, str(home))}
        self.settings["LLM_MODE"] = "recorded"
        self.settings.pop("VIRTUAL_ENV", None)

    def start_with_empty_caches(self) -> None:
        self.settings |= {
            name: mkdtemp(dir=self.home) for name in ("UV_CACHE_DIR", "PIP_CACHE_DIR")
        }

    def clone_afresh(self, name: str) -> None:
        self.clone = self.home / name
        subprocess.run(["git", "clone", "-q", str(ROOT), str(self.clone)], check=True)

    def run(self, *command: str | Path, **settings: str) -> Row:
        start = time.monotonic()
        done = subprocess.run(
            command, cwd=self.clone, env=self.settings | settings, capture_output=True
        )
        output = (done.stderr + done.stdout).decode(errors="replace")[-3000:]
        return {"seconds": time.monotonic() - start, "ok": not done.returncode, "output": output}

    @contextmanager
    def in_the_course(self) -> Iterator[Any]:
        """`python start.py`, as far as an open first lesson."""
        command = [PYTHON, "start.py", *FLAGS.split(), "--expose-app-in-browser"]
        with (self.home / "start.log").open("wb") as log:
            server = subprocess.Popen(command, cwd=self.clone, env=self.settings, stderr=log)
        details, self.server_up = self._server_details(server), time.monotonic()
        try:
            with self.browser.new_page() as page:
                page.set_default_timeout(120_000)
                lab = browsing.Lab(page, details)
                lab.open(FIRST_LESSON)
                yield lab
        finally:
            with requests.Session() as direct:
                direct.trust_env = False
                token = {"token": details["token"]}
                direct.post(details["url"] + "api/shutdown", params=token, timeout=60)
            server.wait(60)

    def _server_details(self, server: subprocess.Popen[bytes]) -> Row:
        while server.poll() is None:
            for file in self.home.glob("jpserver-*.json"):
                with suppress(ValueError):  # it may be half written
                    return json.loads(file.read_bytes())
            time.sleep(0.02)
        log = (self.home / "start.log").read_text(encoding="utf-8", errors="replace")
        raise OSError(f"python start.py ended early:\n{log[-2000:]}")

    def open_the_course(self, fresh_clone: str = "") -> Row:
        start = time.monotonic()
        if fresh_clone:
            self.clone_afresh(fresh_clone)
        with self.in_the_course():
            seconds = time.monotonic() - start
            return {"seconds": seconds, "in_browser": start + seconds - self.server_up, "ok": True}


def run_all(lab: Any, notebook: str) -> Row:
    lab.open(notebook)
    start = time.monotonic()
    lab.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    seconds, errors = time.monotonic() - start, lab.errors()
    lab.page.evaluate(f"{browsing.PANEL}.sessionContext.shutdown()")
    return {"seconds": seconds, "ok": not errors, "output": errors}


def time_everything(learner: Learner, results: Results) -> None:
    def due(wait: str, runs: int = REPEATS) -> list[int]:
        return [run for run in range(runs) if not results.has(wait=wait, run=run)]

    def keep(wait: str, run: int, limit: float | None, row: Row) -> None:
        tell(f"waits: {wait}, {row['seconds']:.1f} s{'' if row['ok'] else ', FAILED'}")
        if not results.has(wait=wait, run=run):
            results.add(wait=wait, run=run, limit=limit, **row)

    for run in due(COLD) or [0]:  # everything below needs a clone
        learner.start_with_empty_caches()
        keep(COLD, run, 15, learner.open_the_course(f"cold{run}"))
    for run in due(WARM):
        keep(WARM, run, 15, learner.open_the_course(f"warm{run}"))
    for run in due(AGAIN):
        keep(AGAIN, run, 3, learner.open_the_course())
    with learner.in_the_course() as lab:
        for path in sorted((learner.clone / "notebooks").glob("*.ipynb")):
            for run in due(wait := f"Run All, {path.stem}"):
                keep(wait, run, 3, run_all(lab, f"notebooks/{path.name}"))
    large = learner.home / "large.csv"
    large.write_text(shop_text(99_999, 4, False) + "rice 5kg,380,14\n", encoding="utf-8")
    ask = (learner.clone / ".venv" / PROGRAMS / "kirana-lab", "ask", QUESTION, "--csv")
    with closing(Stage()) as stage:
        model = {"LLM_MODE": "live", "LLM_MODEL": MODEL, "LLM_BASE_URL": stage.add(Script())[0]}
        for rows, shop in {"12": learner.clone / "data" / "kirana.csv", "100,000": large}.items():
            for run in due(wait := f"`kirana-lab ask`, {rows} rows"):
                keep(wait, run, None, learner.run(*ask, shop, **model))
    for run in due(TESTS, 1):
        keep(TESTS, run, 90, learner.run(PYTHON, "start.py", "test"))


def measure(results: Results, settings: Settings) -> None:
    from playwright.sync_api import Error, sync_playwright

    if results.has(wait=TESTS):  # the last one to be timed
        return
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        try:
            browser = playwright.chromium.launch(executable_path=program, args=browsing.QUIET)
            time_everything(Learner(Path(home), browser), results)
        except Error as error:
            raise OSError(f"the browser failed (CHROMIUM names its program): {error}") from None


def report(rows: list[Row], settings: Settings) -> str:
    table = []
    for wait, runs in grouped(rows, "wait").items():
        seconds, limit = [run["seconds"] for run in runs], runs[0]["limit"]
        verdict = "" if limit is None else "met" if median(seconds) <= limit else "MISSED"
        in_browser = [run["in_browser"] for run in runs if "in_browser" in run]
        table.append(
            {
                "Wait": wait,
                "Seconds": f"{median(seconds):.1f}",
                "Of which page and kernel": f"{median(in_browser):.1f}" if in_browser else "",
                "First run": f"{seconds[0]:.1f}" if len(runs) > 1 else "",
                "Target": limit or "",
                "Result": verdict if all(run["ok"] for run in runs) else "FAILED",
            }
        )
    return "\n\n".join(["## What learners wait for", METHOD, markdown(table)])
