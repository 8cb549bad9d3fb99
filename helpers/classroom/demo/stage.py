"""The demo's screen: a turn's messages one at a time, and whatever the turn is waiting for."""

from collections.abc import Callable
from functools import partial
from threading import RLock, Thread

import ipywidgets

from helpers.classroom.confirm import yes_box
from helpers.classroom.demo.switches import RECORDINGS, Switches
from helpers.classroom.fault_menu import Trial
from helpers.classroom.page import card, escape, raw_json, words
from helpers.classroom.transcript import joined
from helpers.course.server import NOT_RECORDED
from helpers.loop.turn import Event
from helpers.models import Model, ModelError
from helpers.tools import Proposal, Toolset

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
        self.trial: Trial | None = None
        self._wanted = self._shown = 1  # how many messages are stepped to, and how many are drawn
        self._lock = RLock()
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
            if self.trial:  # nobody is watching it any more, so refuse its writes
                for proposal in self.trial.turn.proposals:
                    proposal.answer(None)
            self.trial, self.approvals.children, self.notice.value = None, (), notice
            self.progress.value = self.heading.value = self.messages.value = ""
            self.back.disabled = self.next.disabled = self.all.disabled = True

    def play(self, switches: Switches, model: Model) -> None:
        """Start a turn on a thread, so that the controls stay alive while a model thinks."""
        with self._lock:
            self.clear()
            self.trial, self.switches, self._wanted = switches.trial(model), switches, 1
            asked = f'<div class="asked">{escape(switches.question)}</div>'
            self.heading.value = f"{asked}<small>{escape(switches)}</small>"
            self.draw()
            self.thread = Thread(target=self._run, args=(self.trial, switches), daemon=True)
            self.thread.start()

    def _run(self, trial: Trial, switches: Switches) -> None:
        def heard(event: Event) -> None:
            if trial is not self.trial:
                raise ModelError("A newer turn has taken this one's place.")
            trial.turn.events.append(event)
            self.draw()

        try:
            trial.run(speaker=switches.speaker, guards=switches.guards, on_event=heard)
        except Exception as error:  # on this thread it would show nowhere
            trial.turn.stop("model_error", f"{type(error).__name__}: {error}")
        self.draw()

    def step(self, by: int) -> None:
        with self._lock:
            self._wanted = max(1, self._shown + by)  # one that has not come yet shows when it does
            self.draw()

    def draw(self) -> None:
        with self._lock:
            if not (trial := self.trial):
                return
            finished = trial.turn.status != "running"  # read first: then the boxes are all there
            why = trial.turn.why
            boxes = trial.boxes[:-1] if why else trial.boxes  # the notice replaces the last one
            shown = self._shown = min(self._wanted, len(boxes))
            at_end = finished and shown == len(boxes)
            older, newest = joined(boxes[: shown - 1]).html, boxes[shown - 1].view(True).html
            newest += _also_sent(trial.tools, self.switches.speaker) if shown == 1 else ""
            kind = "newest long" if len(boxes[shown - 1].view().text) > 350 else "newest"
            self.messages.value = (
                f'<div class="older"><div>{older}</div></div><div class="{kind}">{newest}</div>'
            )
            count = f"of {len(boxes)}" if finished else "· the model is thinking…"
            self.progress.value = f"Message {shown} {count}"
            self.back.disabled = shown == 1
            self.next.disabled = self.all.disabled = at_end
            self.notice.value = _trouble(why, self.switches.model) if why else ""
            if at_end and not self.approvals.children:
                self.approvals.children = [
                    yes_box(each.summary, partial(self._answer, each))
                    for each in trial.turn.proposals
                ]
            self.approvals.layout.display = None if at_end else "none"

    def _answer(self, proposal: Proposal, typed: str) -> str:
        fact = proposal.answer(typed).fact
        self.draw()  # what the customer reads has changed
        return fact


def _also_sent(tools: Toolset, speaker: str) -> str:
    sent = words(tools.prompt(speaker)) + "".join(raw_json(t.schema, t.name) for t in tools)
    return f"<details><summary>The system prompt and the tools</summary>{sent}</details>"


def _trouble(why: str, model: str) -> str:
    if model == RECORDINGS and NOT_RECORDED in why:
        return card("amber", "This needs the live model", "", words(NEEDS_LIVE))
    return card("red", "The model did not reply", "", words(why))
