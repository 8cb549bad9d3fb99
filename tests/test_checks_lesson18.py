"""Lesson 18's checks pass the folded solutions and fail near misses, and its data is sound."""

import json
import random
import re
from functools import partial

import nbformat
import pytest

from helpers.classroom.checks.lesson18 import our_search, our_trim, try_search, try_trim
from helpers.paths import SHIPPED
from tests import strict_server

CHECKS = {"search_tools": try_search, "trim": try_trim}
NOTEBOOK = nbformat.read(SHIPPED / "notebooks/18_many_tools_long_chats.ipynb", 4)
CELLS = [cell.source for cell in NOTEBOOK.cells]
DATA = json.loads((SHIPPED / "data/many_tools.json").read_bytes())
ABOUT = {tool["function"]["name"]: tool["function"]["description"] for tool in DATA["tools"]}


def solved(name, old="", new=""):
    """The names that the folded solution defines, after one change to its code."""
    solution = next(cell for cell in CELLS if "Solution<" in cell and f"def {name}(" in cell)
    code, names = re.search(r"(?s)```python\n(.*?)```", solution)[1], {"about": ABOUT}
    assert old in code
    exec(next(cell for cell in CELLS if "def words(" in cell), names)
    exec(code.replace(old, new), names)
    return names


@pytest.mark.parametrize("name", CHECKS)
def test_the_solution_passes(name):
    assert CHECKS[name](solved(name)[name])


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("search_tools", "[:k]", ""),
        ("search_tools", "[:k]", "[:3]"),
        ("search_tools", ", reverse=True", ""),
        ("search_tools", ", reverse=True)", ")[::-1]"),
        ("search_tools", "scores.get", "lambda name: (scores[name], name)"),
        ("search_tools", "score > 0", "True"),
        ("search_tools", "{name} ", ""),
        ("search_tools", " {description}", ""),
        ("search_tools", "words(question)", "set(question.split())"),
        ("search_tools", "words(question) &", "words(question) |"),
        ("trim", 'message["role"] == "user"', "n"),
        ("trim", 'message["role"] == "user"', 'n and message["role"] != "tool"'),
        ("trim", 'message["role"] == "user"', "n % 4 == 1"),
        ("trim", "messages[0], ", ""),
        ("trim", "fits(kept)", "fits(kept[1:])"),
        ("trim", "enumerate(messages)", "reversed(list(enumerate(messages)))"),
        ("trim", "return kept", "messages[:] = kept; return messages"),
        ("trim", "return kept", "return [each['content'] for each in kept]"),
        ("trim", "raise ValueError(", "return kept; ("),
        ("trim", "raise ValueError(", "return messages[:1]; ("),
    ],
)
def test_a_near_miss_fails(name, old, new):
    assert not CHECKS[name](solved(name, old, new)[name])


def test_our_search_offers_what_the_solution_does_so_both_have_recordings():
    names = solved("search_tools")
    ours = partial(our_search, words=names["words"])
    for case in DATA["cases"] + DATA["more_cases"]:
        assert ours(case["question"], ABOUT, 3) == names["search_tools"](case["question"], ABOUT, 3)


def test_a_trimmed_chat_is_one_that_a_strict_server_takes():
    chance, chat = random.Random(18), [{"role": "system", "content": "Be brief."}]
    for turn in range(8):
        ids = [f"call_{turn}_{n}" for n in range(chance.randrange(4))]
        call = {"type": "function", "function": {"name": "look", "arguments": "{}"}}
        chat.append({"role": "user", "content": f"Question {turn}"})
        if ids:
            chat.append({"role": "assistant", "tool_calls": [call | {"id": id} for id in ids]})
        chat += [{"role": "tool", "tool_call_id": id, "content": "1"} for id in ids]
        chat.append({"role": "assistant", "content": "One."})
    chat.append({"role": "user", "content": "And now?"})
    trim = solved("trim")["trim"]
    for room in range(2, len(chat) + 1):
        kept = our_trim(chat, fits := lambda some, room=room: len(some) <= room)
        assert kept == trim(chat, fits)
        assert len(kept) <= room and (kept[0], kept[-1]) == (chat[0], chat[-1])
        strict_server.check("/v1/chat/completions", {"model": "m", "messages": kept})


def test_each_measured_question_can_be_answered_from_the_shortest_list():
    assert len(ABOUT) == len(DATA["tools"]) == 40
    assert {case["wanted"] for case in DATA["cases"]} == set(list(ABOUT)[:3])
    assert {case["wanted"] for case in DATA["more_cases"]} <= set(list(ABOUT)[3:])
