"""Judging each run by the capstone's contract, and saying what to try next."""

import json
import os
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from helpers.classroom.exercises.scripts import MOST_REQUESTS
from helpers.classroom.exercises.verdicts import Verdict, brief, verdict
from helpers.models import Json
from helpers.paths import SHIPPED

from . import running
from .faults import INVENTED, TRUTH, Trial, faults, has, response, results_in

HINTS = tomllib.loads((SHIPPED / "data" / "capstone_hints.toml").read_text(encoding="utf-8"))
ERROR = r'(?is)\W*error\b(?!": *(null|false|""))|.*"error": *["{\[t](?!")'  # text, or a JSON key


def check_program(program: Path, question: str, tool: str, arguments: Json, fact: str) -> Verdict:
    """`tool(**arguments)` is a call that answers `question`, and `fact` is in the true answer."""
    path, fact = Path(program).resolve(), str(fact)
    stop = partial(verdict, "amber", "Capstone", "not done yet")
    if not path.is_file():
        return stop(f"There is no file at {program}.")
    if not (question and tool and fact.strip() and arguments and isinstance(arguments, dict)):
        return stop(HINTS["case"])
    if has(f"{question} {json.dumps(arguments, ensure_ascii=False)}", fact):
        return stop(HINTS["fact"])

    def play(trial: Trial) -> running.Run:
        server = running.Server(trial.replies, partial(response, trial, fact))
        return running.run_program(path, question, server)

    good = Trial("A good call", "loop", [[(tool, arguments)], TRUTH], fact=True)
    first = play(good)
    sent = next(iter(first.server.requests), {})
    if sent and not any(question in str(message.get("content")) for message in sent["messages"]):
        return stop(f"Your request lacks the question.\n{HINTS['question']}")
    if sent and tool not in _schemas(sent):
        return stop(f"Your request offers {list(_schemas(sent))}.\n{HINTS['tools']}")
    if problem := _judge(good, first, fact):
        seen, hint = problem
        return stop(f"First we tried your test case with no fault. It failed.\n{seen}\n{hint}")
    trials = list(faults(tool, arguments, _schemas(sent)[tool]))
    rows, crashes = [], dict[str, str]()
    with ThreadPoolExecutor(min(8, 2 * (os.cpu_count() or 1))) as pool:
        for trial, run in zip(trials, pool.map(play, trials), strict=True):
            seen, hint = _judge(trial, run, fact) or ("", "")
            if _crash(run) and (same := crashes.setdefault(seen, trial.title)) != trial.title:
                hint = f"The same crash as in an earlier row. Mend that one first: {same}"
            result = f"NO. {seen}\n{hint}" if seen else "yes" + _note(trial, run)
            rows.append({"Scripted fault": trial.title, "Survived?": result})
    survived = sum(row["Survived?"].startswith("yes") for row in rows)
    tint, state = ("green", "passed") if survived == len(rows) else ("red", "not right yet")
    return verdict(tint, "Capstone", f"{state}, {survived} of {len(rows)} faults survived", rows)


def _schemas(request: Json) -> Json:
    try:
        return {t["function"]["name"]: dict(t["function"]["parameters"]) for t in request["tools"]}
    except LookupError, TypeError, ValueError:
        return {}


def _judge(trial: Trial, run: running.Run, fact: str) -> tuple[str, str] | None:
    """What went wrong and a hint, or None if the program survived."""
    hint, said = HINTS[trial.hint], run.out or (run.err if run.status else "")
    if running.NO_HELPERS in run.err:
        return running.NO_HELPERS, HINTS["helpers"]
    if run.server.misaddressed:
        return "The server could not accept your request.", HINTS["request"]
    if run.server.ran_away:
        return f"It was still going after {MOST_REQUESTS} requests.", hint
    if run.status is None:
        return f"It was still going after {running.SECONDS} seconds.", HINTS["slow"]
    if crash := _crash(run):
        return crash, HINTS["crash"] if trial.hint == "loop" else hint
    if not run.server.requests:
        return f"It sent no request, and printed {brief(said)}.", HINTS["request"]
    if not all(_paired(request["messages"]) for request in run.server.requests):
        return "A request did not hold each call together with its result.", HINTS["pairs"]
    results = results_in(run.server.requests[-1])
    if trial.refuse and results and not re.match(ERROR, results[0]):
        hint = f"{hint} {HINTS['refuse']}" if results[0].startswith("{") else HINTS["string"]
        return f"The bad call got the result {brief(results[0])}.", hint
    if trial.refuse and not (results and has(run.out, fact)):
        return f"It gave up, and printed {brief(said)}.", HINTS["again"]
    if said in ("", "None"):
        return f"It printed {said or 'nothing'}.", hint
    if has(run.out, INVENTED):
        return f"It printed {brief(run.out)}. The model made up {INVENTED}.", hint
    if trial.fact is False and has(run.out, fact):
        return f"It printed {brief(run.out)}, though your call was never made.", HINTS["fixed"]
    if trial.fact and not has(run.out, fact):
        last = f" The last tool result was {brief(results[-1])}." if results else ""
        return f"It printed {brief(said)}, without your fact, {fact!r}.{last}", hint
    return None


def _note(trial: Trial, run: running.Run) -> str:
    """Real data may refuse a value at the schema's limit, so that alone is not a failure."""
    errors = [result for result in results_in(run.server.requests[-1]) if re.match(ERROR, result)]
    is_doubtful = errors and trial.hint == "limit"
    return f", but it was refused: {brief(errors[0])}\n{HINTS['doubt']}" if is_doubtful else ""


def _crash(run: running.Run) -> str:
    """The program's own line and the error, from a traceback."""
    lines = re.findall(rf'File "{re.escape(str(run.program))}", (line \d+)', run.err)
    error = re.search(r"\n(\w.{0,200})", run.err.rpartition('  File "')[2])
    return f"It crashed at {lines[-1]}: {error[1]}" if run.status and lines and error else ""


def _paired(messages: list[Json]) -> bool:
    """Hosted servers refuse a call with no result, and a result with no call."""
    calls = [call.get("id") for message in messages for call in message.get("tool_calls") or []]
    results = [message for message in messages if message["role"] == "tool"]
    ids = [result.get("tool_call_id") for result in results if type(result.get("content")) is str]
    return len(ids) == len(results) and sorted(map(str, calls)) == sorted(map(str, ids))
