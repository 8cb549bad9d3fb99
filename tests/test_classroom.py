"""What a lesson shows for a response, and for a turn."""

import pytest
import requests

from helpers import ModelError, Scripted, ToolCall, by_hand, connect, run_turn
from helpers.classroom import read_json, transcript
from helpers.shops import kirana

LOOKUP = ToolCall("lookup_item", {"item": "rice 5kg"})


def test_a_missing_recording_gives_advice_and_a_stand_in_that_is_no_models_reply(capsys):
    llm, messages = connect(mode="recorded"), by_hand.new_chat("Nobody has asked this.")

    assert by_hand.run_loop(llm, messages, [], by_hand.run_call) == ""
    printed = capsys.readouterr().out
    assert "undo your change" in printed and "kirana-lab model" in printed
    drawn = transcript(messages, by=llm.label).text
    assert "No model · replied" in drawn and "Model · " not in drawn
    assert "recorded" not in llm.label


def test_the_stand_in_has_the_shape_of_the_format_that_was_posted():
    llm = connect(mode="recorded")
    body = {"model": llm.model, "messages": by_hand.new_chat("Nobody has asked this.")}
    reply = read_json(llm, requests.post(llm.native_url, json=body, timeout=10))
    assert reply["message"] == {"role": "assistant", "content": ""}


@pytest.mark.parametrize("status", [401, 500])
def test_a_servers_failure_is_raised_and_gets_no_stand_in(serve, status):
    llm = serve(lambda *_: (status, {}, b'{"error": "out of order"}')).connect()
    with pytest.raises(ModelError, match="out of order"):
        by_hand.ask(llm, by_hand.new_chat("Any rice?"), [])


@pytest.mark.parametrize(
    ("speaker", "whose"), [("code", "words written by code"), ("model", "the model's words")]
)
def test_a_transcript_says_who_spoke(speaker, whose):
    turn = run_turn(Scripted(LOOKUP, "It is 380."), kirana.tools(), "rice 5kg?", speaker=speaker)
    assert f"Customer · reads {whose} (status: answered)" in transcript(turn).text


def test_choosing_no_tool_is_not_drawn_as_a_tool_that_ran():
    turn = run_turn(Scripted("Hello!", ToolCall("no_tool", {})), kirana.tools(), "Good morning")
    drawn = transcript(turn).text
    assert "runs nothing" in drawn and "ran no_tool" not in drawn and "stopped" not in drawn
