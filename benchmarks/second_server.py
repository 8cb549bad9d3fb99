"""Run the loop against a real llama-server, and keep its responses for tests/test_wire_llama.py.

Start the server as docs/servers.md says, with the same settings here, and then:

    python -m benchmarks.second_server tests/llama_server
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import requests

from helpers import connect, run_turn
from helpers.loop.turn import Turn
from helpers.models.client import Connection
from helpers.models.streaming import Streaming
from helpers.shops import kirana

BILL = "What do 4 rice 5kg cost?"
BRIEF = "Use the tool, then answer in one short sentence."


@dataclass
class Case:
    question: str
    stream: bool = False  # and force the tool
    settings: dict[str, Any] = field(default_factory=dict)  # for `connect`

    def run(self, llm: Connection) -> Turn:
        model = Streaming(llm) if self.stream else llm
        return run_turn(
            model,
            kirana.tools()[1:],
            self.question,
            system=BRIEF,
            speaker="model",
            tool_choice="bill_total" if self.stream else "auto",
        )


APIS = ("openai", "responses", "anthropic")
CASES = {
    "wrong_key": Case(BILL, settings={"api_key": "not-the-right-key"}),
    "bad_setting": Case(BILL, settings={"grammar": "not a grammar"}),
    "too_long": Case("\N{MANGO}" * 1990),
    **{api: Case(BILL, settings={"api": api}) for api in APIS},
    **{f"{api}_stream": Case(BILL, stream=True, settings={"api": api}) for api in APIS},
}


def keep_responses(llm: Connection) -> list[dict[str, Any]]:
    """From now on, each response that `llm` reads is also added to the list returned."""
    kept: list[dict[str, Any]] = []
    read = llm.transport.pieces

    def pieces(response: requests.Response) -> Iterator[bytes]:
        body = b"".join(read(response))
        kind = response.headers["Content-Type"]
        kept.append({"status": response.status_code, "type": kind, "body": body.decode()})
        yield body

    llm.transport.pieces = pieces  # type: ignore[method-assign]
    return kept


def main(folder: Path, names: list[str]) -> None:
    if not os.environ.get("LLM_BASE_URL"):
        sys.exit("Set LLM_BASE_URL, LLM_MODEL and LLM_API_KEY for the server first.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in names or CASES:
        case, start = CASES[name], time.perf_counter()
        llm = connect(temperature=0, **case.settings)
        responses = keep_responses(llm)
        turn = case.run(llm)
        saved = json.dumps(responses, indent=1)
        (folder / f"{name}.json").write_text(saved + "\n", encoding="utf-8", newline="\n")
        print(f"{name}, {time.perf_counter() - start:.1f} s: {turn.as_dict()}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
