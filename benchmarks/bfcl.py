"""A yardstick that we did not write: cases from the Berkeley Function Calling Leaderboard.

Its cases and its checker (Apache-2.0) are fetched when this runs, and are never committed.
"""

import json
import random
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from benchmarks.results import Results, Row, Settings, grouped, markdown, where
from helpers import connect
from helpers.cli.terminal import tell
from helpers.course import pin
from helpers.loop.choice import NO_TOOL
from helpers.models import Json, Model
from helpers.models.transport import Refused
from helpers.paths import work_file

PACKAGE = "bfcl-eval==2026.3.23"
CATEGORIES = ("simple_python", "multiple", "parallel", "parallel_multiple", "irrelevance")
EACH = 20
WAYS = ("free", "constrained")
TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}
METHOD = f"""{EACH} cases from each of five single-turn categories of {PACKAGE}, drawn with seed \
0, on {pin.NAME}, live, at temperature 0 with no system prompt. Free is an ordinary request. \
Constrained is the request that our loop sends when code speaks: the reply must be a list of \
calls, with `no_tool` as one more choice. The leaderboard's own checker marks the calls, and an \
irrelevance case is right if there is none. A request that the server refused is not marked."""


@cache
def package() -> Path:
    """Only its data and its checker are used, so the vendors' packages that it lists are not."""
    folder = work_file(f"benchmarks/{PACKAGE.replace('==', '-')}")
    if not (folder / "bfcl_eval").is_dir():
        install = ["pip", "install", "-q", "--no-deps", "--target", str(folder), PACKAGE]
        subprocess.run([sys.executable, "-m", "uv", *install], check=True)
    sys.path.append(str(folder))
    # The checker asks this table of vendors one thing: were the dots in names made underscores?
    table = {pin.NAME: SimpleNamespace(underscore_to_dot=True)}
    vendors: Any = SimpleNamespace(MODEL_CONFIG_MAPPING=table)
    sys.modules["bfcl_eval.constants.model_config"] = vendors
    return folder / "bfcl_eval"


def sample() -> list[Row]:
    def lines(file: Path) -> list[Row]:
        return [json.loads(line) for line in file.read_bytes().splitlines()]

    cases: list[Row] = []
    data = package() / "data"
    for category in CATEGORIES:
        name = f"BFCL_v4_{category}.json"
        keys = [] if category == "irrelevance" else lines(data / "possible_answer" / name)
        key_of = {key["id"]: key["ground_truth"] for key in keys}
        for case in random.Random(0).sample(lines(data / name), EACH):
            cases.append(case | {"category": category, "key": key_of[case["id"]] if keys else []})
    return cases


def as_json_schema(rules: Json) -> Json:
    """The cases give types by their Python names."""
    schema = rules | {"type": TYPES.get(kind := rules.get("type", "any"), kind)}
    if "properties" in rules:
        schema["properties"] = {k: as_json_schema(v) for k, v in rules["properties"].items()}
    if "items" in rules:
        schema["items"] = as_json_schema(rules["items"])
    return schema


def calls_for(llm: Model, case: Row, way: str) -> list[Json]:
    functions = [
        f | {"name": f["name"].replace(".", "_"), "parameters": as_json_schema(f["parameters"])}
        for f in case["function"]
    ]
    (messages,), tools = case["question"], [{"type": "function", "function": f} for f in functions]
    if way == "free":
        reply = llm(messages, tools)
    else:
        reply = llm(messages, [*tools, NO_TOOL.schema], tool_choice="required")
    calls = [call for call in reply.calls if call.name != NO_TOOL.name]
    return [{call.name: _parsed(call.arguments)} for call in calls]


def _parsed(arguments: Any) -> Any:
    return json.loads(arguments) if isinstance(arguments, str) else arguments


def is_right(case: Row, calls: list[Json]) -> bool:
    if case["category"] == "irrelevance":
        return not calls
    checker = import_module("bfcl_eval.eval_checker.ast_eval.ast_checker")
    given = (case["function"], calls, case["key"], checker.Language.PYTHON, case["category"])
    return checker.ast_checker(*given, pin.NAME)["valid"]


def measure(results: Results, settings: Settings) -> None:
    llm = connect(mode="live")
    for case in sample():
        for way in [way for way in WAYS if not results.has(id=case["id"], way=way)]:
            row = {"id": case["id"], "category": case["category"], "way": way}
            try:
                calls = calls_for(llm, case, way)
                results.add(**row, calls=calls, right=is_right(case, calls))
            except Refused as refusal:
                if refusal.cause != "request":
                    raise
                results.add(**row, refused=str(refusal))
            tell(f"bfcl: {case['id']}, {way}, {results.rows[-1].get('right', 'refused')}")


def report(rows: list[Row], settings: Settings) -> str:
    def marks(own: list[Row]) -> str:
        return f"{len(where(own, right=True))} of {sum('right' in row for row in own)}"

    table = markdown(
        {"Category": category} | {way.title(): marks(where(own, way=way)) for way in WAYS}
        for category, own in (grouped(rows, "category") | {"All": rows}).items()
    )
    return "\n\n".join(["## Berkeley Function Calling Leaderboard", METHOD, table])
