import io
import json
import os
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from helpers.cli.main import dispatch
from helpers.cli.own_copy import put
from helpers.paths import data_file, learners_copy
from tests.scripted_server import body_for

QUESTION, RESTOCK = "What do 4 rice 5kg cost?", "Set rice to 20"
BILL = "bill_total", {"item": "rice 5kg", "qty": 4}
UPDATE = "update_stock", {"item": "rice", "new_qty": 20}
COMMAND = [sys.executable, "-m", "helpers.cli.main", "ask"]


def script(*steps):
    """A step is a call, some words, a whole HTTP answer, or a function that gives one of those."""
    left = list(steps)

    def respond(path, _request):
        step = left.pop(0) if left else ("no_tool", {})
        step = step() if callable(step) else step
        if isinstance(step, str):
            return body_for(path, text=step)
        return body_for(path, calls=[step]) if len(step) == 2 else step

    return respond


@pytest.fixture
def shop(tmp_path):
    return shutil.copy(data_file("kirana.csv"), tmp_path / "my shop.csv")


@pytest.fixture(params=["openai", "ollama"])
def ask(request, serve, monkeypatch, capsys):
    def ask(steps, *arguments, typed=""):
        ask.server = serve(script(*steps))
        for setting in ask.server.settings(request.param).items():
            monkeypatch.setenv(*setting)
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return dispatch(["ask", *map(str, arguments)]), *capsys.readouterr()

    return ask


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        ([BILL], "answered"),
        ([("bill_total", {"item": "rice 5kg", "qty": "4"})], "answered"),
        ([("bill_total", '{"qty": 1'), BILL], "answered"),
        (["That is 1720 rupees.", BILL], "answered"),
        ([("bill_total", {"item": "rice 5kg", "qty": qty}) for qty in (5, 6)], "needs_details"),
        ([(200, {}, b"<html>")], "model_error"),
        ([(401, {}, b"{}")], "model_error"),
    ],
)
def test_json_is_one_object_whatever_happens(ask, steps, status):
    code, out, _ = ask(steps, QUESTION, "--json")
    turn = json.loads(out)
    assert (code, turn["status"]) == (int(status != "answered"), status)
    assert "1596" in turn["answer"] if status == "answered" else turn["answer"] is None
    assert turn["text"] and "1720" not in turn["text"]


@pytest.mark.parametrize("typed", ["yes\n", "yes\r\n", "", "\n", "y\n", "yes please\n"])
def test_a_write_needs_a_line_that_says_yes(ask, shop, typed):
    code, out, err = ask([UPDATE], RESTOCK, "--csv", shop, "--writes", "--json", typed=typed)
    wrote = typed.strip() == "yes"
    assert "rice 5kg from 14 to 20" in err and ('only "yes"' in err) != wrote
    assert (b"380,20" in shop.read_bytes()) == wrote
    assert (code, json.loads(out)["status"]) == ((0, "answered") if wrote else (1, "declined"))


def test_a_write_that_fails_after_its_yes_exits_1(ask, shop, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    code, out, _ = ask([UPDATE, "All set!"], RESTOCK, "--csv", shop, "--writes", typed="yes\n")
    assert code == 1 and "All set" not in out
    assert shop.read_bytes() == data_file("kirana.csv").read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("ahead", "after", "wrote"),
    [(b"yes\n", b"\n", False), (b"yes", b"\n", False), (b"no\nno\n", b"yes\n", True)],
)
def test_at_a_terminal_only_what_is_typed_after_the_question_counts(
    ask, shop, ahead, after, wrote, monkeypatch
):
    keyboard, terminal = os.openpty()

    def types_while_the_model_thinks():
        monkeypatch.setattr(sys, "stdin", stdin)
        os.write(keyboard, ahead)
        os.read(keyboard, 100)  # its echo: the terminal has taken the keys in
        return UPDATE

    def types_at_the_question(text, end="\n"):
        if "Type yes" in text:
            os.write(keyboard, after)

    monkeypatch.setattr("helpers.cli.terminal.tell", types_at_the_question)
    with open(keyboard, "rb"), open(terminal, encoding="utf-8") as stdin:
        code, *_ = ask([types_while_the_model_thinks], RESTOCK, "--csv", shop, "--writes")
    assert (code, b"380,20" in shop.read_bytes()) == (int(not wrote), wrote)


def test_a_piped_yes_works_and_text_survives_a_narrow_encoding(serve, tmp_path):
    shop = tmp_path / "shop.csv"
    shop.write_text("item,price,qty\nrice चावल,380,14\n", encoding="utf-8")
    settings = {**os.environ, **serve(script(UPDATE)).settings(), "PYTHONIOENCODING": "ascii"}
    command = [*COMMAND, RESTOCK, "--csv", shop, "--writes"]
    done = subprocess.run(command, env=settings, input=b"yes\n", capture_output=True, check=True)
    assert b"20" in done.stdout and b"380,20" in shop.read_bytes()


def test_without_the_flag_there_is_no_write_tool(ask, shop):
    ask([UPDATE], RESTOCK, "--csv", shop, typed="yes\n")
    assert shop.read_bytes() == data_file("kirana.csv").read_bytes()


def test_columns_can_be_chosen(ask, shop):
    shop.write_bytes(b"Item,MRP,Rate,Shelf,Godown\nrice 5kg,400,90,9,1\n")
    columns = "--column", "price=MRP", "--column", "qty = Shelf"
    code, out, _ = ask([BILL], QUESTION, "--csv", shop, *columns)
    assert code == 0 and "4 x rice 5kg at 400" in out


def test_ask_and_doctor_read_the_learners_copy_from_outside_it(ask, tmp_path, monkeypatch, capsys):
    (learners_copy() / "notebooks").mkdir(parents=True)
    put(learners_copy() / "data/kirana.csv", b"item,price,qty\nrice 5kg,100,14\n")
    put(learners_copy() / "work/08_shop.csv", b"item,price,qty\nrice 5kg,200,14\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KIRANA_LAB_HOME", str(tmp_path))
    assert dispatch(["doctor"]) == 1
    said = capsys.readouterr().out
    assert "shop file: 1 items" in said and "PROBLEM lesson data" in said
    assert "420" in ask([BILL], QUESTION)[1]
    assert "840" in ask([BILL], QUESTION, "--csv", "work/08_shop.csv")[1]
    put(tmp_path / "work/08_shop.csv", b"item,price,qty\nrice 5kg,300,14\n")
    assert "1260" in ask([BILL], QUESTION, "--csv", "work/08_shop.csv")[1]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["Hi", "--writes"], "--csv"),
        (["Hi", "--csv", "missing.csv"], "missing.csv"),
        (["Hi", "--column", "MRP"], "price=MRP"),
        (["Hi", "--column", "price=MRP"], "MRP"),
        (["Hi", "--column", "colour=item"], "colour"),
        (["Hi", "--column", "price=a", "--column", "price=b"], "twice"),
        (["--json"], "needs a question"),
        ([" "], "empty"),
    ],
)
def test_bad_usage_exits_2(ask, arguments, said):
    code, out, err = ask(["Hi."], *arguments)
    assert (code, out) == (2, "") and said in err


@pytest.mark.parametrize("line", ["ask", "model", "serve", "doctor", "grade a", "site", "record"])
def test_each_command_takes_the_options_that_the_parser_gives_it(line):
    name = line.split()[0]
    with mock.patch(f"helpers.cli.{name}.{name}", autospec=True, return_value=7):
        assert dispatch(line.split()) == 7


def test_a_chat_remembers(ask):
    steps = [BILL, ("lookup_item", {"item": "rice 5kg"})]
    code, out, _ = ask(steps, typed=f"{QUESTION}\n\nAnd each?\nquit\n")
    assert code == 0 and "1596" in out.splitlines()[0] and "380" in out.splitlines()[-1]
    assert QUESTION in str(ask.server.requests[-1]["messages"])


def test_escape_codes_stay_text(ask):
    _, out, err = ask([("\x1b[J", {}), (401, {}, b'{"error": "Hello \\u001b[K\\u0007"}')], "Hi")
    assert "Hello" in out and not {"\x1b", "\x07"} & set(out + err)


def test_a_recorded_question_with_a_proxy_set(tmp_path, serve):
    settings = {**os.environ, "HTTP_PROXY": serve(lambda *_: (502, {}, b"")).url}
    done = subprocess.run([*COMMAND, QUESTION], env=settings, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"1596" in done.stdout and b"recorded" in done.stderr


def test_doctor_names_a_bad_setting_and_passes_without_the_model(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("KIRANA_LAB_HOME", str(tmp_path))
    monkeypatch.setattr("helpers.cli.own_copy.edited_in", lambda _: [])  # an author may be at work
    assert dispatch(["doctor"]) == 0
    assert "kirana-lab model" in capsys.readouterr().out
    monkeypatch.setenv("LLM_MODE", "recoded")
    assert dispatch(["doctor"]) == 1
    assert "PROBLEM live model: LLM_MODE" in capsys.readouterr().out
