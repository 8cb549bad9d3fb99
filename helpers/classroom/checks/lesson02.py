"""Lesson 02: the learner's agent loop, run beside ours against a scripted server."""

import json

from helpers import by_hand
from helpers.classroom.exercises.scripts import ScriptedServer, calling, tool_call
from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
from helpers.models import Connection, Json

CAP = 3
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
    made = (tool_call(f"call_{i[:3]}", "lookup_item", json.dumps({"item": i})) for i in items)
    return calling(*made, text=words)


ANSWER = {"role": "assistant", "content": "Here you are."}
SCRIPTS = {  # the last reply is repeated
    "calls a tool, then answers": [calls("rice 5kg"), ANSWER],
    "never stops calling": [calls("rice 5kg")],
    "answers with an empty list of calls": [calls(words="Hello.")],
    "sends two calls in one reply": [calls("rice 5kg", "tea 250g"), ANSWER],
    "says something beside its call": [calls("tea 250g", words="Let me look."), ANSWER],
    "answers on the last step": [calls("rice 5kg"), calls("tea 250g"), ANSWER],
}


def play(loop: Function, replies: list[Json]) -> tuple[Json, str]:
    """What a loop did with these replies: each part that has advice, and all of it in words."""
    messages, tools = by_hand.new_chat("Any rice?"), [by_hand.lookup_tool]
    with ScriptedServer(replies, lambda reply, _: {"choices": [{"message": reply}]}) as server:
        llm = Connection("scripted", server.url)
        end = attempt(loop, llm, messages, tools, lambda call: {"for": call["id"]}, CAP)
    added = [m if isinstance(m, dict) else {} for m in messages[2:]]
    roles, sent, ran_away = [m.get("role", "?") for m in added], server.requests, server.ran_away
    parts = [ran_away, end.error, len(sent), roles, messages, sent, end.value]
    results = ", ".join(str(m.get("content")) for m in added if m.get("role") == "tool")
    shown = f"Requests: {len(sent)}\nAdded: {roles}\nResults: {results or 'none'}\nAnswer: {end}"
    return dict(zip(ADVICE, parts, strict=True)), "It did not stop." if ran_away else shown


@check("Your loop")
def check_loop(run_loop: Function) -> Cases:
    for name, replies in SCRIPTS.items():
        (right, expected), (got, yours) = play(by_hand.run_loop, replies), play(run_loop, replies)
        advice = next((ADVICE[part] for part in ADVICE if got[part] != right[part]), "")
        tried = f"A scripted model that {name} (max_steps={CAP})"
        yield case(tried, expected, yours, advice, right=not advice)
