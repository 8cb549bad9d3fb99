"""Time one loop in a new process. The job comes as JSON on standard input; see speed.py."""

import json
import sys
import time
from types import SimpleNamespace
from typing import Any

from benchmarks import loops


def shop_for(job: dict[str, Any]) -> Any:
    """Importing the real shop would load our own package, so only our loop is made to pay it."""
    if job["loop"] not in (loops.OURS, loops.OURS_WORDS):
        shown = {key: job[key] for key in ("schemas", "instructions")}
        return SimpleNamespace(**shown, direct=False, call=lambda name, **_: job["result"])
    from benchmarks.shop import SharedShop
    from helpers.shops import kirana

    return SharedShop(kirana.tools())


def main() -> None:
    job = json.load(sys.stdin)
    start = time.perf_counter()
    ask = loops.load(job["loop"]).build(job["url"], job["model"], shop_for(job))
    shown = {ask(job["question"], [])}
    first = time.perf_counter() - start
    shown |= {ask(job["question"], []) for _ in range(job["warm_up"])}
    start = time.process_time()
    shown |= {ask(job["question"], []) for _ in range(job["turns"])}
    cpu = (time.process_time() - start) / job["turns"]
    print(json.dumps({"first_ms": first * 1000, "cpu_ms": cpu * 1000, "shown": sorted(shown)}))


if __name__ == "__main__":
    main()
