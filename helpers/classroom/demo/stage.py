"""The demo's screen: a turn's messages one at a time, and whatever the turn is waiting for."""

import threading
from collections.abc import Callable

import ipywidgets

from helpers.classroom.confirm import yes_box
from helpers.classroom.demo.playing import Playing
from helpers.classroom.demo.switches import RECORDINGS, Switches
from helpers.classroom.page import card, escape, raw_json, words
from helpers.classroom.transcript import joined
from helpers.course import runtime
from helpers.course.server import NOT_RECORDED
from helpers.models import Model
from helpers.tools import Proposal

EVERYTHING = 10_000
# A reversed column starts scrolled to its end, so the newest message is always in sight.
SCROLLING = "display: flex; flex-direction: column-reverse; max-height: 58vh; overflow-y: auto"


def button(label: str, action: Callable[[], object], style: str = "") -> ipywidgets.Button:
    made = ipywidgets.Button(description=label, button_style=style, layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


class Stage:
    """Only ever draws the newest turn, so a late reply to an older one changes nothing."""

    def __init__(self, to_recordings: Callable[[], object]) -> None:
        self.playing: Playing | None = None
        self._wanted = 0  # how many messages the presenter has stepped to
        self._lock = threading.RLock()
        self.back = button("Back", lambda: self.step(-1))
        self.next = button("Next message", lambda: self.step(1), "primary")
        self.all = button("Show all", lambda: self.step(EVERYTHING))
        self.rescue = button("Back to recordings", to_recordings, "warning")
        self.progress, self.heading, self.notice, self.messages = (
            ipywidgets.HTML() for _ in range(4)
        )
        self.approvals = ipywidgets.VBox()
        steps = ipywidgets.HBox([self.back, self.next, self.all, self.rescue, self.progress])
        parts = [steps, self.notice, self.heading, self.messages, self.approvals]
        self.widget = ipywidgets.VBox(parts)
        self.clear()

    def clear(self, notice: str = "") -> None:
        with self._lock:
            if self.playing:
                self.playing.drop()
            self.playing, self.approvals.children = None, ()
            self.progress.value = self.heading.value = self.messages.value = ""
            self.notice.value = notice
            self.back.disabled = self.next.disabled = self.all.disabled = True
            self.rescue.layout.display = "none"

    def play(self, switches: Switches, model: Model) -> None:
        with self._lock:
            self.clear()
            self.playing = Playing(switches, model, self.draw)
            self._wanted = len(self.playing.boxes)
            self.heading.value = _heading(self.playing)
            self.draw()
            self.playing.thread.start()

    def step(self, by: int) -> None:
        with self._lock:
            if self.playing:
                shown = min(self._wanted, len(self.playing.boxes))
                self._wanted = max(1, shown + by)  # one that has not come yet shows when it does
                self.draw()

    def draw(self) -> None:
        with self._lock:
            if not (playing := self.playing):
                return
            finished = playing.finished  # read first: once it is true, the boxes are all there
            boxes = playing.boxes
            shown = min(self._wanted, len(boxes))
            at_end = finished and shown == len(boxes)
            page = joined(boxes[:shown], with_json=True).html
            self.messages.value = f'<div style="{SCROLLING}"><div>{page}</div></div>'
            count = f"of {len(boxes)}" if finished else "· the model is thinking…"
            self.progress.value = f"Message {shown} {count}"
            self.back.disabled = shown == 1
            self.next.disabled = self.all.disabled = at_end
            self.notice.value = _trouble(playing)
            stranded = playing.switches.model != RECORDINGS and (
                playing.model_error or not finished
            )
            self.rescue.layout.display = None if stranded else "none"
            if at_end and not self.approvals.children:
                self.approvals.children = [_approval(each) for each in playing.proposals]
            self.approvals.layout.display = None if at_end else "none"


def _approval(proposal: Proposal) -> ipywidgets.VBox:
    return yes_box(proposal.summary, lambda typed: proposal.answer(typed).fact)


def _heading(playing: Playing) -> str:
    schemas = "".join(raw_json(tool.schema, tool.name) for tool in playing.tools)
    tools = f"<details><summary>The tools, as they are sent</summary>{schemas}</details>"
    story = words(playing.switches.injected.story)
    return f'<div style="font-size: 16px"><b>{escape(playing.switches)}</b>{story}{tools}</div>'


def _trouble(playing: Playing) -> str:
    if not playing.model_error:
        return ""
    if playing.switches.model == RECORDINGS and NOT_RECORDED in playing.model_error:
        advice = (
            "There is no recording of this question with these switches and this stock. "
            "Choose a live model, or go back to a recorded question, the usual switches "
            "and freshly reset shops."
        )
        install = "" if runtime.available() else f"\n{runtime.HOW}"
        return card("amber", "This needs the live model", "", words(advice + install))
    return card("red", "The model did not reply", "", words(playing.model_error))
