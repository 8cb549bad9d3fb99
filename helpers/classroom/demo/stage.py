"""The demo's screen: a turn's messages one at a time, and whatever the turn is waiting for."""

import threading
from collections.abc import Callable
from functools import partial

import ipywidgets

from helpers.classroom.confirm import yes_box
from helpers.classroom.demo.playing import Playing
from helpers.classroom.demo.switches import RECORDINGS, Switches
from helpers.classroom.page import card, escape, raw_json, words
from helpers.classroom.transcript import joined
from helpers.course.server import NOT_RECORDED
from helpers.models import Model

NEEDS_LIVE = (
    "There is no recording of this question with these switches and this stock. "
    "Choose a live model, or press Back to recordings."
)


def button(label: str, action: Callable[[], object], style: str = "") -> ipywidgets.Button:
    made = ipywidgets.Button(description=label, button_style=style, layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


class Stage:
    """Only ever draws the newest turn, so a late reply to an older one changes nothing."""

    def __init__(self) -> None:
        self.playing: Playing | None = None
        self._wanted = 1  # how many messages the presenter has stepped to
        self._lock = threading.RLock()
        self.back = button("Back", lambda: self.step(-1))
        self.next = button("Next message", lambda: self.step(1), "primary")
        self.all = button("Show all", lambda: self.step(10_000))
        self.progress, self.heading, self.notice = (ipywidgets.HTML() for _ in range(3))
        self.messages = ipywidgets.HTML().add_class("messages")
        self.approvals = ipywidgets.VBox().add_class("approvals")
        steps = ipywidgets.HBox([self.back, self.next, self.all, self.progress])
        self.parts = [steps, self.heading, self.messages, self.notice, self.approvals]

    def clear(self, notice: str = "") -> None:
        with self._lock:
            if self.playing:
                self.playing.drop()
            self.playing, self.approvals.children, self.notice.value = None, (), notice
            self.progress.value = self.heading.value = self.messages.value = ""
            self.back.disabled = self.next.disabled = self.all.disabled = True

    def play(self, switches: Switches, model: Model) -> None:
        with self._lock:
            self.clear()
            self.playing, self._wanted = Playing(switches, model, self.draw), 1
            asked = f'<div class="asked">{escape(switches.question)}</div>'
            self.heading.value = f"{asked}<small>{escape(switches)}</small>"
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
            older, newest = joined(boxes[: shown - 1]).html, boxes[shown - 1].view(True).html
            newest += _also_sent(playing) if shown == 1 else ""
            kind = "newest long" if len(boxes[shown - 1].view().text) > 350 else "newest"
            self.messages.value = (
                f'<div class="older"><div>{older}</div></div><div class="{kind}">{newest}</div>'
            )
            count = f"of {len(boxes)}" if finished else "· the model is thinking…"
            self.progress.value = f"Message {shown} {count}"
            self.back.disabled = shown == 1
            self.next.disabled = self.all.disabled = at_end
            self.notice.value = _trouble(playing) if playing.turn.why else ""
            if at_end and not self.approvals.children:
                self.approvals.children = [
                    yes_box(each.summary, partial(playing.answer, each))
                    for each in playing.turn.proposals
                ]
            self.approvals.layout.display = None if at_end else "none"


def _also_sent(playing: Playing) -> str:
    sent = words(playing.tools.prompt(playing.switches.speaker))
    sent += "".join(raw_json(tool.schema, tool.name) for tool in playing.tools)
    return f"<details><summary>The system prompt and the tools</summary>{sent}</details>"


def _trouble(playing: Playing) -> str:
    if playing.switches.model == RECORDINGS and NOT_RECORDED in playing.turn.why:
        return card("amber", "This needs the live model", "", words(NEEDS_LIVE))
    return card("red", "The model did not reply", "", words(playing.turn.why))
