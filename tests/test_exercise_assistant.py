from decimal import ROUND_HALF_UP, Decimal

import pytest

from helpers import Guards, Scripted, ToolCall, run_turn
from helpers.classroom.exercises import assistant
from helpers.classroom.exercises import assistant_checks as checks
from helpers.classroom.exercises.files import save_note, working_copy
from helpers.paths import data_file
from tests.exercises import answers, enter_course, run_with, solution_notebook

CHECKS = {
    "load_shop": checks.check_load,
    "lookup_item": checks.check_lookup,
    "bill_total": checks.check_bill,
    "my_schemas": checks.check_schemas,
    "untraced": checks.check_untraced,
}


@pytest.fixture
def course(tmp_path, monkeypatch):
    return enter_course(tmp_path, monkeypatch)


def load_with_decimals(path):
    shop = {}
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        name, price, qty = line.rsplit(",", 2)
        shop[name.strip('"')] = {"qty": int(qty), "price": Decimal(price), "note": "mine"}
    return shop


def lookup_by_search(shop, item):
    for name, row in shop.items():
        if name.upper().split() == item.upper().split():
            return {"name": name, **row}


def bill_in_decimals(shop, item, qty):
    row = lookup_by_search(shop, item)
    if row and row["qty"] >= qty:
        cost = Decimal(str(row["price"])) * qty
        return (cost + cost / 20).quantize(Decimal("0.01"), ROUND_HALF_UP)


def strict_schemas():
    def schema(name, **fields):
        rules = {"properties": fields, "required": [*fields], "additionalProperties": False}
        shown = {"name": name, "description": "Mine", "parameters": {"type": "object", **rules}}
        return {"type": "function", "function": shown}

    item = {"type": "string", "description": "What", "minLength": 1}
    qty = {"type": "integer", "description": "Packs", "exclusiveMinimum": 0, "maximum": 100}
    return schema("bill_total", qty=qty, item=item), schema("lookup_item", item=item)


def untraced_by_words(answer, results):
    def numbers(text):
        words = (word.strip(".,}").replace(",", "") for word in text.split())
        return {Decimal(word) for word in words if word.replace(".", "").isdigit()}

    return numbers(answer) - numbers(results)


ANOTHER_WAY = {
    "load_shop": load_with_decimals,
    "lookup_item": lookup_by_search,
    "bill_total": bill_in_decimals,
    "my_schemas": strict_schemas,
    "untraced": untraced_by_words,
}


@pytest.mark.parametrize("name", CHECKS)
def test_right_answers_pass_and_the_starter_is_not_done(name):
    assert CHECKS[name](answers("06")[name])
    assert CHECKS[name](ANOTHER_WAY[name])
    verdict = CHECKS[name](answers("06", starter=True)[name])
    assert not verdict and "not done yet" in verdict.text


@pytest.mark.parametrize(
    ("name", "old", "new", "advice"),
    [
        ("load_shop", 'float(row["price"])', 'row["price"]', "The price is still text"),
        ("load_shop", 'int(row["qty"])', 'row["qty"]', "The qty is still text"),
        ("load_shop", 'float(row["price"])', 'int(row["price"])', "may have paise"),
        ("load_shop", "DictReader(file)", 'DictReader(file) if row["qty"] != "0"', "sold out"),
        ("load_shop", "open(path,", "open(data_file('kirana.csv'),", "Read the file at `path`"),
        ("load_shop", "import csv", "pass", "import any module"),
        ("lookup_item", ".strip().lower()", ".strip()", "Ignore capital letters"),
        ("lookup_item", "get(item.strip().lower())", "__getitem__(item)", "Return None"),
        (
            "lookup_item",
            "shop.get(item.strip().lower())",
            "next((v for k, v in shop.items() if item.strip().lower() in k), None)",
            "Match the whole name",
        ),
        ("bill_total", " * 1.05", "", "Add 5% GST"),
        ("bill_total", " * 1.05", " * 0.05", "price times qty"),
        ("bill_total", "1.05, 2)", "1.05)", "Round once"),
        ("bill_total", "1.05, 2)", "1.05, 4)", "two decimal places"),
        ("bill_total", 'qty > row["qty"]', "False", "more than is on the shelf"),
        ("bill_total", 'qty > row["qty"]', 'qty >= row["qty"]', "the last pack"),
        ("bill_total", "return round(", 'row["qty"] -= qty; return round(', "only a quote"),
        ("bill_total", "return round(", 'return "Rs %s" % round(', "just the number"),
        ("my_schemas", '"integer"', '"int"', "not JSON Schema"),
        ("my_schemas", '"integer"', '"number"', 'the type "integer"'),
        ("my_schemas", "list(arguments)", "[]", "required"),
        ("my_schemas", '"minimum": 1', '"minimum": 0', '"minimum" of 1'),
        ("my_schemas", '"Number of packs"', '""', "description"),
        ("untraced", "(?:,\\d+)*", "", "Drop the comma"),
        ("untraced", "number not in numbers(results)", "f'{number:g}' not in results", "159 is"),
    ],
)
def test_a_wrong_answer_fails_with_advice(name, old, new, advice):
    verdict = CHECKS[name](answers("06", old, new, data_file=data_file)[name])
    assert not verdict
    assert advice in verdict.text and "Expected | Yours | Try next" in verdict.text


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.parametrize("rubbish", [None, "<script>", 7, [[]], {"a": None}, float("nan")])
def test_a_check_survives_any_return_value_or_crash(name, rubbish):
    verdict = CHECKS[name](lambda *_: rubbish)
    assert not verdict and "<script>" not in verdict.html
    assert "ZeroDivisionError" in CHECKS[name](lambda *_: 1 / 0).text


def test_another_right_answer_finishes_on_the_recordings(course):
    names = run_with("06", ANOTHER_WAY)
    assert {reply.source for turn in names["turns"] for reply in turn.replies} == {"recorded"}
    shown = [o["data"]["text/plain"] for c in solution_notebook("06").cells for o in _results(c)]
    assert assistant.overview(names["turns"]).text in shown
    assert checks.am_i_done(*map(names.get, ("tasks", "SHOP_FILE", "tools", "turns", "saved")))
    assert "1596" in (course / "work" / "06_transcript.md").read_text(encoding="utf-8")


def _results(cell):
    return [each for each in cell.get("outputs", []) if each.output_type == "execute_result"]


def solved_tools(path):
    return assistant.as_tools(path, *map(answers("06").get, list(CHECKS)[:3]))


def test_the_results_come_from_the_learners_functions(course):
    path = working_copy(data_file("kirana.csv"), "shop.csv")
    shop = assistant.LearnersKirana(path, load_with_decimals, _one_rupee, lambda *_: 3.5)
    assert shop.lookup_item("rice")["price_rupees"] == 1
    assert shop.bill_total("rice", 2)["total_rupees"] == Decimal("3.5")


def _one_rupee(shop, item):
    return {"price": 1, "qty": 9}


def test_not_done_while_an_answer_is_invented(course):
    path = working_copy(data_file("kirana.csv"), "shop.csv")
    tools = solved_tools(path)
    model = Scripted(ToolCall("lookup_item", {"item": "cornflakes"}), "Yes, it costs 99 rupees.")
    turns = [run_turn(model, tools, "Any cornflakes?", guards=Guards(answer=False))]
    verdict = checks.am_i_done([], path, tools, turns, None)
    assert not verdict and verdict.text.count("| no. ") == 5


def test_a_learners_own_spreadsheet_works_and_is_not_touched(course):
    own, data = course / "mine.csv", "Qty;Item;Price\r\n3;Jam 200G;12,50\r\n".encode("utf-16")
    own.write_bytes(data)
    _, bill = solved_tools(working_copy(own, "shop.csv"))
    assert bill.function("jam", 2)["total_rupees"] == Decimal("26.25")
    assert own.read_bytes() == data
    with pytest.raises(ValueError, match="is the working copy"):
        working_copy(course / "work" / "shop.csv", "shop.csv")


def test_saving_keeps_every_earlier_note_that_differs(course):
    for edit in ("my edit", "another edit"):
        save_note("note.md", "generated").write_text(edit, encoding="utf-8")
    save_note("note.md", "generated")
    save_note("note.md", "generated")
    assert {file.name: file.read_text("utf-8") for file in (course / "work").iterdir()} == {
        "note.md": "generated",
        "note.earlier-1.md": "my edit",
        "note.earlier-2.md": "another edit",
    }


def test_a_solution_does_not_replace_the_learners_note(course, monkeypatch):
    mine = save_note("note.md", "mine")
    (course / "notebooks" / "solutions").mkdir()
    monkeypatch.chdir("solutions")
    assert save_note("note.md", "the solution's") != mine
    assert mine.read_text(encoding="utf-8") == "mine"
