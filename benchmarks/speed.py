"""What a loop itself costs, against a server that answers at once."""

import json
import subprocess
import sys
from contextlib import closing
from statistics import median

from benchmarks.loops import OURS, PEERS
from benchmarks.results import Results, Row, Settings, grouped, markdown, target
from benchmarks.scripts import GOOD, QUESTION, TOTAL, Script
from benchmarks.shop import SharedShop
from benchmarks.stage import MODEL, Stage
from helpers.cli.terminal import tell
from helpers.shops import kirana

ROUNDS, WARM_UP, TURNS = 5, 5, 50
MEASURES = {"cpu_ms": ("CPU for a warm turn", 2), "first_ms": ("Import plus first turn", 5)}
METHOD = f"""A turn is one tool call, and two requests (one when code speaks), against a scripted \
server in another process. Each figure is the median (and range) of {ROUNDS} new processes, taken \
in rotation after one that fills the bytecode cache. A process times its import and first turn by \
the clock, takes {WARM_UP} more turns, then times {TURNS} by its CPU. Our loop runs the real shop \
and all its checks; the others are handed the tool's result ready-made."""


def time_loop(stage: Stage, loop: str, turns: int = TURNS) -> Row:
    url, scene = stage.add(Script())
    shop = SharedShop(kirana.tools())
    job = {"loop": loop, "url": url, "model": MODEL, "question": QUESTION}
    result = shop.call("bill_total", **GOOD)
    tools = {"schemas": shop.schemas, "instructions": shop.instructions, "result": result}
    data = json.dumps({**job, **tools, "warm_up": WARM_UP, "turns": turns}).encode()
    command = [sys.executable, "-m", "benchmarks.timed_turns"]
    row = json.loads(subprocess.check_output(command, input=data, timeout=300))
    requests = 1 if loop == OURS else 2
    is_right = all(TOTAL in shown.replace(",", "") for shown in row["shown"])
    if not is_right or len(scene.sizes) != requests * (1 + WARM_UP + turns):
        raise ValueError(f"{loop} did not answer in {requests} requests a turn: {row}")
    return row


def measure(results: Results, settings: Settings) -> None:
    rounds = [(n, loop) for n in range(ROUNDS) for loop in settings.loops]
    to_do = [(n, loop) for n, loop in rounds if not results.has(loop=loop, round=n)]
    with closing(Stage()) as stage:
        for loop in dict.fromkeys(loop for _, loop in to_do):
            time_loop(stage, loop, turns=1)
        for n, loop in to_do:
            tell(f"speed: round {n + 1} of {ROUNDS}, {loop}")
            results.add(loop=loop, round=n, **time_loop(stage, loop))


def report(rows: list[Row], settings: Settings) -> str:
    table: dict[str, Row] = {loop: {"Loop": loop} for loop in grouped(rows, "loop")}
    targets = []
    for field, (title, times) in MEASURES.items():
        middle = {}
        for loop, own in grouped(rows, "loop").items():
            values = [row[field] for row in own]
            middle[loop] = median(values)
            spread = f"{min(values):.1f} to {max(values):.1f}"
            table[loop][f"{title}, ms"] = f"{middle[loop]:.1f} ({spread})"
        if OURS in middle and (peers := [middle[loop] for loop in PEERS if loop in middle]):
            share = middle[OURS] / min(peers)
            wording = f"1/{times} of the best peer's or less ({share:.2f})"
            targets.append(f"{title}. {target(wording, share <= 1 / times)}")
    return "\n\n".join(["## Speed", METHOD, markdown(table.values()), *targets])
