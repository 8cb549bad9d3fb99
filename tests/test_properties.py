"""What must hold for any input. The examples are seeded, so every run tries the same ones."""

import json
from dataclasses import replace

import jsonschema
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import Guards, ModelError, Reply, Scripted, Tool, ToolCall, run_turn
from helpers.models.failures import error_in, failure_of
from helpers.models.formats import FORMATS, read_reply
from helpers.shops import kirana
from helpers.tools import Counter

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
TOOLS = kirana.tools()
KEYS = "choices message content tool_calls function name arguments id done error text type output"
plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
any_json = st.recursive(
    plain,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3)
    ),
    max_leaves=6,
)
function = st.fixed_dictionaries({"name": st.just("bill_total") | plain, "arguments": any_json})
call = st.fixed_dictionaries({"function": function, "id": plain})


def in_both_formats(content, calls):
    message = st.fixed_dictionaries({"content": content, "tool_calls": calls})
    return message.map(lambda m: {"message": m, "choices": [{"message": m}]})


APIS = st.sampled_from(["openai", "ollama"])


@seeded
@given(
    any_json | in_both_formats(any_json, st.lists(call | any_json, max_size=2) | plain),
    st.sampled_from(list(FORMATS)),
)
def test_any_json_body_is_a_reply_or_a_model_error(body, api):
    assert isinstance(error_in(body), str | None) and failure_of(400, {}, body).message("")
    try:
        outcome = read_reply(api, body)
    except ModelError as error:
        outcome = error
    assert isinstance(outcome, Reply | ModelError)


@seeded
@given(
    in_both_formats(st.none() | st.text(max_size=9), st.lists(call, max_size=2)),
    APIS,
    st.sampled_from(["code", "model"]),
)
def test_any_reply_ends_in_words_and_a_conversation_that_can_be_sent(body, api, speaker):
    turn = run_turn(Scripted(read_reply(api, body)), TOOLS, "Any rice?", speaker=speaker)
    assert turn.text.encode() and turn.status != "running"
    json.dumps(turn.as_dict(), allow_nan=False)
    for wire in FORMATS.values():
        json.dumps(wire.request("m", turn.messages, [], "auto", {}), allow_nan=False)


nearly = (
    st.integers(-3, 103) | st.integers(-3, 103).map(str) | st.integers(0, 9).map(float) | any_json
)
arguments = st.fixed_dictionaries(
    {"item": st.just("rice") | plain, "qty": nearly}, optional={"x": plain}
)


@seeded
@given(arguments | arguments.map(json.dumps) | any_json)
def test_nothing_that_fails_the_schema_reaches_a_tool(sent):
    reached = []
    spy = replace(
        TOOLS[1], function=lambda **given: reached.append(given), check=None, describe=None
    )
    outcome = Counter([spy]).serve_one("bill_total", sent).outcome
    assert (outcome, len(reached)) in [("ran", 1), ("rejected", 0)]
    for each in reached:  # judged by a different validator from the gate's own
        jsonschema.validate(each, {**spy.parameters, "additionalProperties": False})
        assert type(each["qty"]) is int


write = st.builds(ToolCall, st.just("wipe"), st.fixed_dictionaries({"n": st.integers(0, 2)}))
lines = st.lists(
    write | st.lists(write, min_size=1, max_size=3) | st.just("yes"), min_size=1, max_size=5
)
typed = st.sampled_from(["yes", "yes\n", "y", "YES", "yes please", "", None, True, "no"])


@seeded
@given(
    lines,
    st.lists(typed, max_size=6),
    st.builds(Guards, st.booleans(), st.booleans(), st.booleans()),
)
def test_no_sequence_of_replies_writes_without_a_yes_for_that_call(lines, replies, guards):
    written, approved = [], []
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    wipe = Tool("wipe", "Wipes.", schema, lambda n: written.append(n), writes=True)

    def approve(proposal):
        reply = replies.pop() if replies else None
        if reply in ("yes", "yes\n"):
            approved.append(proposal.call.arguments["n"])
        return reply

    asker = approve if replies else None
    run_turn(Scripted(*lines), [wipe], "yes", system="yes", approve=asker, guards=guards)
    assert written == approved


words = (
    "rice 5kg dal sold out not in stock yes no , . ? and but ₹ $ % - 4 1,596 0.5 one hundred dozen "
)
phrases = st.lists(
    st.sampled_from([*words.split(), "\n", "०", "²", "1e9", "9" * 40]) | st.text(max_size=3)
)


@seeded
@given(
    phrases.map(" ".join),
    phrases.map(" ".join),
    st.sampled_from(["rice", "toor dal", "(", "4 rice"]),
)
def test_no_wording_crashes_a_turn_and_code_never_repeats_the_models(question, answer, item):
    calls = [
        ToolCall("lookup_item", {"item": item}),
        ToolCall("bill_total", {"item": item, "qty": 4}),
    ]
    code, model = (
        run_turn(Scripted(calls, f"MINE {answer}"), TOOLS, f"So {question}", speaker=speaker)
        for speaker in ("code", "model")
    )
    assert code.text and "MINE" not in code.text
    assert ("MINE" in model.text) == (model.status == "answered")
