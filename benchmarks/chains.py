"""Chains of dependent calls at the store and the outdoor shop, on the live course model.

A set is a JSON file whose "chains" each have an id, a shop, a question and the expected calls.
"""

import json
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import loops
from benchmarks.live import MeteredModel, answers
from benchmarks.results import Results, Row, Settings, grouped, markdown, target, where
from benchmarks.shop import SharedShop
from helpers.cli.terminal import tell
from helpers.course import pin
from helpers.paths import data_file
from helpers.scoring import Score
from helpers.shops import outdoor, store
from helpers.tools import Counter

SHOPS = {"store": store, "outdoor": outdoor}
METHOD = """The {chains} questions on {model}, live, through this loop with its default settings. \
A chain is right if it reaches the result of its last expected call, by any route, and shows it. \
It is false if that tool also ran to another result, such as a total for other products. "Every \
step" counts the right ones that made each expected call on the way."""


def load_chains(name_or_path: str) -> list[Row]:
    named = name_or_path in ("chains_tuning", "chains_held_out", "chains_blind", "chains_fresh")
    path = data_file(f"questions/{name_or_path}.json") if named else Path(name_or_path)
    return json.loads(path.read_bytes())["chains"]


def mark(chain: Row, row: Row) -> Score:
    last = chain["calls"][-1]
    goal = Counter(SHOPS[chain["shop"]].tools()).serve_one(last["tool"], last["arguments"])
    ends = where(row["calls"], name=goal.name, outcome="ran")
    if any(_unordered(call["result"]) != _unordered(goal.result) for call in ends):
        return Score("wrong", f"another result than: {goal.fact}")
    if ends and ends[0]["fact"] in (row["shown"] or ""):
        return Score("right", goal.fact)
    return Score("withheld", f"expected: {goal.fact}")


def _unordered(result: Row) -> dict[str, Any]:
    return {k: sorted(v, key=str) if isinstance(v, list) else v for k, v in result.items()}


def took_every_step(chain: Row, row: Row) -> bool:
    return all(
        any(
            step["arguments"].items() <= call["arguments"].items()
            for call in where(row["calls"], name=step["tool"], outcome="ran")
        )
        for step in chain["calls"][:-1]
    )


def measure(results: Results, settings: Settings) -> None:
    model, run = MeteredModel(settings.cap), {"loop": loops.OURS, "set": settings.chains}
    for chain in load_chains(settings.chains):
        if not results.has(**run, id=chain["id"]):
            shop = SharedShop(SHOPS[chain["shop"]].tools())
            ask = loops.load(loops.OURS).build(model.url, pin.NAME, shop)
            row = model.timed(loops.OURS, ask, shop, [chain["question"]])
            results.add(**run, **{key: chain[key] for key in ("id", "shop", "question")}, **row)
            tell(f"chains: {chain['id']}, {mark(chain, row).verdict}, {row['seconds']:.1f} s")


def report(rows: list[Row], settings: Settings) -> str:
    chains = {chain["id"]: chain for chain in load_chains(settings.chains)}
    rows = [row | vars(mark(chains[row["id"]], row)) for row in where(rows, set=settings.chains)]
    table = markdown(
        {
            "Shop": shop,
            "Asked": len(own),
            "Right": len(where(own, verdict="right")),
            "Every step": sum(
                took_every_step(chains[row["id"]], row) for row in where(own, verdict="right")
            ),
            "False": len(where(own, verdict="wrong")),
            "Withheld": len(where(own, verdict="withheld")),
            "Requests a question": round(mean(len(row["exchanges"]) for row in own), 2),
        }
        for shop, own in grouped(rows, "shop").items()
    )
    met = target("9 in 10 right", 10 * len(where(rows, verdict="right")) >= 9 * len(chains))
    method = METHOD.format(chains=settings.chains, model=pin.NAME)
    return "\n\n".join(["## Chains", method, table, met, answers(rows)])
