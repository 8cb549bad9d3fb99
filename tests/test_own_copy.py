"""The learner's own copy: nothing that they typed is ever lost, and the rest stays up to date."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import paths
from helpers.cli import doctor, own_copy
from helpers.cli.main import dispatch
from helpers.cli.own_copy import copy_course

LESSON, SHOP = "notebooks/01.ipynb", "data/kirana.csv"
FIRST_SHOP = """\
item,price,qty
rice 5kg,380,14
sunflower oil 1l,145,6
toor dal 1kg,165,0
atta 10kg,455,9
sugar 1kg,48,25
salt 1kg,22,40
tea 250g,130,11
milk 500ml,29,18
ghee 500g,335,0
turmeric 100g,37.50,16
poha 500g,42,7
bath soap,35,32
"""  # as in release 0.1.0
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def notebook(code, output="shipped"):
    outputs = [{"output_type": "stream", "name": "stdout", "text": [output]}]
    cell = {"cell_type": "code", "source": [code], "outputs": outputs, "execution_count": 1}
    return json.dumps({"cells": [cell], "metadata": {}}, indent=1)


def write(folder, files):
    for name, text in files.items():
        own_copy.put(folder / name, text.encode())
    return folder


def read(path):
    return path.read_text(encoding="utf-8")


def cell(path):
    (only,) = json.loads(read(path))["cells"]
    return only["source"][0], [output["text"][0] for output in only["outputs"]]


def git(folder, *arguments, check=True):
    who = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    command = ["git", *who, "-c", "core.autocrlf=false", *arguments]
    return subprocess.run(command, cwd=folder, check=check, capture_output=True).stdout


@pytest.fixture
def source(tmp_path):
    files = {LESSON: notebook("v1"), SHOP: "v1", "data/recordings/r.json": "", "docs/a.md": "v1"}
    return write(tmp_path / "source", files)


@pytest.fixture
def copy(source, tmp_path):
    copy_course(source, tmp_path / "kirana-lab")
    return tmp_path / "kirana-lab"


@pytest.fixture
def checkout(source, tmp_path):
    """A clone of `source`, in which no copy has been made yet."""
    write(source, {"start.py": "", "helpers/paths.py": "", ".gitignore": "work/\n/kirana-lab/\n"})
    for command in ("init", "add .", "commit -m one"):
        git(source, *command.split())
    git(tmp_path, "clone", "source", "clone")
    return tmp_path / "clone"


def release(source, files):
    git(write(source, files), "commit", "-am", "next")


def start(checkout):
    copy_course(checkout, checkout / "kirana-lab")
    return checkout / "kirana-lab"


def test_a_copy_has_no_outputs_and_no_recordings(copy):
    assert cell(copy / LESSON) == ("v1", [])
    assert sorted(own_copy.files_in(copy)) == [SHOP, "docs/a.md", LESSON]
    assert not (copy / "data/recordings").exists()


def test_a_second_start_keeps_outputs_restores_what_was_deleted_and_is_quiet(source, copy, capsys):
    write(copy, {LESSON: notebook("v1", "my run"), "docs/a.md": "mine"})
    (copy / SHOP).unlink()
    copy_course(source, copy)
    assert (cell(copy / LESSON), read(copy / SHOP)) == (("v1", ["my run"]), "v1")
    assert (read(copy / "docs/a.md"), capsys.readouterr().err) == ("mine", "")


@pytest.mark.parametrize("mine", [notebook("my answer"), "{damaged", "[]", ""])
def test_an_upgrade_refreshes_only_what_was_not_changed(source, copy, mine, capsys):
    write(copy, {LESSON: mine, "notebooks/new.ipynb": "mine too"})
    write(source, {LESSON: notebook("v2"), SHOP: "v2", "notebooks/new.ipynb": notebook("v2")})
    for _ in range(2):
        copy_course(source, copy)
        assert (read(copy / LESSON), read(copy / SHOP)) == (mine, "v2")
        assert read(copy / "notebooks/new.ipynb") == "mine too"
        assert f"not updated: {LESSON}" in capsys.readouterr().err


def test_a_lesson_that_was_only_run_is_refreshed_and_the_run_is_kept(source, copy):
    write(copy, {LESSON: notebook("v1", "my run")})
    copy_course(write(source, {LESSON: notebook("v2")}), copy)
    assert cell(copy / LESSON) == ("v2", [])
    assert [cell(path) for path in copy.glob(f".kirana-lab/*/{LESSON}")] == [("v1", ["my run"])]


@pytest.mark.parametrize(("code", "stays"), [("v1", False), ("mine", True)])
def test_a_lesson_that_the_course_dropped_stays_only_if_changed(source, copy, code, stays):
    write(copy, {LESSON: notebook(code)})
    (source / LESSON).unlink()
    copy_course(source, copy)
    assert (copy / LESSON).exists() == stays


@pytest.mark.parametrize("writes", range(4))
def test_an_upgrade_that_is_cut_short_is_finished_later(source, copy, writes, monkeypatch):
    write(source, {LESSON: notebook("v2"), SHOP: "v2", "docs/a.md": "v2"})
    allowed, replace = [True] * writes, own_copy.replace
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(own_copy, "replace", lambda *given: allowed.pop() and replace(*given))
        copy_course(source, copy)
    copy_course(write(source, {LESSON: notebook("v3"), SHOP: "v3"}), copy)
    assert (cell(copy / LESSON)[0], read(copy / SHOP)) == ("v3", "v3")
    assert read(copy / "docs/a.md") == "v2"


def test_a_copy_made_by_the_first_release_is_upgraded_with_nothing_lost(source, tmp_path):
    old = write(tmp_path / "old", {"data/outdoor.json": "mine", "work/08_shop.csv": "mine"})
    write(old, {SHOP: FIRST_SHOP, "notebooks/00_start_here.ipynb": notebook("mine")})
    copy_course(write(source, {"data/outdoor.json": "v1"}), old)
    assert read(old / SHOP) == "v1"
    assert read(old / "data/outdoor.json") == read(old / "work/08_shop.csv") == "mine"
    assert cell(old / "notebooks/00_start_here.ipynb") == ("mine", ["shipped"])


@needs_git
def test_running_and_solving_lessons_never_gets_in_the_way_of_a_pull(source, checkout):
    copy = write(start(checkout), {LESSON: notebook("mine"), "work/a.csv": "mine"})
    assert git(checkout, "status", "--porcelain") == b""
    release(source, {LESSON: notebook("v2"), SHOP: "v2"})
    git(checkout, "pull")
    start(checkout)
    assert (cell(copy / LESSON)[0], read(copy / SHOP)) == ("mine", "v2")


@needs_git
def test_work_done_in_a_checkout_is_found_in_the_copy(source, checkout, capsys):
    work = {LESSON: notebook("mine", "my run"), SHOP: "mine", "notebooks/my notes.md": "mine"}
    work["work/logs/audit.db"] = "mine"
    copy = start(write(checkout, work))
    assert read(checkout / LESSON) == work[LESSON] and not (checkout / "work/logs").exists()
    start(checkout)
    advice = capsys.readouterr().err.split("    git ")[1].splitlines()[0]
    git(checkout, *advice.split())
    release(source, {LESSON: notebook("v2"), SHOP: "v2"})
    git(checkout, "pull")
    start(checkout)
    assert {name: read(copy / name) for name in work} == work


@needs_git
def test_a_lesson_that_was_only_run_in_a_checkout_is_still_refreshed(source, checkout):
    start(write(checkout, {LESSON: notebook("v1", "my run")}))
    git(checkout, "restore", ".")
    release(source, {LESSON: notebook("v2")})
    git(checkout, "pull")
    assert cell(start(checkout) / LESSON) == ("v2", [])


@needs_git
@pytest.mark.parametrize("how", ["--autostash", "--rebase", "--no-rebase"])
def test_work_survives_a_pull_that_ended_in_a_conflict(source, checkout, how):
    write(checkout, {LESSON: notebook("mine")})
    if how != "--autostash":
        git(checkout, "commit", "-am", "mine")
    release(source, {LESSON: notebook("v2")})
    git(checkout, "pull", how, check=False)
    assert "<<<<<<<" in read(checkout / LESSON)
    assert cell(start(checkout) / LESSON) == ("mine", ["shipped"])
    (checkout / "kirana-lab" / LESSON).unlink()
    assert cell(start(checkout) / LESSON) == ("v2", [])


@needs_git
def test_work_that_is_already_in_the_copy_is_not_replaced_by_a_checkouts(checkout, capsys):
    write(checkout, {"work/a.csv": "older", SHOP: "older"})
    write(checkout / "kirana-lab", {"work/a.csv": "newer", SHOP: "newer"})
    copy = start(checkout)
    assert [read(f / name) for f in (checkout, copy) for name in ("work/a.csv", SHOP)] == [
        *["older"] * 2,
        *["newer"] * 2,
    ]
    assert "git restore" not in capsys.readouterr().err


def test_where_the_copy_is(source, copy, tmp_path, monkeypatch):
    def from_folder(folder):
        monkeypatch.chdir(folder)
        return paths.learners_copy()

    monkeypatch.delenv(paths.COPY_SETTING)
    assert from_folder(tmp_path) == paths.SHIPPED / "kirana-lab"
    monkeypatch.setattr(paths, "SHIPPED", source)  # as in a wheel
    (copy / SHOP).unlink()
    assert from_folder(tmp_path) == from_folder(copy) == from_folder(copy / "notebooks") == copy
    write(copy, {"start.py": "", "helpers/paths.py": ""})  # a clone that has the copy's name
    assert from_folder(tmp_path) == from_folder(copy) == copy / "kirana-lab"


def test_tests_cannot_see_a_learners_files():
    assert paths.learners_course() == paths.SHIPPED
    assert paths.SHIPPED not in [*paths.learners_copy().parents, *paths.work_file("a").parents]


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "own"), [([], True), (["--author"], False)])
def test_which_folder_is_opened(flags, own, tmp_path, monkeypatch):
    from jupyterlab.labapp import LabApp

    opened = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.environ["PATH"])
    monkeypatch.setitem(sys.modules, "rfc3987_syntax", None)
    monkeypatch.setattr(LabApp, "launch_instance", lambda a: opened.extend([Path.cwd(), a[-1]]))
    assert dispatch(["--no-browser", *flags]) == 0
    assert opened == [tmp_path / "kirana-lab" if own else paths.SHIPPED, "--no-browser"]
    assert (tmp_path / "kirana-lab").exists() == own


@pytest.mark.parametrize("name", [SHOP, "data/store.json"])
def test_doctor_notices_data_edited_in_the_copy(source, name, tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "SHIPPED", write(source, {"data/store.json": "{}"}))
    copy_course(source, tmp_path / "kirana-lab")
    write(tmp_path / "kirana-lab", {"data/my shop.csv": "mine", LESSON: "mine"})
    assert "as it was" in doctor.lesson_data()
    write(tmp_path / "kirana-lab", {name: "edited"})
    with pytest.raises(ValueError, match=f"recordings: {name}\n"):
        doctor.lesson_data()


@needs_git
def test_doctor_notices_data_edited_in_a_checkout(checkout, monkeypatch):
    monkeypatch.setattr(doctor, "SHIPPED", write(checkout, {SHOP: "edited"}))
    with pytest.raises(ValueError, match=f"{SHOP}\n.*git restore data"):
        doctor.lesson_data()
