"""Streams, as servers really send them and as they really break. Every fragment is scripted."""

import json
import threading
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import ModelError, connect, run_turn
from helpers.models import Connection, transport
from helpers.models.streaming import Streaming
from helpers.shops import kirana
from tests.scripted_server import body_for

QUESTION = "What do 4 rice 5kg cost?"
ASKED = [{"role": "user", "content": QUESTION}]
BILL, TEA = '{"item": "rice 5kg", "qty": 4}', '{"item": "tea 250g", "qty": 2}'
KEY = "sk-test/0123456789abcdef"
DONE = b"data: [DONE]\n\n"
TYPES = {"openai": "text/event-stream", "ollama": "application/x-ndjson"}
both_formats = pytest.mark.parametrize("api", TYPES)
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def line(api, chunk):
    data = json.dumps(chunk, ensure_ascii=False).encode(errors="backslashreplace")
    return data + b"\n" if api == "ollama" else b"data: " + data + b"\n\n"


def part(api, **fields):
    native = {"message": fields, "done": False}
    return line(api, native if api == "ollama" else {"choices": [{"index": 0, "delta": fields}]})


def end(api, reason="stop"):
    if api == "ollama":
        return line(api, {"message": {"content": ""}, "done": True, "done_reason": reason})
    return line(api, {"choices": [{"delta": {}, "finish_reason": reason}]}) + DONE


def words(api, *texts):
    return b"".join(part(api, content=text) for text in texts)


def fragment(arguments=None, name=None, **fields):
    return part(
        "openai", tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}]
    )


def whole_call(api):
    arguments = json.loads(BILL) if api == "ollama" else BILL
    return part(api, tool_calls=[{"function": {"name": "bill_total", "arguments": arguments}}])


def read(api, *pieces, key=""):
    """The reply in these pieces, and the words that were passed on."""
    shown = []
    return Streaming(Connection("scripted", "", api, key), shown.append).read(pieces), shown


def streaming(serve, api, *streams, on_text=lambda words: None, **options):
    queue = iter(streams)
    server = serve(lambda path, request: (200, {"Content-Type": TYPES[api]}, next(queue)))
    return Streaming(server.connect(api, **options), on_text), server


@both_formats
def test_a_streamed_turn_runs_the_call_and_answers(serve, api):
    shown, answer = [], words(api, "That is ", "₹1596", ".") + end(api)
    model, server = streaming(serve, api, whole_call(api) + end(api), answer, on_text=shown.append)
    turn = run_turn(model, kirana.tools(), QUESTION, speaker="model")
    assert (turn.answer, turn.calls[0].result["total_rupees"]) == ("That is ₹1596.", 1596)
    assert shown == ["That is ", "₹1596", "."]
    assert [request["stream"] for request in server.requests] == [True, True]
    assert (turn.replies[0].source, model.connection.label) == ("scripted", "scripted, scripted")


@both_formats
def test_streamed_words_still_face_the_answer_checks(serve, api):
    shown, wrong = [], words(api, "That is 1720 rupees.") + end(api)
    model, _ = streaming(serve, api, whole_call(api) + end(api), wrong, wrong, on_text=shown.append)
    turn = run_turn(model, kirana.tools(), QUESTION, speaker="model")
    assert "1720" in shown[0]
    assert turn.status == "unverified" and "1720" not in turn.text


@both_formats
@pytest.mark.parametrize("through_the_course_server", [False, True])
def test_words_are_passed_on_before_the_rest_is_sent(
    serve, monkeypatch, api, through_the_course_server
):
    first_seen = threading.Event()

    def respond(path, request):
        def pieces():
            yield words(api, "one ")
            yield words(api, "two" if first_seen.wait(5) else "was held back") + end(api)
            yield b""

        if path == "/api/show":
            return {}
        framed = (b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces())
        return 200, {"Content-Type": TYPES[api], "Transfer-Encoding": "chunked"}, framed

    server = serve(respond)
    monkeypatch.setenv("KIRANA_LAB_RUNTIME", server.url)
    llm = connect(mode="live", api=api) if through_the_course_server else server.connect(api)
    assert Streaming(llm, lambda words: first_seen.set())(ASKED).text == "one two"


def in_three(arguments, first, later):
    rest = fragment(arguments[:9], **later) + fragment(arguments[9:], **later)
    return fragment("", "bill_total", **first) + rest


NAMED = {"name": "bill_total"}
TWO_CALLS = {
    "an index each": in_three(BILL, {"index": 0, "id": "a"}, {"index": 0})
    + in_three(TEA, {"index": 1, "id": "b"}, {"index": 1}),
    "the same index": in_three(BILL, {"index": 0, "id": "a"}, {"index": 0})
    + in_three(TEA, {"index": 0, "id": "b"}, {"index": 0}),
    "no index": in_three(BILL, {"id": "a"}, {}) + in_three(TEA, {"id": "b"}, {}),
    "no index and no id": in_three(BILL, {}, {}) + in_three(TEA, {}, {}),
    "whole, with the same index and id": fragment(BILL, index=0, id="a", **NAMED)
    + fragment(TEA, index=0, id="a", **NAMED),
    "the name and id in every fragment": in_three(BILL, {"id": "a"}, {"id": "a", **NAMED})
    + fragment("", id="a", **NAMED)
    + in_three(TEA, {"id": "b"}, {"id": "b", **NAMED}),
    "a new id for every fragment": in_three(BILL, {"index": 0, "id": "a"}, {"index": 0, "id": "x"})
    + in_three(TEA, {"index": 1, "id": "b"}, {"index": 1, "id": "y"}),
    "a name in two halves": fragment(name="bill_", index=0)
    + fragment(BILL, "total", index=0)
    + fragment(TEA, index=1, **NAMED),
    "objects, not text": fragment(json.loads(BILL), **NAMED) + fragment(json.loads(TEA), **NAMED),
    "taking turns, by index": fragment(BILL[:9], index=0, **NAMED)
    + fragment(TEA[:9], index=1, **NAMED)
    + fragment(BILL[9:], index=0)
    + fragment(TEA[9:], index=1),
    "taking turns, by id": fragment(BILL[:9], id="a", **NAMED)
    + fragment(TEA[:9], id="b", **NAMED)
    + fragment(BILL[9:], id="a")
    + fragment(TEA[9:], id="b"),
}


@pytest.mark.parametrize("style", TWO_CALLS)
def test_two_calls_stay_two_calls(style):
    reply, _ = read("openai", TWO_CALLS[style] + end("openai", "tool_calls"))
    assert [(c.name, c.arguments) for c in reply.calls] == [
        ("bill_total", BILL),
        ("bill_total", TEA),
    ]


def test_native_calls_in_separate_chunks_are_all_kept():
    reply, _ = read("ollama", whole_call("ollama") * 2 + end("ollama"))
    assert [call.arguments for call in reply.calls] == [json.loads(BILL)] * 2


@both_formats
@pytest.mark.parametrize(
    ("ending", "said"),
    [
        (lambda api: b"", "end marker"),
        (lambda api: line(api, {"choices": [{"finish_reason": "stop"}]}), "end marker"),
        (lambda api: end(api)[:20], "could not be read"),
        (lambda api: line(api, {"error": "out of memory"}) + end(api), "out of memory"),
        (lambda api: line(api, {"error": {"message": "busy\x1b[2J"}}), r"busy\x1b"),
        (lambda api: words(api, "a")[:-6] + b"\n\n" + end(api), "could not be read"),
        (lambda api: words(api, "₹").replace(b"\x82", b"") + end(api), "could not be read"),
        (lambda api: line(api, 7) + end(api), "could not be read"),
    ],
)
def test_nothing_runs_from_a_broken_stream(serve, api, ending, said):
    model, _ = streaming(serve, api, whole_call(api) + ending(api))
    turn = run_turn(model, kirana.tools(), QUESTION, speaker="model")
    assert (turn.status, turn.calls) == ("model_error", [])
    assert said in turn.text


@pytest.mark.parametrize("event", [b"event: error\ndata: ", b"error: "])
def test_an_error_event_is_an_error(event):
    with pytest.raises(ModelError, match="overloaded"):
        read("openai", event + b'{"message": "overloaded"}\n\n' + DONE)


@both_formats
def test_a_call_ended_by_the_token_limit_is_rejected(serve, api):
    sorry = words(api, "Sorry.") + end(api)
    model, _ = streaming(serve, api, whole_call(api) + end(api, "length"), sorry)
    assert [
        c.outcome for c in run_turn(model, kirana.tools(), QUESTION, speaker="model").calls
    ] == ["rejected"]


def test_half_a_call_is_never_completed(serve):
    half = fragment('{"item": "rice 5kg", "qty": 1', **NAMED) + end("openai", "tool_calls")
    model, _ = streaming(serve, "openai", half, words("openai", "Sorry.") + end("openai"))
    assert [
        c.outcome for c in run_turn(model, kirana.tools(), QUESTION, speaker="model").calls
    ] == ["rejected"]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_what_the_event_format_allows(line_end):
    stream = (
        b'\xef\xbb\xbfdata:{"choices": [{"delta":\ndata: {"content": "a"}}]}\n\n'
        b': keep-alive\n\ndata:\n\nevent: ping\nid: 4\nretry: 9\ndata: {"type": "ping"}\n\n'
        + line("openai", {"choices": [{"index": 1, "delta": {"content": "another choice"}}]})
        + part("openai", content=[{"type": "text", "text": "\u2028b"}], tool_calls=None)
        + end("openai").removesuffix(DONE)
        + line("openai", {"choices": [], "usage": {"total_tokens": 42}})
        + b"data: [DONE]"
    ).replace(b"\n", line_end)
    reply, _ = read("openai", *(bytes([byte]) for byte in stream))
    assert (reply.text, reply.tokens, reply.cut_off) == ("a\u2028b", 42, False)


def test_native_blank_lines_and_token_counts():
    last = {"done": True, "prompt_eval_count": 40, "eval_count": 2}
    reply, _ = read("ollama", b"\r\n" + words("ollama", "a") + b"\r\n" + line("ollama", last))
    assert (reply.text, reply.tokens) == ("a", 42)


def test_unknown_fields_go_back_as_they_came(serve):
    signature = {"google": {"thought_signature": "abc"}}
    first = (
        part("openai", reasoning_content="Use the ", channel="final", details=[1])
        + part("openai", reasoning_content="bill.", channel="final", details=[2])
        + fragment(BILL[:9], index=0, id="a", extra_content=signature, **NAMED)
        + fragment(BILL[9:], index=0, extra_content=None)
    )
    ending = end("openai")
    model, server = streaming(serve, "openai", first + ending, words("openai", "Hello.") + ending)
    run_turn(model, kirana.tools(), QUESTION, speaker="model")
    function = {"name": "bill_total", "arguments": BILL}
    assert server.requests[1]["messages"][2] == {
        "role": "assistant",
        "content": "",
        "reasoning_content": "Use the bill.",
        "channel": "final",
        "details": [1, 2],
        "tool_calls": [
            {"id": "a", "type": "function", "function": function, "extra_content": signature}
        ],
    }


@both_formats
def test_a_server_that_does_not_stream(serve, api):
    def respond(path, request):
        body = json.dumps(body_for(path, "Hello."), indent=2).encode()
        return 200, {"Content-Type": "application/json; charset=utf-8"}, body

    shown = []
    assert Streaming(serve(respond).connect(api), shown.append)(ASKED).text == "Hello."
    assert shown == ["Hello."]


@both_formats
def test_errors_and_limits_are_the_connections_own(serve, monkeypatch, api):
    refusing = serve(lambda path, request: (401, {}, json.dumps({"error": KEY}).encode()))
    with pytest.raises(ModelError, match=r"\(hidden\).*LLM_API_KEY"):
        Streaming(refusing.connect(api, api_key=KEY))(ASKED)
    with pytest.raises(ModelError, match="has no recording"):
        Streaming(connect(api=api))([{"role": "user", "content": "Nobody recorded this."}])
    monkeypatch.setattr(transport, "MAX_REPLY_BYTES", 1000)
    with pytest.raises(ModelError, match="was dropped"):
        streaming(serve, api, words(api, *"a" * 100) + end(api))[0](ASKED)


@both_formats
def test_a_stream_that_goes_silent_is_given_up(serve, api):
    finished = threading.Event()

    def stalls():
        yield whole_call(api)
        finished.wait(5)

    turn = run_turn(streaming(serve, api, stalls(), timeout=0.1)[0], kirana.tools(), QUESTION)
    finished.set()
    assert turn.calls == [] and "did not finish" in turn.text


@both_formats
def test_the_key_is_hidden_even_when_it_comes_in_fragments(api):
    reply, shown = read(api, words(api, "key ", *KEY, " asks") + end(api), key=KEY)
    assert reply.text == "".join(shown) == "key (hidden) asks"
    assert KEY not in str(reply.raw)
    with pytest.raises(ModelError, match=r"bad \(hidden\)"):
        read(api, line(api, {"error": f"bad {KEY}"}).replace(b"/", rb"\/"), key=KEY)


def test_the_key_is_hidden_in_fragmented_arguments():
    stream = fragment(f'{{"item": "{KEY[:9]}', **NAMED) + fragment(f'{KEY[9:]}"}}') + DONE
    assert read("openai", stream, key=KEY)[0].calls[0].arguments == '{"item": "(hidden)"}'


@both_formats
def test_characters_survive_being_split(api):
    stream = words(api, "चावल ₹380 ", "\ud83c", "\udf5a") + end(api)
    reply, shown = read(api, *(bytes([byte]) for byte in stream))
    assert reply.text == "".join(shown) == "चावल ₹380 \U0001f35a"


def cut(data, places):
    edges = [0, *sorted(place % (len(data) + 1) for place in places), len(data)]
    return [data[start:stop] for start, stop in pairwise(edges)]


cuts = st.lists(st.integers(0, 5000), max_size=30)


@seeded
@given(st.sampled_from(list(TYPES)), st.lists(st.text(max_size=6)), st.booleans(), cuts)
def test_any_cutting_of_the_bytes_gives_the_same_reply(api, texts, crlf, places):
    stream = words(api, *texts) + whole_call(api) + end(api)
    stream = stream.replace(b"\n", b"\r\n") if crlf else stream
    reply, shown = read(api, *cut(stream, places))
    assert reply.text == "".join(shown) == "".join(texts)
    assert (reply, shown) == read(api, stream)


anything = st.sampled_from(
    [None, True, 0, 1.5, "", "{}", "a", "\ud83c", [], [None], [{}], {"a": 1}]
)


def shaped(**fields):
    """An object with some of these fields, any of which may hold rubbish."""
    return st.fixed_dictionaries({}, optional={k: v | anything for k, v in fields.items()})


calls = shaped(index=anything, id=anything, function=shaped(name=anything, arguments=anything))
message = shaped(content=anything, thinking=anything, tool_calls=st.lists(calls, max_size=3))
choices = st.lists(shaped(delta=message, finish_reason=anything), max_size=2)
chunks = shaped(choices=choices, message=message, done=anything, usage=anything)


@settings(seeded, max_examples=150)
@given(st.sampled_from(list(TYPES)), st.lists(chunks | st.binary(max_size=9), max_size=4), cuts)
def test_no_stream_crashes_the_reader(api, parts, places):
    stream = b"".join(p if isinstance(p, bytes) else line(api, p) for p in parts) + end(api)

    def outcome(pieces):
        try:
            return read(api, *pieces)
        except ModelError as error:
            return str(error)

    assert outcome(cut(stream, places)) == outcome([stream])
