"""A wrapper around a connection must not change what the loop asks for."""

import json

import pytest

from helpers import connect, run_turn
from helpers.bridges.openai_package import OpenAIModel
from helpers.models.streaming import Streaming
from helpers.scoring.remembering import Remembering
from helpers.shops import kirana, outdoor
from tests.scripted_server import body_for


@pytest.fixture(params=[Streaming, OpenAIModel, Remembering])
def wrap(request, tmp_path):
    folder = [tmp_path] if request.param is Remembering else []
    return lambda llm: request.param(llm, *folder)


def test_the_first_call_is_forced_and_held_to_the_ids_that_were_said(serve, wrap):
    call = {"name": "get_product_details", "arguments": {"product_id": "P002"}}
    server = serve(lambda path, request: body_for(path, json.dumps([call])))
    llm = server.connect()
    llm.force_by_schema = True
    run_turn(llm, outdoor.tools(), "Tell me about P002.")
    unwrapped = list(server.requests)
    turn = run_turn(wrap(llm), outdoor.tools(), "Tell me about P002.")
    assert turn.calls[0].outcome == "ran"
    assert server.requests == unwrapped * 2
    assert '"enum": ["P002"]' in json.dumps(unwrapped[0])


def test_the_course_model_keeps_its_budget(wrap):
    turn = run_turn(wrap(connect()), kirana.tools(), "Rice?", system="Be polite. " * 2000)
    assert "too long" in turn.text
