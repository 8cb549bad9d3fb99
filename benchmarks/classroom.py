"""A whole class on the JupyterHub recipe. docs/classroom-server.md says how to run it.

It needs Linux and root, because it makes a Unix account for each learner and then removes it.
Any cell that raises, and any check that fails, ends the run with an error.
"""

import argparse
import json
import os
import re
import secrets
import signal
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.classroom_hub import accounts, http, hub
from benchmarks.classroom_learner import Kernel, Learner

TRY_FILES = """
import json, os
def allowed(action, *arguments):
    try:
        action(*arguments)
    except PermissionError:
        return False
    return True
def tries(name):
    folder = os.path.expanduser(f"~{{name}}/kirana-lab/")
    opens = [({lesson!r}, "r"), ({lesson!r}, "a"), ("new.txt", "w")]
    done = [allowed(lambda: open(folder + file, mode).close()) for file, mode in opens]
    return [*done, allowed(os.listdir, folder)]
print(json.dumps({{name: tries(name) for name in {names!r}}}))
"""
ASK = "print(run_turn(connect(mode='live'), kirana.tools(), {!r}).status)"
ITEMS = ("rice 5kg", "sunflower oil 1l")
WORDINGS = ("Please bill me for {} {}.", "What would {} {} come to?", "I need {} {}. How much?")


def check(passed: bool, claim: str) -> None:
    if not passed:
        sys.exit(f"FAILED: {claim}")
    print(f"Checked: {claim}")


def report(what: str, values: Iterable[float], unit: str) -> None:
    ordered = sorted(values)
    print(f"{what}: median {median(ordered):.1f}, {ordered[0]:.1f} to {ordered[-1]:.1f} {unit}")


def at_once(action: Callable[..., Any], *columns: list[Any]) -> list[Any]:
    with ThreadPoolExecutor(len(columns[0])) as pool:
        return list(pool.map(action, *columns))


def megabytes(process: psutil.Process) -> float:
    """PSS: a page that several processes share is divided between them."""
    return process.memory_full_info().pss / 1e6


def study(learner: Learner, lesson: str) -> dict[str, float]:
    """Run every cell, then sign the notebook and save it."""
    start = time.perf_counter()
    notebook = learner.api("GET", f"contents/{lesson}")["content"]
    cells = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    with learner.kernel(lesson) as kernel:
        for cell in cells:
            kernel.run(cell)
        seconds = time.perf_counter() - start
        process = psutil.Process(int(kernel.run("import os; print(os.getpid())")))
        memory = {"kernel": megabytes(process), "server": megabytes(process.parent())}
    notebook["cells"][0]["source"] += f"\n\n{learner.name}"
    learner.api("PUT", f"contents/{lesson}", {"type": "notebook", "content": notebook})
    return {"seconds": seconds, "cells": len(cells), **memory}


def signed(learner: Learner, lessons: list[str]) -> bool:
    notebooks = [learner.api("GET", f"contents/{lesson}")["content"] for lesson in lessons]
    return all(n["cells"][0]["source"].endswith(f"\n\n{learner.name}") for n in notebooks)


def kept_apart(learner: Learner, neighbour: Learner, names: list[str], lesson: str) -> bool:
    """Each try must work on the learner's own files, and on nobody else's."""
    with learner.kernel(lesson) as kernel:
        tries = json.loads(kernel.run(TRY_FILES.format(names=names, lesson=lesson)))
        transport = kernel.run("print(get_ipython().kernel.parent.transport)").strip()
    path = f"/user/{neighbour.name}/api/contents/{lesson}"
    overwrite = {"type": "file", "format": "text", "content": ""}
    responses = learner.request("GET", path), learner.request("PUT", path, overwrite)
    statuses = {response.status_code for response in responses}
    own_only = tries == {name: [name == learner.name] * 4 for name in names}
    return own_only and statuses <= {403, 404} and transport == "ipc"


def recorded_lessons(learners: list[Learner], lessons: list[str], model_url: str) -> None:
    rows = at_once(lambda learner: [study(learner, lesson) for lesson in lessons], learners)
    print(f"{sum(row['cells'] for own in rows for row in own)} cells ran, and none raised.")
    for lesson, column in zip(lessons, zip(*rows, strict=True), strict=True):
        report(f"{lesson}, every cell", (row["seconds"] for row in column), "s")
        report(f"{lesson}, kernel", (row["kernel"] for row in column), "MB")
    report("A learner's server", (own[-1]["server"] for own in rows), "MB")
    check(not http.get(model_url + "/api/ps").json()["models"], "no lesson needed the live model")
    names, neighbours = [learner.name for learner in learners], learners[1:] + learners[:1]
    apart = at_once(lambda a, b: kept_apart(a, b, names, lessons[0]), learners, neighbours)
    check(all(apart), "learners can read and change their own files, and nobody else's")
    learners[0].stop_server()
    learners[0].log_in()
    check(all(signed(learner, lessons) for learner in learners), "edits stay, after a restart too")


def model_is_read_only(model_url: str) -> None:
    """Ollama has no accounts, so these requests are the same whoever sends them."""

    def models() -> dict[str, str]:
        return {m["name"]: m["digest"] for m in http.get(model_url + "/api/tags").json()["models"]}

    before = models()
    name, changed = next(iter(before)), {"system": "Changed.", "stream": False}
    tries = [
        http.post(model_url + "/api/create", json={"model": name, "from": name, **changed}),
        http.post(model_url + "/api/copy", json={"source": name, "destination": "copy"}),
        http.delete(model_url + "/api/delete", json={"model": name}),
    ]
    refused = all(re.search("permission denied|not permitted", tried.text) for tried in tries)
    check(refused and models() == before, "the model cannot be replaced, copied or deleted")


def ask(kernel: Kernel, question: str) -> tuple[float, str]:
    start = time.perf_counter()
    status = kernel.run(ASK.format(question)).strip()
    if status == "model_error":
        raise RuntimeError(f"The model gave no reply to {question!r}.")
    return time.perf_counter() - start, status


def live_questions(learners: list[Learner], crowds: list[int], lesson: str) -> None:
    questions = cycle(w.format(n, item) for n in range(2, 7) for w in WORDINGS for item in ITEMS)
    imports = "from helpers import connect, run_turn; from helpers.shops import kirana"
    for label, crowd in [("loading the model", 1), *(("live at once", n) for n in crowds)]:
        with ExitStack() as stack:
            kernels = [stack.enter_context(one.kernel(lesson)) for one in learners[:crowd]]
            at_once(lambda kernel: kernel.run(imports), kernels)
            asked = at_once(ask, kernels, [next(questions) for _ in kernels])
        seconds, statuses = zip(*asked, strict=True)
        report(f"{crowd} {label}, {statuses.count('answered')} answered", seconds, "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--lessons", nargs="*", default=["00", "01", "02", "03", "04", "05", "08"])
    parser.add_argument("--live", nargs="*", type=int, default=[1, 4, 8], help="how many at once")
    parser.add_argument("--log", type=Path, default=Path("hub.log"))
    options = parser.parse_args()
    if os.geteuid() != 0 or options.learners < max([2, *options.live]):
        parser.error(
            "Run it as root, with two learners or more, and no fewer than --live asks for."
        )
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the accounts are removed
    name = f"kbench{secrets.token_hex(2)}"
    with accounts(name, options.learners) as passwords, hub(name, options.log) as (url, model_url):
        learners = [Learner(url, *account) for account in passwords.items()]
        report("First login, all at once", at_once(Learner.log_in, learners), "s")
        files = [file["path"] for file in learners[0].api("GET", "contents/notebooks")["content"]]
        lessons = [f for n in options.lessons for f in files if f.startswith(f"notebooks/{n}_")]
        check(len(lessons) == len(options.lessons), "the copy has the lessons asked for")
        if lessons:
            recorded_lessons(learners, lessons, model_url)
        model_is_read_only(model_url)
        if options.live:
            live_questions(learners, options.live, "notebooks/live.ipynb")
        for who, group in {"hub and proxy": "root", "model server": f"{name}-model"}.items():
            ours = [p for p in psutil.Process().children(recursive=True) if p.username() == group]
            print(f"The {who}: {sum(map(megabytes, ours)):.0f} MB")


if __name__ == "__main__":
    main()
