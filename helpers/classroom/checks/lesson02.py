"""Lesson 02: the learner's agent loop, run beside ours against a scripted server."""

import json
from collections.abc import Iterator
from functools import cache, partial

from helpers import by_hand
from helpers.classroom.exercises.verdicts import Case, Function, attempt, check
from helpers.course.server import Handler, LoopbackServer
from helpers.models import Connection, Json

CAP = 3
RUNAWAY = 12  # after this many requests the server refuses, so a loop with no cap still ends
ADVICE = {
    "Ran away": "Your loop did not stop at max_steps. Loop with range(max_steps).",
    "Raised": 'Read the error. A reply may have no "tool_calls", so use .get.',
    "Requests": "Ask once a step, up to max_steps times. Return early only if a reply has no "
    "calls: None and an empty list both mean that. `return None` goes after the loop.",
    "Roles": "Append each reply, the answer too. After it, append a tool message for each call.",
    "Messages": "Append each reply as it came. Get each result from `run`, the argument, and give "
    "it to tool_message as it is: tool_message makes the JSON.",
    "Sent": "Send all the messages, and the tools, in every request.",
    "Returned": "Return the answer's content, or None if the steps run out.",
}


def calls(*items: str, words: str | None = None) -> Json:
    wanted = {i: {"name": "lookup_item", "arguments": json.dumps({"item": i})} for i in items}
    made = [{"id": f"call_{i[:3]}", "type": "function", "function": f} for i, f in wanted.items()]
    return {"role": "assistant", "content": words, "tool_calls": made}


ANSWER = {"role": "assistant", "content": "Here you are."}
SCRIPTS = {  # the last reply is repeated
    "calls a tool, then answers": [calls("rice 5kg"), ANSWER],
    "never stops calling": [calls("rice 5kg")],
    "answers with an empty list of calls": [calls(words="Hello.")],
    "sends two calls in one reply": [calls("rice 5kg", "tea 250g"), ANSWER],
    "says something beside its call": [calls("tea 250g", words="Let me look."), ANSWER],
    "answers on the last step": [calls("rice 5kg"), calls("tea 250g"), ANSWER],
}
sent: list[Json] = []


class Script(Handler):
    def do_POST(self) -> None:
        sent.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if len(sent) > RUNAWAY:
            return self.refuse(400, "The loop did not stop.")
        reply = SCRIPTS[sent[-1]["model"]][: len(sent)][-1]
        self.send(200, "scripted", {"choices": [{"message": reply}]})


address = cache(lambda: LoopbackServer(partial(Script, "scripted")).url)


def play(loop: Function, script: str) -> tuple[Json, str]:
    sent.clear()
    llm, messages = Connection(script, address()), by_hand.new_chat("Any rice?")
    end = attempt(loop, llm, messages, [by_hand.lookup_tool], lambda call: {"for": call["id"]}, CAP)
    added = [m if isinstance(m, dict) else {} for m in messages[2:]]
    roles, ran_away = [m.get("role", "?") for m in added], len(sent) > RUNAWAY
    parts = [ran_away, end.error, len(sent), roles, messages, [*sent], end.value]
    results = ", ".join(str(m.get("content")) for m in added if m.get("role") == "tool")
    shown = f"Requests: {len(sent)}\nAdded: {roles}\nResults: {results or 'none'}\nAnswer: {end}"
    return dict(zip(ADVICE, parts, strict=True)), "It did not stop." if ran_away else shown


@check("Your loop")
def check_loop(run_loop: Function) -> Iterator[Case]:
    for script in SCRIPTS:
        (right, expected), (got, yours) = play(by_hand.run_loop, script), play(run_loop, script)
        advice = next((ADVICE[part] for part in ADVICE if got[part] != right[part]), "")
        yield Case(f"A scripted model that {script} (max_steps={CAP})", expected, yours, advice)
