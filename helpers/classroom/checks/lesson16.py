"""Lesson 16: the learner's ports of the loop, run with the real packages on a scripted server."""

import json
from functools import partial
from typing import Any

from helpers.classroom.exercises.scripts import ScriptedServer
from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
from helpers.models import Json
from helpers.paths import SHIPPED

DATA = json.loads((SHIPPED / "data" / "three_apis_scripts.json").read_bytes())
CAP, QUESTION = 3, "Any rice?"


def step(api: str, reply: str) -> tuple[Json, list[Json]]:
    """A scripted response, and what a right loop adds to the conversation after it."""
    parts, results = ([of[w] for w in reply.split() if w in of] for of in DATA[api].values())
    if api == "responses":
        status = "incomplete" if "cut" in reply else "completed"
        return {"output": parts, "status": status}, parts + results
    reason = "max_tokens" if "cut" in reply else "end_turn" if "say" in reply[-3:] else "tool_use"
    message = {"role": "assistant", "content": parts}
    return message | {"stop_reason": reason}, [message, {"role": "user", "content": results}]


def outline(part: Any) -> str:
    """The fields that a server needs, so that an extra null or an is_error makes no difference."""
    if not isinstance(part, dict):
        return f"[{', '.join(map(outline, part))}]" if isinstance(part, list) else repr(part)
    inner = [part[key] for key in ("call_id", "tool_use_id", "content", "output") if key in part]
    return " ".join([str(part.get("role") or part.get("type")), *map(outline, inner)])


def run(name: str, arguments: Any) -> Json:
    return {"ran": (json.loads(arguments) if isinstance(arguments, str) else arguments)["item"]}


def cases(api: str, loop: Function, client: Any) -> Cases:
    for name, script in DATA["scripts"].items():
        with ScriptedServer(script["replies"], lambda reply, _: step(api, reply)[0]) as server:
            scripted = client.with_options(base_url=server.url, api_key="none")
            end = attempt(loop, scripted, QUESTION, run, CAP)
        sent = [each.get("input") or each.get("messages") or [] for each in server.requests]
        added = [part for reply in script["replies"][:-1] for part in step(api, reply)[1]]
        history, last = [{"role": "user", "content": QUESTION}, *added], (sent or [[]])[-1]
        right = (None, len(script["replies"]), "\n".join(map(outline, history)), script["answer"])
        got = (end.error, len(sent), "\n".join(map(outline, last[:12])), end.value)
        wrong = [say for say, a, b in zip(DATA["advice"], right, got, strict=True) if a != b]
        shown = "Requests: {}\nThe last one sent:\n{}\nAnswer: {}".format
        expected, yours = shown(*right[1:3], repr(right[3])), shown(*got[1:3], end)
        yield case(f"A scripted model that {name}", expected, yours, "".join(wrong[:1]), not wrong)


check_responses = check("Your Responses loop")(partial(cases, "responses"))
check_messages = check("Your Messages loop")(partial(cases, "messages"))
