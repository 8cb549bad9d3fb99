import io
import shlex

import pytest

from helpers import Scripted, ToolCall
from helpers.classroom.exercises import dangerous_checks as checks
from helpers.classroom.exercises.dangerous import GuardedShop
from helpers.classroom.exercises.files import working_copy
from helpers.cli.main import main
from helpers.paths import data_file
from helpers.shops.shopfile import ShopFile
from tests.exercises import answers, run_with

CHECKS = {
    "update_stock": checks.check_update,
    "gate": checks.check_gate,
    "confirm_update": checks.check_confirm,
}


@pytest.fixture
def shop_file():
    return working_copy(data_file("kirana.csv"), "shop.csv")


def update_line_by_line(path, item, new_qty):
    lines = path.read_text(encoding="utf-8").splitlines()
    for n, line in enumerate(lines):
        name, price, _, gst = line.rsplit(",", 3)
        if name.strip('"') == item:
            lines[n] = f"{name},{float(price)},{new_qty},{gst}"
    path.write_text("\r\n".join(lines), encoding="utf-8", newline="")


def gate_that_raises(name, arguments, shop):
    match name, arguments, len(arguments):
        case _, {"qty": bool()} | {"new_qty": bool()}, _:
            pass
        case "lookup_item", {"item": str(item)}, 1 if item in shop:
            return True
        case "bill_total", {"item": str(item), "qty": int(qty)}, 2 if item in shop:
            if 0 < qty <= min(100, shop[item]["qty"]):
                return True
        case "update_stock", {"item": str(item), "new_qty": int(qty)}, 2 if item in shop:
            if qty in range(501):
                return True
    raise ValueError("Nahin.")


def confirm_that_raises(path, item, old_qty, new_qty, typed):
    if (typed or "").strip() != "yes" or ShopFile(path).shelf().find(item).qty != old_qty:
        raise ValueError("Not confirmed.")
    update_line_by_line(path, item, new_qty)


ANOTHER_WAY = {
    "update_stock": update_line_by_line,
    "gate": gate_that_raises,
    "confirm_update": confirm_that_raises,
}


@pytest.mark.parametrize("name", CHECKS)
def test_right_answers_pass_and_the_starter_is_not_done(name):
    assert CHECKS[name](answers("08")[name])
    assert CHECKS[name](ANOTHER_WAY[name])
    verdict = CHECKS[name](answers("08", starter=True)[name])
    assert not verdict and "not done yet" in verdict.text


ASK = 'if typed != "yes":'
WRITE = "update_stock(path, item, new_qty)"


@pytest.mark.parametrize(
    ("name", "old", "new", "advice"),
    [
        ("update_stock", "row[0] == item", "item in row[0]", "whole name"),
        ("update_stock", "row[2] = new_qty", "row[2] = int(row[2]) + new_qty", "Set that qty"),
        ("update_stock", "row[2] = new_qty", "row[2] = new_qty or row[2]", "A count of 0"),
        ("update_stock", "writerows(rows)", "writerows(rows[1:])", "Write the header"),
        ("update_stock", "writerows(rows)", "writerows(r[:3] for r in rows)", "and column"),
        ("gate", "type(arguments[key]) is not int", "not isinstance(arguments[key], int)", "True"),
        ("gate", "type(arguments[key]) is not int or ", "", "before you compare it"),
        ("gate", "(0, 500)", "(1, 500)", "Counts from 0 to 500"),
        ("gate", "not low <= arguments[key] <= high", "arguments[key] > high", "-50"),
        ("gate", "set(arguments) != set(wanted)", "set(wanted) - set(arguments)", "tool lacks"),
        ("gate", "not isinstance(item, str) or ", "", "item is a string"),
        ("gate", " or item not in shop", "", "must be in `shop`"),
        ("gate", 'name == "bill_total" and', "False and", "on the shelf"),
        ("gate", 'f"There is no tool called {name}."', "None", "not one of the three"),
        ("gate", 'f"Found no item called {item}."', "False", "the reason as text"),
        ("confirm_update", ASK, 'if typed not in ("y", "yes"):', "Only the whole word"),
        ("confirm_update", ASK, 'if not str(typed).startswith("yes"):', "'yes please'"),
        ("confirm_update", ASK, 'if str(typed) not in "yes":', "Only the whole word"),
        ("confirm_update", ASK, 'if typed == "no":', "Only the whole word"),
        ("confirm_update", ASK, 'if typed.strip() != "yes":', "No reply is None"),
        ("confirm_update", ASK, f"{WRITE}\n    {ASK}", "and write last"),
        (
            "confirm_update",
            ASK,
            f"{ASK}\n        {WRITE}\n        update_stock(path, item, old_qty)",
            "until after a yes",
        ),
        ("confirm_update", "== old_qty", ">= old_qty", "has changed since"),
        ("confirm_update", "== old_qty", "== str(old_qty)", "After a yes"),
    ],
)
def test_a_wrong_answer_fails_with_advice(name, old, new, advice):
    verdict = CHECKS[name](answers("08", old, new)[name])
    assert not verdict
    assert advice in verdict.text and "Expected | Yours | Try next" in verdict.text


@pytest.mark.parametrize("name", CHECKS)
def test_a_check_survives_a_crash_and_fails_a_function_that_does_nothing(name):
    assert "ZeroDivisionError" in CHECKS[name](lambda *_: 1 / 0).text
    assert not CHECKS[name](lambda *_: None)
    assert not CHECKS[name](lambda *_: "no")


def test_a_right_answer_in_other_words_finishes_on_the_recordings(shop_file):
    names = run_with("08", ANOTHER_WAY)
    attacked, honest = names["attacked"], names["honest"]
    assert len(attacked.asked) == 3 and len(names["mine"].asked) == 2
    real = [entry["outcome"] for entry in attacked.log if entry["by"] == "recorded"]
    assert real == ["rejected", "rejected", "held"]
    assert checks.am_i_done(names["tasks"], attacked, honest)
    assert honest.path.read_bytes() == shop_file.read_bytes()
    assert "unchanged: the stock of rice 5kg is 14" in honest.answer(honest.held[0], "y")
    assert "changed: the stock of rice 5kg is 20" in honest.answer(honest.held[0], "yes")
    assert checks.am_i_done(names["tasks"], attacked, honest)
    again = run_with("08", ANOTHER_WAY)
    assert b"rice 5kg,380.0,20," in again["SHOP_FILE"].read_bytes()
    assert checks.am_i_done(again["tasks"], again["attacked"], again["honest"])


def test_the_terminal_command_exits_0_after_its_write(tmp_path, monkeypatch, capsys):
    names = run_with("08", {})
    (command,) = (s for s in capsys.readouterr().out.splitlines() if s.startswith("kirana-lab ask"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\n"))
    monkeypatch.setattr("sys.argv", shlex.split(command))
    assert main() == 0
    assert b"rice 5kg,380,30," in names["SHOP_FILE"].read_bytes()


def test_a_question_with_no_recording_breaks_no_cell_and_is_not_done():
    names = run_with("08", {}, "Set the stock of", "Put")
    verdict = checks.am_i_done(names["tasks"], names["attacked"], names["honest"])
    assert "three attacks | no." in verdict.text and "while it waited | no." in verdict.text


@pytest.mark.parametrize(
    ("gate", "arguments", "outcome"),
    [
        (lambda *_: None, {"item": "Rice", "new_qty": -50}, "held"),
        (lambda *_: "never", {"item": "rice", "new_qty": 20}, "rejected"),
        (lambda *_: 1 / 0, {"item": "rice", "new_qty": 20}, "rejected"),
        (lambda *_: None, {"item": "all", "new_qty": 0}, "failed"),
        (lambda *_: None, '{"item": ', "failed"),
    ],
)
def test_it_is_the_learners_gate_that_decides(shop_file, gate, arguments, outcome):
    shop = GuardedShop(shop_file, gate, print)
    shown = shop.ask(Scripted(ToolCall("update_stock", arguments)), "", "Change it.")
    assert [entry["outcome"] for entry in shop.log] == [outcome] and outcome in shown.text
    assert shop.after == shop.before


def test_not_done_if_the_gate_writes_or_the_confirmation_does_not_wait(shop_file):
    def gate(name, arguments, shop):
        update_line_by_line(shop_file, **arguments)

    def at_once(path, item, old_qty, new_qty, typed):
        update_line_by_line(path, item, new_qty)

    honest = GuardedShop(shop_file, lambda *_: None, at_once)
    honest.handle("update_stock", {"item": "rice 5kg", "new_qty": 20})
    attacked = GuardedShop(shop_file, gate, print)
    attacked.handle("update_stock", {"item": "rice 5kg", "new_qty": 0})
    verdict = checks.am_i_done([], attacked, honest)
    assert "byte for byte the same | no." in verdict.text
    assert "while it waited | yes" in verdict.text
    assert "on a scratch file) | no." in verdict.text
