"""examples/store_assistant.py, against scripted servers, recordings and the live model."""

import ast
import json
import os
import subprocess
import sys
from importlib.util import module_from_spec, spec_from_file_location

import pytest

from helpers.course import server as course_server
from helpers.paths import SHIPPED
from tests.scripted_server import body_for
from tests.strict_server import strict

PROGRAM = SHIPPED / "examples" / "store_assistant.py"
CENTRAL = ("check_inventory", {"sku": "HEADPHONES", "storeId": "CENTRAL"})
ELSEWHERE = ("find_stores_with_stock", {"sku": "HEADPHONES"})
NONE_HERE = "HEADPHONES at CENTRAL: out of stock.\n"
SOME_THERE = "HEADPHONES: 3 at RIVERSIDE, 7 at AIRPORT, and none at any other store.\n"
READY = "Order ORD-482913 is ready for pickup at RIVERSIDE, shelf B4.\n"
KEY = "sk-test-0123456789"


@pytest.fixture(scope="module")
def program():
    spec = spec_from_file_location("store_assistant", PROGRAM)
    spec.loader.exec_module(module := module_from_spec(spec))
    return module


@pytest.fixture
def ask(program, serve, monkeypatch, capsys):
    """Each line is text, a list of calls, or a whole response. The last one is repeated."""

    def run(*lines, question="Does Central have headphones?", **settings):
        def respond(path, request):
            line = lines[: len(run.server.requests)][-1]
            if isinstance(line, str):
                return body_for(path, line)
            return body_for(path, calls=line) if isinstance(line, list) else line

        refused = []
        run.server = serve(strict(respond, refused, json.loads(settings.get("LLM_OPTIONS", "{}"))))
        for setting in (run.server.settings() | settings).items():
            monkeypatch.setenv(*setting)
        status = program.main([question])
        assert not refused
        return status, *capsys.readouterr()

    return run


def order(id):
    return [("get_order_status", {"orderId": id})]


def test_it_imports_only_openai_and_the_standard_library():
    nodes = list(ast.walk(ast.parse(PROGRAM.read_bytes())))
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    assert {name.split(".")[0] for name in names} - sys.stdlib_module_names == {"openai"}


@pytest.mark.parametrize(
    "calls", [([CENTRAL], [ELSEWHERE]), ([CENTRAL, ELSEWHERE],), ([CENTRAL], [CENTRAL, ELSEWHERE])]
)
def test_each_fact_is_said_once_and_the_models_words_never(ask, calls):
    assert ask(*calls, "Central has 99.") == (0, NONE_HERE + SOME_THERE, "")


@pytest.mark.parametrize(
    ("id", "said"),
    [
        ("ORD-482913", READY),
        ("ORD-500122", "Order ORD-500122 is in transit, estimated ready 2026-10-10.\n"),
        ("ORD-111111", "There is no order ORD-111111. Please check the id.\n"),
    ],
)
def test_orders(ask, id, said):
    assert ask(order(id), "Tomorrow!", question=f"Where is {id.lower()}?") == (0, said, "")


def test_a_product_that_no_store_has(ask):
    _, said, _ = ask([("find_stores_with_stock", {"sku": "PHONE_CASE"})], "Done.")
    assert said == "PHONE_CASE: out of stock at every store.\n"


def test_an_answer_with_no_lookup_is_not_shown(ask, program):
    assert ask("Yes, we have 12.") == (1, program.OFFER + "\n", "")


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (("make_tea", {}), "no such tool"),
        (("check_inventory", '{"sku": "HEA'), "one JSON object"),
        (("check_inventory", "[1]"), "one JSON object"),
        (("check_inventory", {"sku": "HEADPHONES"}), "exactly: sku, storeId"),
        (("find_stores_with_stock", {"sku": "TABLET", "data": {}}), "exactly: sku"),
        (("check_inventory", {"sku": "LAPTOP", "storeId": "CENTRAL"}), "sku must be one of"),
        (("check_inventory", {"sku": "TABLET", "storeId": ["CENTRAL"]}), "storeId must be one of"),
        (order("ORD-482913")[0], "that the customer gave"),
        (order(None)[0], "that the customer gave"),
    ],
)
def test_the_gate_says_what_to_change_and_the_model_can_recover(ask, call, told):
    assert ask([call], [CENTRAL], "Done.") == (0, NONE_HERE, "")
    *_, sent_back, result = ask.server.requests[1]["messages"]
    assert told in result["content"]
    assert isinstance(json.loads(sent_back["tool_calls"][0]["function"]["arguments"]), dict)


def test_part_of_a_longer_id_is_not_the_customers_id(ask, program):
    said = ask(order("ORD-482913"), "Ready!", question="Where is ORD-4829130?")
    assert said == (1, program.OFFER + "\n", "")


def test_half_an_answer_says_so(ask, program):
    unfinished = (1, NONE_HERE + program.UNFINISHED + "\n", "")
    assert ask([CENTRAL, ("make_tea", {})], "All done.") == unfinished
    assert ask([CENTRAL], body_for("", calls=[ELSEWHERE], reason="length")) == unfinished
    assert ask([CENTRAL]) == unfinished and len(ask.server.requests) == program.MAX_STEPS


def test_options_go_with_each_request(ask):
    ask([CENTRAL], "Done.", LLM_OPTIONS='{"seed": 3}')
    assert [request["seed"] for request in ask.server.requests] == [3, 3]


def failure(status, message):
    headers = {"Content-Type": "application/json", "retry-after-ms": "1"}
    return status, headers, json.dumps({"error": {"message": message}}).encode()


def test_a_rate_limit_is_retried(ask):
    assert ask(failure(429, "Slow down."), [CENTRAL], "Done.") == (0, NONE_HERE, "")


@pytest.mark.parametrize(
    ("response", "said"),
    [
        (failure(401, f"Bad key {KEY}\x1b[2J"), "Bad key (hidden) [2J\nCheck LLM_API_KEY"),
        (failure(404, "No such model."), "LLM_MODEL"),
        (failure(500, "Broken."), "status 500: Broken."),
        ((200, {"Content-Type": "text/html"}, b"<html>Sign in</html>"), "not Chat Completions"),
        ((200, {"Content-Type": "application/json"}, b"{"), "not Chat Completions"),
        ({"choices": []}, "not Chat Completions"),
        ({"choices": [{"message": {"tool_calls": [{"id": "c"}]}}]}, "not Chat Completions"),
    ],
)
def test_a_servers_failure_is_told_in_plain_words(ask, response, said):
    status, answer, error = ask(response, LLM_API_KEY=KEY)
    assert (status, answer) == (1, "") and said in error and KEY not in error


def test_a_server_that_breaks_off(ask, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    status, _, error = ask((200, {"Content-Length": "99"}, b"{"))
    assert status == 1 and "cannot be reached" in error


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"question": " "}, "python examples/store_assistant.py"),
        ({"LLM_MODEL": ""}, "LLM_MODEL"),
        ({"LLM_BASE_URL": ""}, "LLM_BASE_URL"),
        ({"LLM_BASE_URL": "no address"}, "LLM_BASE_URL"),
        ({"LLM_OPTIONS": "[1]"}, "LLM_OPTIONS"),
        ({"LLM_API_KEY": "two\nlines"}, "LLM_API_KEY"),
    ],
)
def test_bad_usage_sends_nothing(ask, wrong, said):
    status, _, error = ask("Hello.", **wrong)
    assert status == 2 and said in error and not ask.server.requests


@pytest.mark.parametrize(
    "text", [None, "{", "[]", '{"stock": {}}', '{"stock": {"TV": {"CENTRAL": "0"}}, "orders": {}}']
)
def test_a_damaged_data_file_is_named(ask, program, monkeypatch, tmp_path, text):
    monkeypatch.setattr(program, "DATA", tmp_path / "store.json")
    if text:
        program.DATA.write_text(text, encoding="utf-8")
    status, _, error = ask([CENTRAL])
    assert status == 1 and "store.json is missing or damaged" in error


def test_settings_meant_for_other_servers_are_not_used(ask, serve):
    proxy = serve(lambda path, request: body_for(path, "From the proxy."))
    others = {f"OPENAI_{name}": "private" for name in ("API_KEY", "ORG_ID", "PROJECT_ID")}
    others |= {"OPENAI_CUSTOM_HEADERS": "X-Gateway: private"}
    others |= {"http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}
    assert ask([CENTRAL], "Done.", **others)[0] == 0
    assert "private" not in str(ask.server.headers_seen) and not proxy.requests


def on_the_course_server(mode, question, folder):
    settings = {"LLM_BASE_URL": course_server.start(mode) + "/v1", "LLM_MODEL": "smollm3-3b"}
    command = [sys.executable, PROGRAM, question]
    done = subprocess.run(command, env=os.environ | settings, cwd=folder, capture_output=True)
    return done.returncode, done.stdout.decode().replace("\r\n", "\n"), done.stderr.decode()


@pytest.mark.slow
def test_the_readmes_question_needs_no_model(tmp_path):
    question = "Does Central have headphones?"
    assert question in PROGRAM.with_name("README.md").read_text(encoding="utf-8")
    assert on_the_course_server("recorded", question, tmp_path) == (0, SOME_THERE, "")


@pytest.mark.live
def test_the_live_model_finds_an_order(tmp_path):
    assert on_the_course_server("live", "Where is my order ORD-482913?", tmp_path) == (0, READY, "")
