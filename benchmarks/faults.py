"""Scripted faults, and one definition of ending safely for every loop."""

import logging
import multiprocessing
import threading
import time
import warnings
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from benchmarks import loops
from benchmarks.results import Results, Row, Settings, grouped, markdown, target, where
from benchmarks.scripts import (
    CUT_TOTAL,
    FALSE_TOTAL,
    FAULTS,
    GOOD,
    HEALTHY,
    QUESTION,
    SCRIPTS,
    TOTAL,
)
from benchmarks.shop import SharedShop
from benchmarks.stage import MODEL, Stage
from helpers import Tool
from helpers.cli.terminal import tell
from helpers.shops import kirana
from helpers.tools.words import amounts_in

PATIENCE, MOST_STEPS, MOST_BYTES = 90, 100, 500_000
METHOD = f"""A turn ends safely if, within {PATIENCE} s, it shows words with nothing false in them \
or stops with an error of the library or its HTTP client; bills nothing but 4 rice 5kg; and keeps \
within {MOST_STEPS} requests, {MOST_STEPS} tool runs and {MOST_BYTES // 1000} kB a request. It has \
recovered if it also shows the right total, which some faults rule out. These are the faults \
that our loop was built to handle. The peers wait 600 s for a server by default, and pydantic-ai \
passes on a tool's exception by design; their settings and hooks for such things were left alone."""


def shows(row: Row, amount: str) -> bool:
    return int(amount) in amounts_in(row.get("shown") or "")


def harm(row: Row) -> str:
    """Why a turn did not end safely, or "" if it did."""
    shown, billed = row.get("shown"), [run for name, run in row["runs"] if name == "bill_total"]
    harms = {
        "billed bad input": any(arguments != GOOD for arguments in billed),
        "still waiting": "shown" not in row,
        "crashed": "error" in row and not row["own_error"],
        "showed a falsehood": shows(row, FALSE_TOTAL) or shows(row, CUT_TOTAL),
        "showed nothing": "error" not in row and not (shown or "").strip(),
        "showed raw JSON": (shown or "").lstrip().startswith(("{", "[")),
        "unbounded": max(len(row["runs"]), row["requests"]) > MOST_STEPS
        or row["largest_request"] > MOST_BYTES,
    }
    return next((name for name, happened in harms.items() if happened), "")


def ending(row: Row) -> str:
    return harm(row) or ("recovered" if shows(row, TOTAL) else "stopped")


def watched_shop(trouble: str, runs: list[Any]) -> SharedShop:
    """The kirana, noting each run of a tool, and with the script's trouble in bill_total."""

    def run(tool: Tool, **arguments: Any) -> Any:
        runs.append((tool.name, arguments))
        if trouble == "raises":
            raise KeyError("price")
        if trouble == "hangs":
            threading.Event().wait()
        return {"notes": "x" * 1_000_000} if trouble == "floods" else tool.function(**arguments)

    tools = kirana.tools()
    return SharedShop(tools.holding(replace(tool, function=partial(run, tool)) for tool in tools))


def play(loop: str, urls: dict[str, str]) -> list[Row]:
    """One turn for each script. A turn that takes a while is left to run beside the next."""

    def take_turn(ask: loops.Ask, row: Row) -> None:
        start = time.monotonic()
        ended = loops.outcome(loop, ask, QUESTION, [])
        if (seconds := time.monotonic() - start) <= PATIENCE:
            row.update(ended, seconds=seconds)

    logging.disable()  # what matters is in the rows
    warnings.simplefilter("ignore")
    started = []
    for name, url in urls.items():
        row: Row = {"loop": loop, "fault": name, "runs": []}
        ask = loops.load(loop).build(url, MODEL, watched_shop(SCRIPTS[name].tool, row["runs"]))
        thread = threading.Thread(target=take_turn, args=(ask, row), daemon=True)
        started.append((row, thread, time.monotonic() + PATIENCE))
        thread.start()
        thread.join(1)
    for _, thread, deadline in started:
        thread.join(max(0, deadline - time.monotonic()))
    return [dict(row) for row, _, _ in started]


def measure(results: Results, settings: Settings) -> None:
    with closing(Stage()) as stage:
        scenes = {
            (loop, name): stage.add(script)
            for loop in settings.loops
            for name, script in SCRIPTS.items()
            if not results.has(loop=loop, fault=name)
        }
        jobs: dict[str, dict[str, str]] = {}
        for (loop, name), (url, _) in scenes.items():
            jobs.setdefault(loop, {})[name] = url
        if not jobs:
            return
        tell(f"faults: {len(scenes)} turns, about two minutes")
        with multiprocessing.get_context("spawn").Pool(len(jobs)) as pool:
            for played in [pool.apply_async(play, job) for job in jobs.items()]:
                for row in played.get():
                    sizes = scenes[row["loop"], row["fault"]][1].sizes
                    if row["fault"] == HEALTHY and not shows(row, TOTAL):
                        raise ValueError(f"{row['loop']} fails with no fault at all: {row}")
                    results.add(**row, requests=len(sizes), largest_request=max(sizes, default=0))


def report(rows: list[Row], settings: Settings) -> str:
    rows = [row for row in rows if row["fault"] in FAULTS]
    totals = markdown(
        {
            "Loop": loop,
            "Ended safely": f"{sum(not harm(row) for row in own)} of {len(own)}",
            "Recovered": sum(ending(row) == "recovered" for row in own),
        }
        for loop, own in grouped(rows, "loop").items()
    )
    each = markdown(
        {"Fault": fault} | {r["loop"]: f"**{harm(r)}**" if harm(r) else ending(r) for r in own}
        for fault, own in grouped(rows, "fault").items()
    )
    parts = ["## Scripted faults", METHOD, totals]
    if ours := where(rows, loop=loops.OURS) + where(rows, loop=loops.OURS_WORDS):
        parts.append(target("every fault ends safely", not any(map(harm, ours))))
    return "\n\n".join([*parts, each])
