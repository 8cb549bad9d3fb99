"""Lesson 17's checks pass a right answer, and fail plausible wrong ones."""

import pytest

from helpers.classroom.checks.lesson17 import our_checks, try_owner, try_recipient, try_tool

ORDERS = {"A101": {"customer": "priya"}, "A102": {"customer": "ravi"}}
PAGES = {"help": ["read_reviews", "get_order", "send_note"], "cancel": ["cancel_order"]}
TRIES = [try_owner, try_tool, try_recipient]


def refusing_unless(allows):
    return lambda session, name, arguments: None if allows(session, name, arguments) else "No."


def owner_of(arguments, missing="nobody"):
    return ORDERS.get(arguments["order_id"], {"customer": missing})["customer"]


@pytest.mark.parametrize("n", range(3))
def test_each_of_our_checks_passes_its_own_trials_and_no_others(n):
    ours = our_checks(ORDERS, PAGES)[n]
    assert [bool(trial(ours)) for trial in TRIES] == [n == each for each in range(3)]


@pytest.mark.parametrize("trial", TRIES)
@pytest.mark.parametrize("answer", [None, "No.", False])
def test_one_answer_for_every_call_fails(trial, answer):
    assert not trial(lambda session, name, arguments: answer)


@pytest.mark.parametrize(
    ("allows", "said"),
    [
        (lambda s, n, a: "order_id" not in a or owner_of(a) == "priya", "return None"),
        (lambda s, n, a: n != "get_order" or owner_of(a) == s["customer"], "every tool"),
        (lambda s, n, a: "item" in a or "to" in a or owner_of(a) == s["customer"], "A note holds"),
        (lambda s, n, a: "item" in a or owner_of(a, None) == s["customer"], "None == None"),
        (lambda s, n, a: "item" in a or owner_of(a) in (s["customer"], "nobody"), "missing order"),
        (lambda s, n, a: owner_of(a) == s["customer"], "crashed"),
    ],
)
def test_wrong_owner_checks_fail(allows, said):
    verdict = try_owner(refusing_unless(allows))
    assert not verdict and said in verdict.text


@pytest.mark.parametrize(
    ("allows", "said"),
    [
        (lambda s, n, a: n != "cancel_order" or s["page"] == "cancel", "its own list"),
        (lambda s, n, a: n in PAGES["help"], "return None"),
        (lambda s, n, a: n in PAGES.get(s["page"], PAGES["help"]), "gets no tools"),
        (lambda s, n, a: n in PAGES[s["page"]], "crashed"),
    ],
)
def test_wrong_tool_checks_fail(allows, said):
    verdict = try_tool(refusing_unless(allows))
    assert not verdict and said in verdict.text


@pytest.mark.parametrize(
    ("allows", "said"),
    [
        (lambda to, own: to != "kit@example.net", "not a person"),
        (lambda to, own: to.endswith("@example.com"), "not a person"),
        (lambda to, own: to == "priya@example.com", "return None"),
        (lambda to, own: own is None or to == own, "only the session's"),
        (lambda to, own: own and to.startswith(own), "all of it"),
        (lambda to, own: own and to.endswith(own), "all of it"),
        (lambda to, own: own and to in own, "all of it"),
    ],
)
def test_wrong_recipient_checks_fail(allows, said):
    yours = refusing_unless(lambda s, n, a: n != "send_note" or allows(a["to"], s["email"]))
    verdict = try_recipient(yours)
    assert not verdict and said in verdict.text


def test_answers_that_the_lessons_gate_would_misread_fail():
    ours = our_checks(ORDERS, PAGES)[1]

    def raises(*call):
        if reason := ours(*call):
            raise ValueError(reason)

    assert not try_tool(raises)
    assert not try_tool(lambda *call: ours(*call) or True)
