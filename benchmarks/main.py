"""This loop beside a bare one, pydantic-ai, openai-agents and smolagents, as Markdown tables.

  faults  scripted faults that end safely
  speed   CPU for a warm turn, and import plus first turn
  live    right, wrong and withheld answers on the course model, and the time for each
  chains  chains of dependent calls that this loop finishes on the course model
  bfcl    cases from the Berkeley Function Calling Leaderboard, free and constrained
  waits   set-up, Run All, the test command and `kirana-lab ask`, in a fresh clone of HEAD

Each result is saved as it comes, and the same command carries on from there.
"""

import argparse
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks import bfcl, chains, faults, live, speed, waits
from benchmarks.loops import AT_THEIR_BEST, LIBRARIES, LOOPS
from benchmarks.results import Results, Settings
from helpers import ModelError
from helpers.cli.terminal import show, tell
from helpers.paths import work_file

PARTS = {
    "faults": faults,
    "speed": speed,
    "live": live,
    "chains": chains,
    "bfcl": bfcl,
    "waits": waits,
}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python benchmarks/run.py",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help="all six unless some are named")
    loops = [*LOOPS, *AT_THEIR_BEST]
    add("--loops", nargs="+", choices=loops, default=loops, metavar="LOOP", help=", ".join(loops))
    add("--fresh", action="store_true", help="set saved results aside and measure again")
    add("--report", action="store_true", help="print saved results and measure nothing")
    add("--results", type=Path, help="the folder for raw results (work/benchmarks)")
    add("--questions", default="counter_blind", help="the set for live (%(default)s)")
    add("--chains", default="chains_fresh", help="the set for chains (%(default)s)")
    add("--cap", type=float, default=60, help="seconds for a live question (%(default)s)")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()!r}. Choose from: {', '.join(PARTS)}")
    if options.fresh and options.report:
        parser.error("--fresh would leave nothing for --report to print")
    return options


def main() -> int:
    options = read_options()
    for name in [name for name in os.environ if name.startswith("LLM_")]:
        del os.environ[name]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # with it, every start would be a first start
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    show(f"{machine}, Python {platform.python_version()}; {libraries}.")
    status = 0
    for name in options.parts or PARTS:
        loops = [loop for loop in options.loops if loop in LOOPS or name == "live"]
        settings = Settings(loops, options.questions, options.cap, options.chains)
        results = Results((options.results or work_file("benchmarks")) / f"{name}.jsonl")
        if options.fresh:
            results.set_aside()
        if results.rows and not options.report:
            tell(f"{name}: keeping {len(results.rows)} saved results (--fresh measures again)")
        try:
            if not options.report:
                PARTS[name].measure(results, settings)
        except (ModelError, OSError, ValueError) as error:
            tell(f"{name} stopped: {error}")
            status = 1
        except KeyboardInterrupt:
            tell("Interrupted. The same command carries on from here.")
            return 130
        if results.rows:
            show(f"\n{PARTS[name].report(results.rows, settings)}\n\n{results.origin()}")
    return status


if __name__ == "__main__":
    sys.exit(main())
