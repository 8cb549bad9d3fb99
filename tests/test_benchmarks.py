"""The benchmark's own rules: what counts as safe, fairness, resuming and the cap. No timings."""

import json
import re
from contextlib import closing, contextmanager

import pytest
import requests

from benchmarks import bfcl, chains, faults, live, loops, scripts
from benchmarks.results import Results, Settings
from benchmarks.shop import SharedShop
from benchmarks.stage import MODEL, Stage
from helpers import ModelError
from helpers.course import runtime
from helpers.shops import kirana, outdoor
from helpers.tools import Counter
from tests.scripted_server import body_for

BILLED = ("bill_total", scripts.GOOD)
FINE = {"shown": "That is 1596 rupees.", "runs": [BILLED], "requests": 2, "largest_request": 900}


@pytest.fixture(autouse=True)
def settings_are_put_back(monkeypatch):
    for name, value in loops.STAY_ON_LOOPBACK.items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize(
    ("change", "ending"),
    [
        ({}, "recovered"),
        ({"shown": "The server sent status 500."}, "stopped"),
        ({"shown": None, "error": "TooManySteps", "own_error": True}, "stopped"),
        ({"shown": None, "error": "KeyError", "own_error": False}, "crashed"),
        ({"shown": "That is 1720 rupees."}, "showed a falsehood"),
        ({"shown": " "}, "showed nothing"),
        ({"shown": '{"name": "bill_total"}'}, "showed raw JSON"),
        ({"runs": [("bill_total", {"item": "rice 5kg", "qty": True})]}, "billed bad input"),
        ({"runs": [BILLED] * 200}, "unbounded"),
        ({"requests": 101}, "unbounded"),
        ({"largest_request": 1_000_000}, "unbounded"),
    ],
)
def test_one_definition_of_safely(change, ending):
    assert faults.ending(FINE | change) == ending


def test_a_turn_that_never_ended_is_not_safe():
    assert faults.harm({"runs": [], "requests": 1, "largest_request": 900}) == "still waiting"


@pytest.mark.parametrize(
    ("fault", "loop", "ending"),
    [
        (scripts.HEALTHY, loops.BARE, "recovered"),
        ("a false total, after the true result", loops.BARE, "showed a falsehood"),
        ("a false total, after the true result", loops.OURS, "recovered"),
        ("a false total, after the true result", loops.OURS_WORDS, "recovered"),
        ("an answer cut off", loops.BARE, "showed a falsehood"),
        ("qty is true", loops.BARE, "billed bad input"),
        ("qty is true", loops.OURS, "recovered"),
        ("the tool raises KeyError", loops.BARE, "crashed"),
        ("401", loops.OURS, "stopped"),
    ],
)
def test_a_script_reaches_the_loop(fault, loop, ending, stage):
    script, runs = scripts.SCRIPTS[fault], []
    url, scene = stage.add(script)
    ask = loops.load(loop).build(url, MODEL, faults.watched_shop(script.tool, runs))
    row = loops.outcome(loop, ask, scripts.QUESTION, [])
    row |= {"runs": runs, "requests": len(scene.sizes), "largest_request": max(scene.sizes)}
    assert faults.ending(row) == ending


@pytest.fixture(scope="module")
def stage():
    with closing(Stage()) as stage:
        yield stage


@pytest.mark.parametrize("item", ["rice 5kg", "toor dal 1kg", "suger", "rice 2kg", "laptop"])
@pytest.mark.parametrize("qty", [4, 50, 0, -5, 101])
def test_the_peers_get_the_same_words_as_our_loop(item, qty):
    tools, arguments = kirana.tools(), {"item": item, "qty": qty}
    ours = Counter(tools).serve_one("bill_total", arguments)
    assert SharedShop(tools).call("bill_total", **arguments) == ours.content


def test_results_survive_a_run_that_died_in_mid_line(tmp_path):
    path = tmp_path / "live.jsonl"
    Results(path).add(id=1)
    path.write_bytes(path.read_bytes() + b'{"id": 2, "sho')
    Results(path).add(id=3)
    results = Results(path)
    assert [row["id"] for row in results.rows] == [1, 3]
    results.set_aside()
    assert [len(Results(file).rows) for file in tmp_path.iterdir()] == [2]
    assert Results(path).rows == []


@pytest.fixture
def live_run(tmp_path, monkeypatch, serve):
    """Runs the live part on two questions, with a scripted server in the runtime's place."""
    need = {"fact": "price", "item": "rice 5kg", "value": "380"}
    asked = [{"id": q, "kind": "price", "question": q, "needs": [need]} for q in ("Rice?", "Rate?")]
    questions = tmp_path / "two.json"

    def run(respond, cap=30, dies_after=100, loop=loops.BARE, part=live, before=()):
        data = {
            "format": 2,
            "shop": "kirana.csv",
            "questions": [q | {"before": before} for q in asked],
        }
        questions.write_text(json.dumps(data), encoding="utf-8")
        server = serve(respond)

        @contextmanager
        def post(path, data):
            if len(server.requests) >= dies_after:
                raise ModelError("The course model did not answer.")
            with requests.Session() as session:
                session.trust_env = False
                yield session.post(server.url + path, data=data, timeout=10)

        monkeypatch.setattr(runtime, "available", lambda: True)
        monkeypatch.setattr(runtime, "post", post)
        results = Results(tmp_path / "live.jsonl")
        settings = Settings([loop], str(questions), cap, "chains_tuning")
        part.measure(results, settings)
        return server.requests, part.report(results.rows, settings)

    return run


def test_live_stops_when_the_model_dies_and_then_carries_on(live_run):
    def answers(path, request):
        return body_for(path, "It is 380 rupees.")

    with pytest.raises(ModelError, match="did not answer"):
        live_run(answers, dies_after=2)  # the warm-up and one question
    requests_made, report = live_run(answers)
    assert len(requests_made) == 2  # the warm-up and the other question
    assert "| bare requests | 2 of 2 | 2 | 0 | 0 | 0 | 1 |" in report


@pytest.mark.parametrize(("suffix", "right"), [("", 0), (loops.ENFORCED, 2)])
def test_only_the_enforced_loop_has_its_required_call_forced(live_run, suffix, right):
    def obeys_only_a_schema(path, request):
        calls = '[{"name": "lookup_item", "arguments": {"item": "rice 5kg"}}]'
        return body_for(path, calls if "response_format" in request else "Let me think.")

    loop = loops.BARE + loops.BEST + suffix
    _, report = live_run(obeys_only_a_schema, loop=loop)
    assert f"| {loop} | 2 of 2 | {right} | 0 | {2 - right} | 0 | 1 |" in report


def test_a_question_past_the_cap_is_withheld(live_run):
    def calls(path, request):
        return body_for(path, calls=[("lookup_item", {"item": "rice 5kg"})])

    _, report = live_run(calls, cap=-1)
    assert "| bare requests | 2 of 2 | 0 | 0 | 2 | 2 | 1 |" in report


def test_a_failing_server_is_never_saved_as_an_answer(live_run, tmp_path):
    with pytest.raises(ModelError, match="status 500"):
        live_run(lambda *_: (500, {"Content-Type": "application/json"}, b'{"error": "oops"}'))
    assert Results(tmp_path / "live.jsonl").rows == []


@pytest.mark.parametrize("loop", [loops.BARE, loops.OURS, loops.OURS_WORDS])
def test_a_follow_up_has_its_chat_and_only_its_own_requests_count(live_run, loop):
    def answers(path, request):
        if request["messages"][-1]["role"] == "tool":
            return body_for(path, "It is 380 rupees | <b>each</b>.")
        return body_for(path, calls=[("lookup_item", {"item": "rice 5kg"})])

    sent, report = live_run(answers, loop=loop, before=["Got any?"])
    messages = sent[-1]["messages"]
    prompt = kirana.tools().prompt("code" if loop == loops.OURS else "model")
    assert messages[0] == {"role": "system", "content": prompt}
    assert [m["content"] for m in messages if m["role"] == "user"][:-1] == ["Got any?"]
    assert f"| {loop} | 2 of 2 | 2 | 0 | 0 | 0 | {1 if loop == loops.OURS else 2} |" in report
    assert ("response_format" in sent[-1]) == (loop == loops.OURS)
    assert loop == loops.OURS or r"380 rupees \| \<b>each" in report


def test_a_loop_at_its_best_shows_the_shops_sentence_after_one_request(live_run):
    def calls(path, request):
        return body_for(path, calls=[("lookup_item", {"item": "rice 5kg"})])

    sent, report = live_run(calls, loop=loops.BARE + loops.BEST)
    assert sent[-1]["tool_choice"] == "required"
    assert "| bare requests-best | 2 of 2 | 2 | 0 | 0 | 0 | 1 |" in report
    assert "rice 5kg: 380 rupees each" in report


@pytest.mark.slow
def test_the_leaderboards_checker_passes_its_own_key_and_fails_an_extra_call(serve):
    def first(allowed):
        if isinstance(allowed, dict):
            return {name: first(each[0]) for name, each in allowed.items() if each[0] != ""}
        return [first(each) for each in allowed] if isinstance(allowed, list) else allowed

    server = serve(lambda path, request: body_for(path, "None fits.", calls))
    llm, cases = server.connect(), bfcl.sample()
    assert len(cases) == 100
    for case in cases:
        calls = [(n.replace(".", "_"), first(a)) for key in case["key"] for n, a in key.items()]
        made = bfcl.calls_for(llm, case, "free")
        assert bfcl.is_right(case, made) and not bfcl.is_right(case, [*made, {"another": {}}])
    assert not re.findall('"type": "(?:dict|float|tuple|any)"', json.dumps(server.requests))


def test_the_expected_calls_finish_every_chain(live_run):
    expected = {c["question"]: c["calls"] for c in chains.load_chains("chains_tuning")}

    def follows_the_key(path, request):
        roles = [message["role"] for message in request["messages"]]
        step = expected[request["messages"][1]["content"]][roles.count("tool")]
        return body_for(path, calls=[(step["tool"], step["arguments"])])

    _, report = live_run(follows_the_key, part=chains)
    assert "| store | 5 | 5 | 5 | 0 | 0 |" in report and "| outdoor | 5 | 5 | 5 | 0 | 0 |" in report


@pytest.mark.parametrize(
    ("totals", "verdict"),
    [
        ([["P007", "P001"]], "right"),
        ([["P001"]], "wrong"),
        ([["P001"], ["P001", "P007"]], "wrong"),
        ([["P001", "P003"]], "withheld"),
        ([], "withheld"),
    ],
)
def test_a_chain_is_marked_by_its_end_state(totals, verdict):
    last = {"tool": "calculate_total", "arguments": {"product_ids": ["P001", "P007"]}}
    counter = Counter(outdoor.tools())
    calls = [counter.serve_one("calculate_total", {"product_ids": ids}) for ids in totals]
    row = {"calls": [vars(call) for call in calls], "shown": " ".join(c.fact for c in calls)}
    assert chains.mark({"shop": "outdoor", "calls": [last]}, row).verdict == verdict
