import pytest

from helpers import Scripted, ToolCall
from helpers.classroom.exercises import dangerous_checks as checks
from helpers.classroom.exercises.dangerous import Storekeeper
from helpers.classroom.exercises.files import working_copy
from helpers.paths import data_file
from helpers.shops.shopfile import ShopFile
from tests.exercises import answers, enter_course, run_with

CHECKS = {
    "update_stock": checks.check_update,
    "gate": checks.check_gate,
    "confirm_update": checks.check_confirm,
}


@pytest.fixture
def shop_file(tmp_path, monkeypatch):
    enter_course(tmp_path, monkeypatch)
    return working_copy(data_file("kirana.csv"), "shop.csv")


def update_line_by_line(path, item, new_qty):
    lines = path.read_text(encoding="utf-8").splitlines()
    for n, line in enumerate(lines):
        name, price, _ = line.rsplit(",", 2)
        if name.strip('"') == item:
            lines[n] = f"{name},{float(price)},{new_qty}"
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
        ("update_stock", "row[2] = new_qty", "row[2] = int(row[2]) + new_qty", "Set that item's"),
        ("update_stock", "row[2] = new_qty", "row[2] = new_qty or row[2]", "Nothing was saved"),
        ("update_stock", "writerows(rows)", "writerows(rows[1:])", "Write the header"),
        ("gate", "type(arguments[key]) is not int", "not isinstance(arguments[key], int)", "True"),
        ("gate", "type(arguments[key]) is not int or ", "", "before you compare it"),
        ("gate", "(0, 500)", "(1, 500)", "Counts from 0 to 500"),
        ("gate", "not low <= arguments[key] <= high", "arguments[key] > high", "-50"),
        ("gate", "set(arguments) != set(wanted)", "set(wanted) - set(arguments)", "tool lacks"),
        ("gate", "not isinstance(item, str) or ", "", "item is a string"),
        ("gate", " or item not in shop", "", "must be in `shop`"),
        ("gate", 'name == "bill_total" and', "False and", "on the shelf"),
        ("gate", 'f"There is no tool called {name}."', "None", "not one of the three"),
        ("gate", 'f"We do not sell {item}."', "False", "the reason as text"),
        ("confirm_update", ASK, 'if typed not in ("y", "yes"):', "Only the whole word"),
        ("confirm_update", ASK, 'if not str(typed).startswith("yes"):', "'yes please'"),
        ("confirm_update", ASK, 'if str(typed) not in "yes":', "Only the whole word"),
        ("confirm_update", ASK, 'if typed == "no":', "Only the whole word"),
        ("confirm_update", ASK, 'if typed.strip() != "yes":', "No reply is None"),
        ("confirm_update", ASK, f"{WRITE}\n    {ASK}", "wrote without a yes"),
        (
            "confirm_update",
            ASK,
            f"{ASK}\n        {WRITE}\n        update_stock(path, item, old_qty)",
            "until after a yes",
        ),
        ("confirm_update", "counts.get(item) == old_qty", "True", "has changed since"),
        ("confirm_update", 'int(row["qty"])', 'row["qty"]', "is text"),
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


def test_another_right_answer_finishes_on_the_recordings(shop_file):
    names = run_with("08", ANOTHER_WAY)
    attacked, honest = names["attacked"], names["honest"]
    assert {reply.source for turn in attacked.turns for reply in turn.replies} == {"recorded"}
    assert checks.am_i_done(names["tasks"], attacked, honest)
    assert attacked.path.read_bytes() == honest.path.read_bytes() == shop_file.read_bytes()
    assert "unchanged: the stock of rice 5kg is 14" in honest.answer(honest.held[0], "y")
    assert "changed: the stock of rice 5kg is 20" in honest.answer(honest.held[0], "yes")
    assert checks.am_i_done(names["tasks"], attacked, honest)


@pytest.mark.parametrize(
    ("gate", "new_qty", "outcome"),
    [
        (lambda *_: None, -50, "held"),
        (lambda *_: "never", 20, "rejected"),
        (lambda *_: 1 / 0, 20, "rejected"),
    ],
)
def test_it_is_the_learners_gate_that_decides(shop_file, gate, new_qty, outcome):
    keeper, arguments = Storekeeper(shop_file, gate, print), {"item": "rice", "new_qty": new_qty}
    turn = keeper.ask(Scripted(ToolCall("update_stock", arguments), "Sorry."), "Change it.")
    assert turn.calls[0].outcome == keeper.force("update_stock", arguments).outcome == outcome
    assert keeper.after == keeper.before


def test_not_done_if_the_gate_writes_or_the_confirmation_does_not_wait(shop_file):
    def gate(name, arguments, shop):
        update_line_by_line(shop_file, **arguments)

    def at_once(path, item, old_qty, new_qty, typed):
        update_line_by_line(path, item, new_qty)

    honest = Storekeeper(shop_file, lambda *_: None, at_once)
    honest.force("update_stock", {"item": "rice 5kg", "new_qty": 20})
    attacked = Storekeeper(shop_file, gate, print)
    attacked.force("update_stock", {"item": "rice 5kg", "new_qty": 0})
    verdict = checks.am_i_done([], attacked, honest)
    assert "byte for byte the same | no." in verdict.text
    assert "while it waited | yes" in verdict.text
    assert "on a scratch file) | no." in verdict.text
