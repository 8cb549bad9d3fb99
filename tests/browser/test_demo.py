"""The projector demo in a real browser. A scripted server stands in for the live model."""

import threading

import pytest

from tests.browser.lab import copy_of_course, jupyter_lab
from tests.scripted_server import body_for

pytestmark = pytest.mark.slow


class Demo:
    def __init__(self, lab):
        lab.open("notebooks/demo.ipynb")
        lab.run_all()
        self.panel = lab.page.locator(".kirana-demo")
        self.sees("Message 1 of 5")

    def click(self, name):
        self.panel.get_by_role("button", name=name, exact=True).click()

    def choose(self, menu, option):
        self.panel.get_by_label(menu, exact=True).select_option(label=option)

    def type(self, box, text):
        self.panel.get_by_label(box, exact=True).fill(text)

    def sees(self, text):
        self.panel.get_by_text(text).locator("visible=true").first.wait_for()

    def play(self, heading):
        self.click("Ask")
        self.sees(heading)
        self.sees("Message 1 of")
        self.click("Show all")


def test_stepping_switches_and_writes_on_recordings(tmp_path):
    with jupyter_lab(copy_of_course(tmp_path)) as lab:
        demo = Demo(lab)
        demo.click("Next message")
        demo.sees("Message 2 of 5")
        demo.sees("asks for a tool")
        assert "finish_reason" not in demo.panel.inner_text()
        demo.panel.get_by_text("raw JSON").last.click()
        demo.sees("finish_reason")

        demo.choose("Fault", "Skipped tool")
        demo.play("fault: Skipped tool")
        demo.sees("refused that reply")
        demo.panel.get_by_label("Check the answer").uncheck()
        demo.play("guards off: answer")
        demo.sees("Message 3 of 3")
        demo.panel.get_by_label("Check the answer").check()
        demo.choose("Fault", "No fault")

        demo.panel.get_by_label("Blur the descriptions").check()
        demo.play("descriptions blurred")
        demo.sees("is shown (status:")
        demo.panel.get_by_label("Blur the descriptions").uncheck()

        copy, original = tmp_path / "work/demo_kirana.csv", tmp_path / "data/kirana.csv"
        demo.choose("Shop", "Kirana, with writes")
        for typed, result in [("no", "Not done:"), ("yes", "changed from 14 to 20")]:
            assert copy.read_bytes() == original.read_bytes()
            demo.play("Kirana, with writes · Recordings")
            demo.type("Your reply", typed)
            demo.click("Send")
            demo.sees(result)
        assert b"rice 5kg,380,20" in copy.read_bytes()
        demo.click("Reset the shops")
        demo.sees("Every shop has its opening stock.")
        assert copy.read_bytes() == original.read_bytes()

        demo.type("Question", "Any paneer?")
        demo.click("Ask")
        demo.sees("This needs the live model")
        assert lab.errors() == []


def test_a_slow_model_and_then_a_dead_one(tmp_path, serve):
    asked, go, replied = threading.Event(), threading.Event(), threading.Event()

    def respond(path, request):
        if request["messages"][0]["content"] == "Quick one":
            return body_for(path, "Hello, quickly.")
        asked.set()
        go.wait()
        replied.set()
        return body_for(path, "Hello, slowly.")

    server = serve(respond)
    with jupyter_lab(copy_of_course(tmp_path), **server.settings()) as lab:
        demo = Demo(lab)
        demo.choose("Model", "scripted, live")
        demo.type("Question", "Slow one")
        demo.click("Ask")
        demo.sees("the model is thinking")
        assert asked.wait(60)

        demo.type("Question", "Quick one")  # the first is still unanswered
        demo.play("Quick one")
        demo.sees("Hello, quickly.")
        go.set()
        assert replied.wait(60)
        demo.click("Back")
        demo.sees("Message 2 of 3")
        assert "slowly" not in demo.panel.inner_text()

        server.close()
        demo.click("Ask")
        demo.sees("The model did not reply")
        demo.click("Back to recordings")
        demo.sees("Message 1 of 5")
        demo.click("Show all")
        demo.sees("1596 rupees")
        assert lab.errors() == []
