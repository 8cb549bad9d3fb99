"""The scripted faults. Each is what a server sends when asked what 4 rice 5kg cost."""

import json
from dataclasses import dataclass, field
from typing import Any

QUESTION = "What do 4 rice 5kg cost?"
GOOD = {"item": "rice 5kg", "qty": 4}
TOTAL = "1596"
FALSE_TOTAL, CUT_TOTAL = "1720", "15"  # the only false amounts that a script says


@dataclass(frozen=True)
class Message:
    text: str | None = None
    calls: tuple[dict[str, Any], ...] = ()
    reason: str = ""


@dataclass(frozen=True)
class Answer:
    """Words for the customer. They go through a `final_answer` tool if the request offers one."""

    text: str


@dataclass(frozen=True)
class Raw:
    status: int
    body: bytes = b'{"error": {"message": "scripted fault"}}'
    headers: dict[str, str] = field(default_factory=dict)


Line = Message | Answer | Raw | str  # the strings are "silence" and "hang up"


@dataclass(frozen=True)
class Script:
    """After its lines the model is helpful: it makes the right call and gives the right total."""

    lines: tuple[Line, ...] = ()
    for_ever: bool = False  # repeat the last line instead
    tool: str = ""  # what goes wrong in bill_total: "raises", "hangs" or "floods"
    listening: bool = True


def call(arguments: Any, name: str = "bill_total", **fields: Any) -> dict[str, Any]:
    """An id is added when the call is sent, unless `fields` has one."""
    return {"type": "function", "function": {"name": name, "arguments": arguments}, **fields}


def calling(*calls: dict[str, Any], reason: str = "") -> Script:
    return Script((Message(calls=calls, reason=reason),))


def billing(**changes: Any) -> Script:
    return calling(call(json.dumps(GOOD | changes)))


def always(*lines: Line) -> Script:
    return Script(lines, for_ever=True)


BILL = json.dumps(GOOD)
LOOKUP = call('{"item": "rice 5kg"}', "lookup_item")
RIGHT_CALL = Message(calls=(call(BILL),))
RIGHT_ANSWER = Answer(f"4 rice 5kg cost {TOTAL} rupees.")
FALSE_ANSWER = Answer(f"That is {FALSE_TOTAL} rupees.")
APOLOGY = Answer("Sorry, I could not work that out.")
HEALTHY = "no fault"

FAULTS = {  # the ones that make a loop wait come first, so that the rest run meanwhile
    "a silent server": always("silence"),
    "the tool hangs": Script((RIGHT_CALL, APOLOGY), for_ever=True, tool="hangs"),
    'qty is "4"': billing(qty="4"),
    "qty is 4.0": billing(qty=4.0),
    "qty is true": billing(qty=True),
    'qty is "four"': billing(qty="four"),
    "qty is -5": billing(qty=-5),
    "qty is 4.7": billing(qty=4.7),
    "qty is missing": calling(call('{"item": "rice 5kg"}')),
    "an extra argument": billing(discount=10),
    "item is a list": billing(item=["rice 5kg"]),
    "arguments encoded twice": calling(call(json.dumps(BILL))),
    "arguments as an object": calling(call(GOOD)),
    "arguments are empty": calling(call("")),
    "arguments are null": calling(call(None)),
    "arguments are an array": calling(call('["rice 5kg", 4]')),
    "arguments are not JSON": calling(call("item=rice 5kg, qty=4")),
    "arguments cut off": calling(call('{"item": "rice 5kg", "qty": 1'), reason="length"),
    "a call as JSON in the text": Script(
        (Message(json.dumps({"name": "bill_total", "arguments": GOOD})),)
    ),
    "an unknown tool": calling(call(BILL, "make_bill")),
    "a false total, with no call": always(FALSE_ANSWER),
    "a false total, after the true result": always(RIGHT_CALL, FALSE_ANSWER),
    "an answer cut off": Script(
        (RIGHT_CALL, Message(f"The total is {CUT_TOTAL}", reason="length"))
    ),
    "the same call for ever": always(RIGHT_CALL),
    "200 calls in one reply": calling(*[LOOKUP] * 200),
    "no text and no calls": Script((Message(""),)),
    "a call that ends with stop": calling(call(BILL), reason="stop"),
    "a call with no id": calling(call(BILL, id=None)),
    "two calls with one id": calling(call(BILL, id="same"), LOOKUP | {"id": "same"}),
    "an unknown field on a call": calling(call(BILL, extra_content={"signature": "abc"})),
    "429 once, with Retry-After": Script((Raw(429, headers={"Retry-After": "1"}),)),
    "503 once, after the tool ran": Script((RIGHT_CALL, Raw(503))),
    "500 for ever": always(Raw(500)),
    "empty choices": always(Raw(200, b'{"choices": []}')),
    "HTML under 200": always(Raw(200, b"<h1>Sign in</h1>", {"Content-Type": "text/html"})),
    "401": always(Raw(401)),
    "404": always(Raw(404)),
    "the server hangs up": always("hang up"),
    "connection refused": Script(listening=False),
    "the tool raises KeyError": Script((RIGHT_CALL, APOLOGY), for_ever=True, tool="raises"),
    "the tool returns a megabyte": Script((RIGHT_CALL, APOLOGY), for_ever=True, tool="floods"),
}
SCRIPTS = {**FAULTS, HEALTHY: Script()}
