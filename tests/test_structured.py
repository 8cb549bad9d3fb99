"""Structured output is returned only after it has passed the gate."""

from dataclasses import replace

import pytest

from helpers import ModelError, Rejected, Reply, Scripted, Tool, ToolCall
from helpers.loop.structured import NotFilled, fill_form
from tests.scripted_server import body_for

TEXT, GOOD = "Four of us are going to Manali.", {"place": "Manali", "people": 4}
FIELDS = {"place": {"type": "string"}, "people": {"type": "integer", "minimum": 1, "maximum": 8}}
SCHEMA = {"type": "object", "properties": FIELDS, "required": list(FIELDS)}
FORM = Tool("trip", "Record a trip.", SCHEMA, dict)


def trip(**changes):
    return ToolCall("trip", GOOD | changes)


@pytest.mark.parametrize("api", ["openai", "ollama"])
def test_the_form_is_forced_and_its_values_come_back_repaired(serve, api):
    server = serve(lambda path, _: body_for(path, calls=[("trip", GOOD | {"people": "4"})]))
    assert fill_form(server.connect(api), FORM, TEXT).values == GOOD
    (request,) = server.requests
    assert request["tool_choice"] == {"type": "function", "function": {"name": "trip"}}


@pytest.mark.parametrize("writes", [False, True])
def test_the_function_never_runs(writes):
    ran = []
    form = replace(FORM, function=lambda **values: ran.append(values), writes=writes)
    assert fill_form(Scripted(trip()), form, TEXT).values == GOOD
    assert not ran


BAD_REPLIES = [
    "Manali, for four.",
    '{"place": "Manali", "people": 4}',
    "",
    trip(people="four"),
    trip(people=True),
    trip(nights=2),
    ToolCall("trip", {"place": "Manali"}),
    ToolCall("trip", '{"place": "Man'),
    ToolCall("book_hotel", GOOD),
    [trip(), trip(place="Goa")],
    Reply(calls=[trip(people=1)], cut_off=True),
]


@pytest.mark.parametrize("bad", BAD_REPLIES)
def test_a_bad_reply_gets_another_try(bad):
    model = Scripted(bad, trip())
    assert fill_form(model, FORM, TEXT).values == GOOD
    assert len(model.requests) == 2


@pytest.mark.parametrize("bad", BAD_REPLIES)
def test_the_tries_are_bounded(bad):
    model = Scripted(bad)
    with pytest.raises(NotFilled, match=r"did not fill in trip after [23] tries\. \S") as caught:
        fill_form(model, FORM, TEXT)
    assert len(model.requests) == len(caught.value.turn.replies) <= 3


def test_a_value_out_of_range_is_not_sent_back_to_be_made_up():
    with pytest.raises(NotFilled, match="after 1 try. people must be .* from 1 to 8, not 40"):
        fill_form(Scripted(trip(people=40), trip(people=8)), FORM, "Forty of us.")


def test_the_forms_own_checks_apply():
    def check(place, people):
        raise Rejected(f"We do not go to {place}.")

    def check_source(heard, place, people):
        if place not in heard:
            raise Rejected("Copy the place from the text.", retry=True)

    with pytest.raises(NotFilled, match="We do not go to Manali"):
        fill_form(Scripted(trip()), replace(FORM, check=check), TEXT)
    model = Scripted(trip(place="Goa"), trip())
    assert fill_form(model, replace(FORM, check_source=check_source), TEXT).values == GOOD


def test_a_server_failure_and_bad_input_are_clear():
    with pytest.raises(ModelError, match="down"):
        fill_form(Scripted(ModelError("The server is down.")), FORM, TEXT)
    with pytest.raises(ValueError, match="1 or more"):
        fill_form(Scripted(trip()), FORM, TEXT, tries=0)
    with pytest.raises(ValueError, match="empty"):
        fill_form(Scripted(trip()), FORM, " ")
