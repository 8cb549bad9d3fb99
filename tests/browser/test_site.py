"""The static site in a real browser, served from a subfolder as GitHub Pages serves it."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from helpers.cli.site import publish
from tests.browser.lab import QUIET
from tests.test_site import course_site

pytestmark = pytest.mark.slow
LESSON = "notebooks/02_closing_the_loop.html"


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """A phone. Each request must go to the site and succeed, and no script may fail."""
    from playwright.sync_api import sync_playwright

    folder = tmp_path_factory.mktemp("host")
    publish(course_site(), folder / "course")
    handler = partial(Files, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/course/"
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page = browser.new_page(base_url=home, viewport={"width": 375, "height": 700})
        page.set_default_timeout(15_000)
        faults = []
        page.on("request", lambda sent: sent.url.startswith(home) or faults.append(sent.url))
        page.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
        page.on("pageerror", lambda error: faults.append(error))
        yield page
        server.shutdown()
    assert faults == []


def test_search_leads_to_a_lesson(page):
    page.goto("index.html")
    page.locator(".search-button:visible").first.click()
    page.keyboard.type("idempotency")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=idempotency")
    page.locator("ul.search a[href*='11_safe_writes']").first.click()
    assert page.locator("article h1").inner_text().startswith("11")


def test_the_menu_opens_on_a_phone(page):
    page.goto("index.html")
    page.locator(".primary-toggle:visible").click()
    page.locator(f"nav.bd-links a[href='{LESSON}']").click()
    page.wait_for_url(f"**/{LESSON}")


def test_an_answer_is_folded_until_it_is_clicked(page):
    page.goto(LESSON)
    option = page.locator("#self-check details", has_text="Right.").first
    assert not option.locator("strong").first.is_visible()
    option.locator("summary").click()
    assert option.locator("strong").first.is_visible()


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_the_page_follows_the_readers_theme(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(LESSON)
    red = page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)")
    assert (red < 128) == (scheme == "dark")


def test_the_reader_can_choose_the_theme(page):
    page.goto(LESSON)
    page.get_by_label("Color mode").click()
    page.locator("button[data-mode=dark]").click()
    assert page.locator("html").get_attribute("data-theme") == "dark"


def test_no_page_scrolls_sideways_on_a_phone_and_every_image_is_drawn(page):
    for name in (name for name in course_site() if name.endswith(".html")):
        page.goto(name)
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, name
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)"), name
