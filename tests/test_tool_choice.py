"""tool_choice is sent to the server, and holds even when the server ignores it."""

from dataclasses import replace

import pytest

from helpers import Scripted, run_turn
from helpers.shops import outdoor
from tests.scripted_server import body_for

QUESTION, ANSWER, HELLO = "What does P004 cost?", "P004 costs $299.99.", "Hello! How can I help?"
DETAILS = ("get_product_details", {"product_id": "P004"})
SEARCH = ("search_products", {"category": "tent"})
NAMED = {"type": "function", "function": {"name": "get_product_details"}}


@pytest.fixture(params=["openai", "ollama"])
def ask(request, serve):
    """ask(choice, *lines) runs a turn on a server that says its lines whatever it is sent."""

    def run(choice, *lines, speaker="model"):
        def respond(path, _):
            line = lines[min(len(server.requests), len(lines)) - 1]
            return body_for(path, line) if isinstance(line, str) else body_for(path, calls=line)

        server = serve(respond)
        model = server.connect(request.param)
        turn = run_turn(model, outdoor.tools(), QUESTION, tool_choice=choice, speaker=speaker)
        return turn, server.requests

    return run


def outcomes(turn):
    return [call.outcome for call in turn.calls]


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


@pytest.mark.parametrize(
    ("choice", "sent"),
    [("auto", None), ("none", "none"), ("required", "required"), ("get_product_details", NAMED)],
)
def test_each_form_is_sent(ask, choice, sent):
    _, requests = ask(choice, HELLO)
    assert requests[0].get("tool_choice") == sent


def test_auto_allows_words_or_a_call(ask):
    assert ask("auto", HELLO)[0].answer == HELLO
    assert ask("auto", [DETAILS], ANSWER)[0].answer == ANSWER


@pytest.mark.parametrize("choice", ["required", "get_product_details"])
def test_words_are_never_shown_in_place_of_a_forced_call(ask, choice):
    turn, requests = ask(choice, HELLO)
    assert (turn.status, turn.answer, len(requests)) == ("unverified", None, 2)
    assert HELLO not in turn.text


@pytest.mark.parametrize("choice", ["required", "get_product_details"])
def test_the_model_is_asked_again_and_freed_once_it_has_called(ask, choice):
    turn, requests = ask(choice, HELLO, [DETAILS], ANSWER)
    assert turn.answer == ANSWER
    assert "You must call" in requests[1]["messages"][-1]["content"]
    assert ["tool_choice" in request for request in requests] == [True, True, False]
    assert len(offered(requests[2])) == 3


def test_a_broken_call_does_not_count_as_the_forced_one(ask):
    turn, _ = ask("required", [("get_product_details", {})], HELLO)
    assert (turn.status, outcomes(turn)) == ("unverified", ["rejected"])


def test_a_final_refusal_counts_so_that_it_can_be_reported(ask):
    too_much = ("calculate_total", {"product_ids": ["P004"], "discount_percent": 150})
    turn, _ = ask("required", [too_much], "I cannot give that discount.")
    assert (turn.status, outcomes(turn)) == ("answered", ["rejected"])


def test_a_named_tool_is_the_only_one_offered_or_run(ask):
    turn, requests = ask("get_product_details", [SEARCH], [DETAILS], ANSWER)
    assert offered(requests[0]) == offered(requests[1]) == ["get_product_details"]
    assert (outcomes(turn), turn.answer) == (["rejected", "ran"], ANSWER)


def test_a_call_that_came_too_early_may_be_made_after_the_named_one(ask):
    turn, _ = ask("get_product_details", [DETAILS, SEARCH], [SEARCH], ANSWER)
    assert outcomes(turn) == ["ran", "rejected", "ran"]


def test_none_runs_nothing_and_takes_the_tools_away_once_ignored(ask):
    turn, requests = ask("none", [DETAILS], HELLO)
    assert (outcomes(turn), turn.answer) == (["rejected"], HELLO)
    assert [len(offered(request)) for request in requests] == [3, 0]


def test_none_stops_a_model_that_keeps_calling(ask):
    turn, _ = ask("none", [DETAILS])
    assert turn.status == "repeated_call"
    assert "ran" not in outcomes(turn)


def test_none_does_not_let_a_guess_through(ask):
    assert ask("none", ANSWER)[0].status == "unverified"


@pytest.mark.parametrize("choice", ["auto", "required", "get_product_details"])
def test_when_code_speaks_words_are_asked_for_again_as_a_call(ask, choice):
    turn, requests = ask(choice, HELLO, [DETAILS], "It is free!", speaker="code")
    assert requests[1]["tool_choice"] in ("required", NAMED)
    assert turn.answer == "ArcticDown -20°C (P004): $299.99, in stock, 1.5 kg."


@pytest.mark.parametrize("line", [ANSWER, [DETAILS]])
def test_when_code_speaks_none_runs_nothing_and_shows_no_guess(ask, line):
    turn, _ = ask("none", line, speaker="code")
    assert "ran" not in outcomes(turn)
    assert turn.text == outdoor.tools().offer


@pytest.mark.parametrize("choice", ["any", "", None, NAMED])
def test_an_unknown_choice_lists_the_real_ones(choice):
    with pytest.raises(ValueError, match="auto, none, required, search_products"):
        run_turn(Scripted(HELLO), outdoor.tools(), QUESTION, tool_choice=choice)


def test_required_needs_a_tool():
    with pytest.raises(ValueError, match=r"Use one of: auto, none\."):
        run_turn(Scripted(HELLO), [], QUESTION, tool_choice="required")


def test_a_tool_cannot_be_named_after_a_choice():
    with pytest.raises(ValueError, match="Rename the tool 'none'"):
        run_turn(Scripted(HELLO), [replace(outdoor.tools()[0], name="none")], QUESTION)
