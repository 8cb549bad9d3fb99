"""What every notebook must be like as it is saved, before anyone runs it."""

import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import nbformat
import pytest

from helpers.cli.record import WIDGET_VIEW, all_notebooks
from helpers.paths import SHIPPED

NOTEBOOKS = {path: nbformat.read(path, as_version=4) for path in all_notebooks()}
LESSONS = [p for p in NOTEBOOKS if p.parent.name == "notebooks" and p.name[0].isdigit()]
PAGES = [*SHIPPED.glob("*.md"), *SHIPPED.glob("docs/*.md"), *SHIPPED.glob("examples/*.md")]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def cells(path, kind):
    return [cell for cell in NOTEBOOKS[path].cells if cell.cell_type == kind]


def prose(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


def test_the_course_has_its_twenty_lessons():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(20))


@each(NOTEBOOKS)
def test_nbval_compares_every_cell_but_those_about_the_machine(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    exempt = [cell for cell in code if "nbval" in (cell.source + str(cell.metadata)).lower()]
    assert len(exempt) <= {"00": 2, "de": 1}.get(path.name[:2], 0)


@each(NOTEBOOKS)
def test_no_saved_output_is_broken_or_from_one_machine(path):
    assert "widgets" not in NOTEBOOKS[path].metadata
    for output in (output for cell in cells(path, "code") for output in cell.outputs):
        data = output.get("data", {})
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not {WIDGET_VIEW, "image/svg+xml"} & set(data)
        assert str(SHIPPED) not in str(output)


@each([*NOTEBOOKS, *PAGES])
def test_links_lead_somewhere_and_figures_have_alt_text(path):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", prose(path))
    for is_figure, label, target in re.findall(r"(!?)\[([^\]]*)\]\(([^)\s]+)\)", text):
        assert not is_figure or len(label) > 20
        if "://" not in target:
            file, _, anchor = target.partition("#")
            page = (path.parent / file).resolve() if file else path
            assert page.exists(), target
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", prose(page))
                slugs = [
                    re.sub(r"[^\w -]", "", title).replace(" ", "-").lower() for title in titles
                ]
                assert anchor.lower() in slugs, target


def test_every_figure_is_whole_and_used():
    text = "".join(map(prose, NOTEBOOKS))
    for figure in SHIPPED.glob("notebooks/figures/*.svg"):
        assert ElementTree.parse(figure).getroot().tag.endswith("svg")
        assert figure.name in text


@each(LESSONS)
def test_each_lesson_has_the_frame_and_its_minutes_are_in_the_readme(path):
    text = prose(path)
    assert text.startswith(f"# {path.name[:2]} · ") and "**You will**" in text
    headings = re.findall(r"(?m)^## (.*)", text)
    assert headings[-3:] == ["Your turn", "Self-check", "Recap"]
    minutes = re.search(r"\*\*Time:\*\* about (\d+) minutes", text)[1]
    assert re.search(rf"{path.name}\).*\| {minutes} \|", prose(SHIPPED / "README.md"))
    if path != LESSONS[-1]:
        assert f"({LESSONS[LESSONS.index(path) + 1].name})" in cells(path, "markdown")[-1].source


@each(LESSONS)
def test_self_checks_have_one_right_option_that_length_does_not_give_away(path):
    option = r"(?s)<summary>[A-D]\. (.*?)</summary>\s*\*\*(Right|Not quite)\.\*\* \S"
    questions = list(filter(None, (re.findall(option, c.source) for c in cells(path, "markdown"))))
    assert len(questions) >= 3
    longest_is_right = 0
    for options in questions:
        assert len(options) >= 3 and [mark for _, mark in options].count("Right") == 1
        longest_is_right += max(options, key=lambda pair: len(pair[0]))[1] == "Right"
    assert longest_is_right <= len(questions) / 2


@pytest.mark.slow
def test_a_changed_price_makes_nbval_fail(tmp_path):
    course = tmp_path / "a folder with spaces"
    for name in ("notebooks", "data"):
        shutil.copytree(SHIPPED / name, course / name, ignore=shutil.ignore_patterns("recordings"))

    def nbval():
        command = [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env"]
        lesson = "notebooks/02_closing_the_loop.ipynb"
        return subprocess.run([*command, lesson], cwd=course, capture_output=True)

    assert nbval().returncode == 0
    shop = course / "data/kirana.csv"
    shop.write_bytes(shop.read_bytes().replace(b"rice 5kg,380", b"rice 5kg,381"))
    failed = nbval()
    assert failed.returncode == 1 and b"381" in failed.stdout
