"""`kirana-lab site`: what it may write, and that every link of the site leads somewhere."""

import json
import os
import re
import shlex
import subprocess
import sys
import zipfile
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.cli import site
from helpers.cli.own_copy import put
from helpers.paths import COPY, COPY_SETTING, SHIPPED


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != site.MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_second_build_replaces_and_removes_only_its_own_files(tmp_path):
    put(tmp_path / "CNAME", b"mine")
    site.publish({"index.html": b"1", "a b/old.html": b"1", "edited.html": b"1"}, tmp_path)
    put(tmp_path / "edited.html", b"mine")
    site.publish({"index.html": b"2"}, tmp_path)
    assert contents(tmp_path) == {"index.html": b"2", "CNAME": b"mine", "edited.html": b"mine"}


@pytest.mark.parametrize("built_before", [False, True])
def test_a_file_in_the_way_stops_it_before_anything_is_written(tmp_path, built_before):
    if built_before:
        site.publish({"index.html": b"1"}, tmp_path)
    put(tmp_path / "index.html", b"mine")
    with pytest.raises(ValueError, match="index.html. Move them"):
        site.publish({"first.html": b"2", "index.html": b"2"}, tmp_path)
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_build_cut_short_is_finished_by_the_next(tmp_path):
    site.publish({"a.html": b"1", "c.html": b"1"}, tmp_path)
    put(tmp_path / "b", b"a file where a folder is needed")
    with pytest.raises(OSError):
        site.publish({"a.html": b"2", "b/b.html": b"2", "c.html": b"2"}, tmp_path)
    (tmp_path / "b").unlink()
    site.publish({"a.html": b"3", "c.html": b"3"}, tmp_path)
    assert contents(tmp_path) == {"a.html": b"3", "c.html": b"3"}


@pytest.mark.parametrize("out", [".", "docs", "notebooks/site", "helpers/site"])
def test_the_site_never_goes_among_its_sources(out, monkeypatch, capsys):
    monkeypatch.chdir(SHIPPED)
    monkeypatch.delattr(site, "build")
    assert site.site(out) == 2 and "part of the course" in capsys.readouterr().err


@cache
def course_site():
    """This checkout's site, built once for these tests and the browser's."""
    return site.build(SHIPPED)


def parsed(files):
    return {n: BeautifulSoup(files[n], "html.parser") for n in files if n.endswith(".html")}


def broken(files, pages):
    """Each link, anchor, image, script or style that is missing, or is loaded from another host."""
    ids = {name: {"", *(tag["id"] for tag in page(id=True))} for name, page in pages.items()}
    for name, page in pages.items():
        for tag in page(href=True) + page(src=True):
            target = tag.get("href", tag.get("src"))
            link = urlsplit(target)
            if link.scheme == "data" or (tag.name == "a" and link.scheme):
                continue
            path = os.path.normpath(os.path.join(os.path.dirname(name), unquote(link.path)))
            path = path.replace(os.sep, "/") if link.path else name
            anchor = unquote(link.fragment)
            if link.netloc or path not in files or anchor not in ids.get(path, {anchor}):
                yield name, target


def test_the_link_check_finds_each_kind_of_fault():
    bad = ["gone.html", "a.html#gone", "#gone", "/a.html"]
    page = '<p id="top"><a href="a.html#top"></a><a href="https://example.com/a.html"></a>'
    page += "".join(f'<a href="{target}"></a>' for target in bad)
    files = {"a.html": page + '<img src="gone.svg"><script src="//example.com"></script>'}
    assert [link for _, link in broken(files, parsed(files))] == [*bad, "gone.svg", "//example.com"]


@pytest.mark.slow
def test_the_site_holds_the_whole_course_and_nothing_is_broken():
    files = course_site()
    pages = parsed(files)
    assert list(broken(files, pages)) == []
    menu = {link["href"] for link in pages["index.html"].select("nav.bd-links a")}
    notebooks = [*SHIPPED.glob("notebooks/*.ipynb"), *SHIPPED.glob("notebooks/solutions/*.ipynb")]
    for path in [*notebooks, *SHIPPED.glob("docs/*.md"), *SHIPPED.glob("examples/*.py")]:
        name = path.relative_to(SHIPPED).as_posix()
        name = re.sub(r"\.(md|ipynb)$", "", name) + ".html"
        assert name in menu
        if path not in notebooks:
            continue
        cells, article = nbformat.read(path, 4).cells, pages[name].article
        prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert len(article.select("img[src*=_images]")) == prose.count("![")
        assert len(article.select("details:not(.saved-output *)")) == prose.count("<details")
        assert all(len(image["alt"]) > 20 for image in article("img"))
        shown = [output.text for output in article.select(".saved-output")]
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        printed = [output.text for output in outputs if "text" in output]
        assert {text.strip() for text in printed} <= {text.strip() for text in shown}
        assert len(shown) >= len(printed) + sum(
            "text/plain" in output.get("data", {}) for output in outputs
        )


@pytest.mark.slow
def test_an_output_stays_text_and_a_new_lesson_is_found(tmp_path):
    said = "</pre><script>alert(1)</script>\n\n# **Big** [a](b.md)\n```\n```{include} x\n```\n$1 $2"
    outputs = [
        new_output("stream", text=said),
        new_output("display_data", {"text/plain": said}),
        new_output("error", ename="ValueError", evalue=said, traceback=[]),
        new_output("display_data", {"text/markdown": "<script>alert(2)</script>"}),
        new_output("display_data", {"text/html": "</div><b onclick=f()>3</b><script>f()</script>"}),
    ]
    prose = "# Mine\n\n% of `[a](b.md)`\n\n### Deep\n\n```odd\n[a](b.md)\n```"
    cells = [new_markdown_cell(prose), new_code_cell(said, outputs=outputs)]
    put(tmp_path / "README.md", b"# Home\n\n[Mine](notebooks/my%20lesson.ipynb#Mine)")
    put(tmp_path / "notebooks/my lesson.ipynb", nbformat.writes(new_notebook(cells=cells)).encode())
    put(tmp_path / "notebooks/key.txt", b"linked from nowhere")
    files = site.build(tmp_path)
    pages = parsed(files)
    article = pages["notebooks/my lesson.html"].article
    shown = [output.text for output in article.select(".saved-output")]
    assert shown == [said, said, f"ValueError: {said}", "<script>alert(2)</script>", "3"]
    assert article.select_one(".highlight-python").text.strip() == said
    assert "% of [a](b.md)" in article.text and not article.select("script, [onclick]")
    policy = pages["notebooks/my lesson.html"].head.select_one(
        "[http-equiv=Content-Security-Policy]"
    )
    assert policy["content"].startswith("default-src 'self'")
    assert not list(broken(files, pages)) and b"linked from nowhere" not in b"".join(files.values())


@pytest.mark.slow
@pytest.mark.parametrize("link", ["[a](gone.md)", "![a](gone.svg)", "[a](#gone)", "[a](../gone)"])
def test_a_broken_link_fails_the_build_and_is_named(tmp_path, link):
    put(tmp_path / "gone", b"outside the course")
    put(tmp_path / "course/README.md", f"# Home\n\n{link}".encode())
    with pytest.raises(ValueError, match="gone"):
        site.build(tmp_path / "course")


@pytest.mark.slow
def test_a_wheel_builds_the_same_pages_outside_the_checkout(tmp_path):
    uv = [sys.executable, "-m", "uv", "-q", "build", "--wheel", "--out-dir", tmp_path, SHIPPED]
    subprocess.run(uv, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    command = [sys.executable, "-m", "helpers.cli.main", "site"]
    settings = {**os.environ, "PYTHONPATH": str(tmp_path / "installed")}
    done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
    assert done.returncode == 0 and "shipped" in done.stderr, done.stderr
    files = contents(tmp_path / "site")
    assert not list(broken(files, parsed(files)))
    ours = ("index", "notebooks/", "docs/", "examples/", "helpers/", "_images/")
    assert {name for name in course_site() if name.startswith(ours)} <= set(files)


@pytest.mark.slow
def test_the_dev_containers_command_makes_the_file_that_it_opens(tmp_path, monkeypatch):
    text = (SHIPPED / ".devcontainer/devcontainer.json").read_text(encoding="utf-8")
    container = json.loads(re.sub(r"(?m)^ *//.*", "", text))
    python, script, *flags = shlex.split(container[container["waitFor"]])
    assert (python, script) == ("python", "start.py")  # which passes its flags to `kirana-lab`
    monkeypatch.setenv(COPY_SETTING, str(tmp_path / COPY))  # in place of the checkout's own
    command = [sys.executable, "-m", "helpers.cli.main", *flags]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=120)
    (lesson,) = container["customizations"]["codespaces"]["openFiles"]
    assert nbformat.read(tmp_path / lesson, 4).cells[0].source.startswith("# 00")
