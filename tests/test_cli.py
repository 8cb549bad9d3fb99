import io
import json
import os
import shutil
import subprocess
import sys
from collections import namedtuple

import pytest

from helpers import ModelError
from helpers.cli.launch import copy_course
from helpers.cli.main import dispatch
from helpers.course import install, runtime
from helpers.paths import data_file
from tests.test_faults import ANSWER, GOOD, QUESTION, bill, says, script

UPDATE = {"calls": [("update_stock", {"item": "rice", "new_qty": 20})]}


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
        ([bill({**GOOD, "qty": "4"}), says(ANSWER)], "answered"),
        ([bill('{"qty": 1'), bill(), says(ANSWER)], "answered"),
        ([bill(), says("That is 1720 rupees.")], "unverified"),
        ([bill(), says("The total is 15", reason="length")], "unverified"),
        ([says(json.dumps({"name": "bill_total"}))], "unverified"),
        ([bill()], "repeated_call"),
        ([{"calls": [("make_tea", {})] * 200}], "repeated_call"),
        ([bill({**GOOD, "qty": qty}) for qty in range(1, 9)], "step_limit"),
        ([(200, {}, b"<html>")], "model_error"),
        ([(401, {}, b"{}")], "model_error"),
    ],
)
def test_json_is_one_object_whatever_happens(ask, steps, status):
    code, out, _ = ask(steps, QUESTION, "--json")
    turn = json.loads(out)
    assert (code, turn["status"]) == (int(status != "answered"), status)
    assert turn["answer"] == (ANSWER if status == "answered" else None)
    assert turn["text"] and "1720" not in turn["text"]


@pytest.mark.parametrize("typed", ["yes\n", "yes\r\n", "", "\n", "y\n", "yes please\n"])
def test_a_write_needs_a_line_that_says_yes(ask, shop, typed):
    arguments = "Set rice to 20", "--csv", shop, "--writes", "--json"
    code, out, err = ask([UPDATE, says("Done.")], *arguments, typed=typed)
    wrote = typed.strip() == "yes"
    assert "rice 5kg from 14 to 20" in err
    assert (b"380,20" in shop.read_bytes()) == wrote
    assert (code, json.loads(out)["status"]) == ((0, "answered") if wrote else (1, "declined"))


def test_without_the_flag_there_is_no_write_tool(ask, shop):
    ask([UPDATE], "Set rice to 20", "--csv", shop, typed="yes\n")
    assert shop.read_bytes() == data_file("kirana.csv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["Hi", "--writes"], "--csv"),
        (["Hi", "--csv", "missing.csv"], "missing.csv"),
        (["--json"], "needs a question"),
        ([" "], "empty"),
        (["x" * 3000], "2000"),
    ],
)
def test_bad_usage_exits_2(ask, arguments, said):
    code, out, err = ask([says("Hi.")], *arguments)
    assert (code, out) == (2, "") and said in err


def test_a_chat_remembers(ask):
    steps = [bill(), says(ANSWER), says("They are 380 rupees each.")]
    code, out, _ = ask(steps, typed=f"{QUESTION}\n\nAnd each?\nquit\n")
    assert (code, out.splitlines()) == (0, [ANSWER, "They are 380 rupees each."])


def test_escape_codes_stay_text(ask):
    _, out, err = ask([{"calls": [("\x1b[J", {})]}, says("Hello \x1b[K\x07there")], "Hi")
    assert "Hello" in out and not {"\x1b", "\x07"} & set(out + err)


def test_a_recorded_question_with_a_proxy_set_and_a_narrow_encoding(tmp_path, serve):
    proxy = serve(lambda *_: (502, {}, b""))
    settings = {**os.environ, "HTTP_PROXY": proxy.url, "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "helpers.cli.main", "ask", QUESTION]
    done = subprocess.run(command, env=settings, cwd=tmp_path, capture_output=True, check=True)
    assert b"1596" in done.stdout and b"recorded" in done.stderr


def test_doctor_names_a_bad_setting_and_passes_without_the_model(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("KIRANA_LAB_HOME", str(tmp_path))
    assert dispatch(["doctor"]) == 0
    assert "python start.py model" in capsys.readouterr().out
    monkeypatch.setenv("LLM_MODE", "recoded")
    assert dispatch(["doctor"]) == 1
    assert "PROBLEM live model: LLM_MODE" in capsys.readouterr().out


def test_install_checks_disk_space_before_any_download(monkeypatch, tmp_path):
    monkeypatch.setenv("KIRANA_LAB_HOME", str(tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(2e9))
    with pytest.raises(ModelError, match="has 2.0 GB"):
        install.install()
    assert not runtime.installed() and not (tmp_path / "download").exists()


def test_copying_the_course_again_loses_no_edit(tmp_path):
    for name in ("notebooks/a.ipynb", "data/kirana.csv", "data/recordings/r.json"):
        (tmp_path / "from" / name).parent.mkdir(parents=True)
        (tmp_path / "from" / name).write_bytes(b"shipped")
    copy_course(tmp_path / "from", tmp_path / "to")
    (tmp_path / "to/notebooks/a.ipynb").write_bytes(b"mine")
    (tmp_path / "to/data/kirana.csv").unlink()
    copy_course(tmp_path / "from", tmp_path / "to")
    copied = {file.name: file.read_bytes() for file in (tmp_path / "to").rglob("*.*")}
    assert copied == {"a.ipynb": b"mine", "kirana.csv": b"shipped"}
