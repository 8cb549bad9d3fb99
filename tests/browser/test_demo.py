"""The demo in a real browser, at a projector's size. A scripted server is the live model."""

import threading
from contextlib import contextmanager

import pytest

from helpers.classroom.demo.switches import RECORDED
from tests.browser.lab import copy_of_course, jupyter_lab
from tests.scripted_server import body_for

pytestmark = pytest.mark.slow

# What is really drawn at an element's top and bottom edges, so that clipping counts as hidden.
IN_SIGHT = """(element, edges) => {
    const box = element.getBoundingClientRect(), x = box.left + box.width / 2;
    const heights = {top: box.top + 3, bottom: box.bottom - 3};
    return edges.every(edge => element.contains(document.elementFromPoint(x, heights[edge])));
}"""


class Demo:
    def __init__(self, lab):
        self.page, self.panel = lab.page, lab.page.locator(".kirana-demo")
        self.page.set_viewport_size({"width": 1280, "height": 720})
        lab.open("notebooks/demo.ipynb")
        self.page.evaluate("jupyterapp.shell.expandLeft()")  # as JupyterLab first opens
        lab.run_all()
        self.sees("Message 1 of")
        self.page.set_default_timeout(30_000)

    def button(self, name):
        return self.panel.get_by_role("button", name=name, exact=True)

    def click(self, name):
        """With the mouse where the button is: Playwright's own click would scroll to it."""
        assert self.in_sight(self.button(name))
        box = self.button(name).bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def choose(self, menu, option):
        self.panel.get_by_label(menu, exact=True).select_option(label=option)

    def type(self, box, text):
        self.panel.get_by_label(box, exact=True).fill(text)

    def sees(self, text):
        self.panel.locator(".stage").get_by_text(text).locator("visible=true").first.wait_for()

    def in_sight(self, element, edges=("top", "bottom")):
        return element.evaluate(IN_SIGHT, list(edges))

    def all_is_in_sight(self):
        parts = self.panel.locator(".asked, .newest > div, .stage input")
        return parts.count() >= 3 and all(map(self.in_sight, parts.all()))

    def step_through(self, heading):
        self.sees(heading)
        self.sees("Message 1 of")
        last = int(self.panel.get_by_text("Message 1 of").inner_text().split()[-1])
        for n in range(1, last + 1):
            self.sees(f"Message {n} of")
            assert self.all_is_in_sight(), (heading, n)
            if n < last:
                self.click("Next message")

    def ask(self, heading):
        self.click("Ask")
        self.step_through(heading)


@contextmanager
def on_a_projector(folder, **settings):
    with jupyter_lab(copy_of_course(folder), **settings) as lab:
        try:
            yield Demo(lab)
            assert lab.errors() == []
        finally:
            lab.page.screenshot(path=folder / "last.png")


def test_every_step_fits_a_projector(tmp_path):
    with on_a_projector(tmp_path) as demo:
        demo.click("Next message")
        demo.sees("sends a tool call")
        assert "finish_reason" not in demo.panel.inner_text()
        demo.panel.get_by_text("raw JSON").click()
        demo.sees("finish_reason")
        assert demo.in_sight(demo.panel.locator(".newest details > div"), ["top"])
        demo.page.screenshot(path=tmp_path / "json.png")

        for turn in reversed(RECORDED):
            demo.choose("Play", f"{turn.question} ({turn})")
            demo.panel.locator(".asked", has_text=turn.question).wait_for()
            demo.step_through(str(turn))
        demo.page.screenshot(path=tmp_path / "answer.png")

        demo.choose("Fault", "Answer contradicts result")
        demo.click("Model speaks")
        demo.ask("fault: Answer contradicts result")
        demo.sees("did not accept that reply")
        demo.panel.get_by_label("Check the answer").uncheck()
        demo.ask("guards off: answer")
        assert "1720" in demo.panel.locator(".newest").inner_text()
        demo.click("Code speaks")
        demo.ask("code speaks")
        assert "1596" in demo.panel.locator(".newest").inner_text()
        demo.choose("Fault", "No fault")

        copy, original = tmp_path / "work/demo_kirana.csv", tmp_path / "data/kirana.csv"
        demo.choose("Shop", "Kirana, with writes")
        for typed, result in [("no", "Not done: change"), ("yes", "changed from 14 to 20")]:
            assert copy.read_bytes() == original.read_bytes()
            demo.ask("Kirana, with writes · Recordings")
            demo.sees("Your reply")
            assert demo.all_is_in_sight()
            demo.page.screenshot(path=tmp_path / "yes.png")
            demo.type("Your reply", typed)
            demo.click("Send")
            receipt = demo.panel.locator(".approvals").get_by_text(result)
            receipt.wait_for()
            demo.page.screenshot(path=tmp_path / f"typed-{typed}.png")
            assert demo.all_is_in_sight() and demo.in_sight(receipt)
        assert b"rice 5kg,380,20" in copy.read_bytes()
        demo.click("Reset the shops")
        demo.sees("Every shop has its opening stock.")
        assert copy.read_bytes() == original.read_bytes()

        demo.type("Question", "Any paneer?")
        demo.click("Ask")
        demo.sees("This needs the live model")


def test_a_live_model_that_answers_or_is_slow_or_is_dead(tmp_path, serve):
    asked, go, replied = threading.Event(), threading.Event(), threading.Event()

    def respond(path, request):
        if request["messages"][-1]["content"] == "Quick one":
            return body_for(path, "Hello, quickly.")
        asked.set()
        go.wait()
        replied.set()
        return body_for(path, "Hello, slowly.")

    server = serve(respond)
    with on_a_projector(tmp_path, **server.settings()) as demo:
        demo.choose("Model", "scripted, live")
        demo.click("Model speaks")
        demo.type("Question", "Slow one")
        demo.click("Ask")
        demo.sees("the model is thinking")
        assert asked.wait(60)

        demo.type("Question", "Quick one")  # the first is still unanswered
        demo.ask("Quick one")
        demo.sees("Hello, quickly.")
        go.set()
        assert replied.wait(60)
        demo.click("Back")
        demo.sees("Message 2 of 3")
        assert "slowly" not in demo.panel.inner_text()
        demo.click("Back to recordings")
        demo.step_through("Kirana · Recordings")

        server.close()
        demo.choose("Model", "scripted, live")
        demo.click("Ask")
        demo.sees("The model did not reply")
        demo.page.screenshot(path=tmp_path / "dead.png")
        demo.click("Back to recordings")
        demo.step_through("Kirana · Recordings")
        demo.sees("smollm3-3b, recorded")
