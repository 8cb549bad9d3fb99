"""The exercises never destroy a learner's file."""

import pytest

from helpers.classroom.exercises.files import save_note, working_copy
from helpers.classroom.exercises.shop import load_shop
from helpers.paths import data_file, work_file

KIRANA = data_file("kirana.csv")
MINE = b"Item;Qty;Price;GST %\r\nJam 200G;3;12,50;18\r\n"


def in_work():
    return {file.name: file.read_bytes() for file in work_file("x").parent.iterdir()}


@pytest.mark.parametrize("reset", [False, True])
def test_a_name_cannot_lead_to_a_file_outside_work(tmp_path, reset):
    own = tmp_path / "mine.csv"
    own.write_bytes(MINE)
    for name in (str(own), "../mine.csv"):
        with pytest.raises(ValueError, match="not inside work/"):
            working_copy(KIRANA, name, reset)
        with pytest.raises(ValueError, match="not inside work/"):
            save_note(name, "Title", {})
    assert own.read_bytes() == MINE


def test_running_the_set_up_again_keeps_edits_and_a_reset_keeps_them_aside(capsys):
    copy = working_copy(KIRANA, "shop.csv")
    fresh = copy.read_bytes()
    copy.write_bytes(edited := fresh.replace(b"380,14", b"390,2"))
    working_copy(KIRANA, "shop.csv")
    assert in_work() == {"shop.csv": edited} and "reset=True" in capsys.readouterr().out
    working_copy(KIRANA, "shop.csv", reset=True)
    assert in_work() == {"shop.csv": fresh, "shop.earlier-1.csv": edited}


def test_a_learners_own_file_in_work_is_never_taken_for_the_working_copy():
    own = work_file("mine.csv")
    own.write_bytes(MINE)
    with pytest.raises(ValueError, match="not a working copy"):
        working_copy(KIRANA, "mine.csv")
    with pytest.raises(ValueError, match="copy of itself"):
        working_copy(own, "mine.csv", reset=True)
    assert in_work() == {"mine.csv": MINE}


def test_a_copy_of_a_spreadsheet_keeps_its_gst(tmp_path):
    own = tmp_path / "mine.csv"
    own.write_bytes(MINE)
    shop = {"jam 200g": {"price": 12.5, "qty": 3, "gst": 18}}
    assert load_shop(own) == load_shop(working_copy(own, "shop.csv")) == shop
    assert own.read_bytes() == MINE


def test_a_copy_of_a_real_shop_reads_the_same():
    source = data_file("branded_shop.csv")
    assert load_shop(working_copy(source, "shop.csv")) == load_shop(source)


def test_saving_keeps_every_earlier_note_that_differs():
    for edit in (b"my edit", b"another edit"):
        save_note("note.md", "T", {}).write_bytes(edit)
    for _ in range(2):
        save_note("note.md", "T", {"Said": "<b>hi</b>\n# there"})
    assert in_work() == {
        "note.md": b"# T\n\n## Said\n\n    <b>hi</b>\n    # there\n",
        "note.earlier-1.md": b"my edit",
        "note.earlier-2.md": b"another edit",
    }


def test_a_solution_has_files_of_its_own(tmp_path, monkeypatch):
    mine = working_copy(KIRANA, "shop.csv")
    (tmp_path / "solutions").mkdir()
    monkeypatch.chdir(tmp_path / "solutions")
    assert working_copy(KIRANA, "shop.csv") == mine.with_name("solution_shop.csv")
