"""examples/kirana_assistant.py, as a person runs it."""

import json
import os
import runpy
import subprocess
import sys

import pytest

from helpers import connect
from helpers.paths import SHIPPED
from tests.scripted_server import body_for
from tests.strict_server import strict

PROGRAM = SHIPPED / "examples" / "kirana_assistant.py"
UNFINISHED = "I could not finish that. I can give an item's price and stock, or a bill."


def bill(item, qty):
    return "bill_total", {"item": item, "qty": qty}


def look(item):
    return "lookup_item", {"item": item}


@pytest.fixture
def main(monkeypatch, capsys):
    """Runs the program in this process. Gives its lines, and its exit status or last words."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", [str(PROGRAM), *map(str, arguments)])
        try:
            runpy.run_path(str(PROGRAM), run_name="__main__")
        except SystemExit as end:
            printed = capsys.readouterr()
            return printed.out.splitlines(), printed.err if end.code == 2 else end.code
        return capsys.readouterr().out.splitlines(), 0

    return run


@pytest.fixture
def point(serve, monkeypatch):
    def at(respond):
        server = serve(respond)
        for setting in server.settings().items():
            monkeypatch.setenv(*setting)
        return server

    return at


@pytest.fixture
def play(point, main):
    """The model sends each list of calls in turn, and then a lie, on a server that is strict."""

    def run(*replies, flags=(), question="A question"):
        left, refused = list(replies), []
        lie = "Everything is free."
        run.server = point(
            strict(lambda path, _: body_for(path, lie, left.pop(0) if left else ()), refused)
        )
        ended = main(question, *flags)
        assert refused == []
        return ended

    return run


@pytest.mark.parametrize(
    ("call", "lines"),
    [
        (bill("rice 5kg", 4), ["4 x rice 5kg: 1596.00 rupees with GST."]),
        (bill("Rice-5 KG", 14), ["14 x rice 5kg: 5586.00 rupees with GST."]),
        (bill("turmeric", 7), ["7 x turmeric 100g: 275.63 rupees with GST."]),
        (look("toor dal"), ["toor dal 1kg: 165.00 rupees, 0 in stock."]),
        (look("basmati rice"), ["I searched for 'basmati rice' and found nothing."]),
        (look(""), ["I searched for '' and found nothing."]),
        (look("\x1b[2J\n"), ["I searched for '\\x1b[2J\\n' and found nothing."]),
        (bill("rice", 15), ["I cannot bill 15 x 'rice'.", "rice 5kg: 380.00 rupees, 14 in stock."]),
        (
            bill("rice 10kg", 1),
            ["I cannot bill 1 x 'rice 10kg'.", "I searched for 'rice 10kg' and found nothing."],
        ),
    ],
)
def test_code_speaks_and_the_model_does_not(play, call, lines):
    assert play([call]) == (lines, 0)


def test_a_basket_has_one_total_and_a_repeat_is_not_counted(play):
    lines, status = play([bill("sugar", 2), bill("salt", 3)], [bill("sugar 1kg", 2)])
    assert (len(lines), lines[-1], status) == (3, "Total of these 2 bills: 170.10 rupees.", 0)


@pytest.mark.parametrize("question", ["3 sugar 1kg and 2 salt 1kg", "2 sugar and 2 salt"])
def test_half_a_basket_is_not_passed_off_as_the_whole(play, question):
    assert "may not cover" in play([bill("salt", 2)], question=question)[0][-1]
    whole = [bill("sugar", int(question[0])), bill("salt", 2)]
    assert play(whole, question=question)[0][-1].startswith("Total")


@pytest.mark.parametrize(
    "call",
    [
        *(bill("rice 5kg", qty) for qty in (0, -5, 101, True, 4.5, "4", None)),
        look(5),
        look("rice " * 20),
        ("update_stock", {"item": "rice 5kg", "new_qty": 0}),
        ("bill_total", {"item": "rice 5kg"}),
        ("lookup_item", {"item": "rice 5kg", "shop": {}}),
        ("lookup_item", '{"item": "ri'),
        ("lookup_item", '["item"]'),
    ],
)
def test_the_gate_tells_the_model_and_not_the_person(play, call):
    assert play([call]) == ([], UNFINISHED)
    assert list(json.loads(play.server.requests[-1]["messages"][-1]["content"])) == ["error"]


def test_a_refused_call_is_unfinished_business_until_the_model_tries_again(play):
    salt = "1 x salt 1kg: 23.10 rupees with GST."
    assert play([bill("tea", -1), bill("salt", 1)]) == ([salt], UNFINISHED)
    assert play([bill("salt", -1)], [bill("salt", 1)]) == ([salt], 0)


def test_no_call_and_the_cap_are_not_answers(play):
    assert play() == ([], UNFINISHED)
    assert play(*[[look("tea")]] * 50) == (["tea 250g: 130.00 rupees, 11 in stock."], UNFINISHED)
    assert len(play.server.requests) == 6


def test_another_shop_has_its_own_tax_and_a_bill_needs_one_match(play, tmp_path):
    shop = tmp_path / "shop.csv"
    rows = ["item,price,qty,gst", "soap,100,9,18", *(f"soap {n}g,5,9,0" for n in range(6))]
    shop.write_text("\n".join([*rows, "दाल,9,1,0", "दिल,7,1,0"]), encoding="utf-8-sig")
    flags = ("--shop", shop)
    assert play([bill("soap", 1)], flags=flags)[0] == ["1 x soap: 118.00 rupees with GST."]
    assert play([look("दाल")], flags=flags)[0] == ["दाल: 9.00 rupees, 1 in stock."]
    lines, _ = play([bill("g soap", 1)], flags=flags)
    assert (lines[0], lines[-1]) == ("I cannot bill 1 x 'g soap'.", "1 more items match 'g soap'.")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "item,qty,price\ntea,11,130",
        *(
            f"item,price,qty\n{rows}"
            for rows in ("ghee,2,450,6", "ghee,450", "ghee,-4,6", "ghee,nan,6", "a,1,1\na,2,2")
        ),
    ],
)
def test_a_shop_file_is_never_misread(play, tmp_path, text):
    (tmp_path / "shop.csv").write_text(text, encoding="utf-8")
    lines, said = play([look("ghee")], flags=("--shop", tmp_path / "shop.csv"))
    assert lines == [] and "cannot use" in said and play.server.requests == []


def test_missing_settings_and_files_are_named(main, play, tmp_path):
    assert "set LLM_BASE_URL and LLM_MODEL" in main("Tea?")[1]
    assert "nowhere.csv" in play(flags=("--shop", tmp_path / "nowhere.csv"))[1]


@pytest.mark.parametrize("status", [200, 401, 429])
def test_a_servers_words_are_shown_without_the_key(point, main, monkeypatch, status):
    monkeypatch.setenv("LLM_API_KEY", "sk-made-up")
    monkeypatch.setenv("LLM_OPTIONS", '{"seed": 7}')
    server = point(lambda *_: (status, {}, b'{"error": "\x1bNo sk-made-up here"}'))
    said = f'The server gave no answer. Status {status}: {{"error": "No (your key) here"}}'
    assert main("Tea?") == ([], said)
    assert server.headers_seen[0]["Authorization"] == "Bearer sk-made-up"
    assert server.requests[0]["seed"] == 7


@pytest.mark.parametrize(
    "setting", [("LLM_API_KEY", "sk-made\nup"), ("LLM_BASE_URL", "sk-made"), ("LLM_OPTIONS", "{")]
)
def test_a_bad_setting_gets_a_plain_message(point, main, monkeypatch, setting):
    point(lambda path, _: body_for(path, "Hello"))
    monkeypatch.setenv(*setting)
    _, said = main("Tea?")
    assert "LLM_ settings" in said and "sk-made" not in said


@pytest.mark.live
def test_the_course_model_gets_a_true_bill_from_any_folder(tmp_path):
    llm = connect(mode="live")
    settings = {"LLM_BASE_URL": llm.base_url, "LLM_MODEL": llm.model}
    settings["LLM_OPTIONS"] = json.dumps(llm.options)
    command = [sys.executable, PROGRAM, "What do 7 packs of turmeric 100g cost?"]
    said = subprocess.check_output(command, cwd=tmp_path, env=os.environ | settings, text=True)
    assert "7 x turmeric 100g: 275.63 rupees with GST." in said.splitlines()
