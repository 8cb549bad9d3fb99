"""Every notebook in JupyterLab: first as a stranger sees it, untrusted and dark, then run."""

import pytest

from helpers.cli.record import all_notebooks
from helpers.paths import SHIPPED
from tests.browser.lab import copy_of_course, jupyter_lab

pytestmark = pytest.mark.slow
BROKEN_IMAGES = """async () => {
    const images = [...document.querySelectorAll('.jp-Notebook img')];
    await Promise.allSettled(images.map(image => image.decode()));
    return images.filter(i => !i.naturalWidth || !i.alt).map(i => i.src.slice(0, 99));
}"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    course = copy_of_course(tmp_path_factory.mktemp("course") / "with spaces")
    with jupyter_lab(course, dark=True) as lab:
        yield lab


@pytest.mark.parametrize("name", [path.relative_to(SHIPPED).as_posix() for path in all_notebooks()])
def test_it_reads_before_it_is_run_and_run_all_ends_cleanly(lab, name):
    lab.open(name)
    lab.page.wait_for_selector(".jp-RenderedMarkdown h1")
    assert lab.page.evaluate(BROKEN_IMAGES) == []
    assert "model not found" not in lab.page.locator(".jp-Notebook").inner_text()
    lab.run_all()
    assert lab.errors() == []
    assert "[*]" not in "".join(lab.page.locator(".jp-InputPrompt").all_inner_texts())
    lab.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
