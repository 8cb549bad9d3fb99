"""The checks of lessons 09 to 11 pass a right answer, and fail plausible wrong ones."""

import json

import pytest

from helpers import Scripted, ToolCall
from helpers.classroom.checks.lesson09 import check_test
from helpers.classroom.checks.lesson10 import check_definition
from helpers.classroom.checks.lesson11 import check_move_once
from helpers.shops import store


@pytest.mark.parametrize(
    ("holds", "said"),
    [
        (lambda sent: sent == [("RIVERSIDE", 3), ("AIRPORT", 7)], "passed"),
        (lambda sent: True, "which count is under which id"),
        (lambda sent: False, "must pass when nothing is wrong"),
        (lambda sent: len(sent) == 2, "which count is under which id"),
        (lambda sent: [n for _, n in sent] == [3, 7], "which count is under which id"),
        (lambda sent: sent[0] == ("RIVERSIDE", 3), "second call's result"),
        (lambda sent: dict(sent) == {"RIVERSIDE": 3, "AIRPORT": 7}, "how many results"),
    ],
)
def test_a_learners_test_must_catch_every_bug(holds, said):
    def test(loop):
        calls = [
            ToolCall("check_inventory", {"sku": "HEADPHONES", "storeId": at}, id=at)
            for at in ("RIVERSIDE", "AIRPORT")
        ]
        model = Scripted(calls, "Both have some.")
        loop(model, store.tools(), "Headphones at Riverside or Airport?")
        results = [message for message in model.requests[1] if message["role"] == "tool"]
        assert holds([(r["tool_call_id"], json.loads(r["content"])["available"]) for r in results])

    verdict = check_test(test)
    assert verdict.passed == (said == "passed") and said in verdict.text


def get_reviews(product_id, limit=3):
    return ["Light."][:limit]


def definition(name="get_reviews", key="product_id", limit="integer", required=None):
    fields = {key: {"type": "string"}, "limit": {"type": limit}}
    fields = {each: rules | {"description": "A value"} for each, rules in fields.items()}
    required = [key] if required is None else required
    schema = {"type": "object", "properties": fields, "required": required}
    label = {"name": name, "description": "Reviews.", "parameters": schema}
    return {"type": "function", "function": label}


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (definition(), "passed"),
        (None, "A definition is one dictionary"),
        (definition(limit="int"), "not a JSON Schema type"),
        (definition(limit="number"), "whole number"),
        (definition(key="productId"), "own names"),
        (definition(name="reviews"), "own names"),
        (definition(required=[]), "Require it"),
        (definition(required=["product_id", "limit"]), "Require only"),
    ],
)
def test_a_definition_must_fit_its_function(written, said):
    verdict = check_definition(lambda: written, get_reviews)
    assert verdict.passed == (said == "passed") and said in verdict.text


@pytest.mark.parametrize(
    ("bug", "said"),
    [
        (None, "passed"),
        ("moves again", "For a retry"),
        ("ignores the key", "A new key is a new request"),
        ("writes a fresh receipt", "own receipt"),
        ("ignores the request", "request has changed"),
        ("saves the key first", "only after it"),
    ],
)
def test_a_write_must_be_idempotent(bug, said):
    def move_once(stock, done, key, request):
        source, target, qty = request
        key = request if bug == "ignores the key" else key
        if key not in done or bug == "moves again":
            if bug == "saves the key first":
                done[key] = (request, None)
            if qty > stock[source]:
                raise ValueError("Too many.")
            stock[source] -= qty
            stock[target] += qty
            done[key] = (request, f"{target} now has {stock[target]}")
        if done[key][0] != request and bug != "ignores the request":
            raise ValueError("Another request.")
        fresh = f"{target} now has {stock[target]}"
        return fresh if bug == "writes a fresh receipt" else done[key][1]

    verdict = check_move_once(move_once)
    assert verdict.passed == (said == "passed") and said in verdict.text
