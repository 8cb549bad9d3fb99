"""The demo's controls."""

from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
from ipywidgets import HBox, VBox

from helpers.classroom.demo.stage import Stage, button
from helpers.classroom.demo.switches import (
    NO_FAULT,
    RECORDED,
    SHOPS,
    Switches,
    model_menu,
    reset_copies,
)
from helpers.classroom.fault_menu import FAULTS
from helpers.classroom.page import card, words
from helpers.classroom.transcript import joined
from helpers.classroom.widgets import reporting_to, show_widget
from helpers.course.recordings import being_made
from helpers.loop import Guards
from helpers.models import Connection, Model

GUARDS = {"gate": "Check arguments", "repeats": "Stop repeats", "answer": "Check the answer"}
CHOICES = ("shop", "fault", "model", "speaker", "blur")
STYLE = Path(__file__).with_name("panel.css").read_text(encoding="utf-8")


def _menu(label: str, options: list[Any]) -> ipywidgets.Dropdown:
    return ipywidgets.Dropdown(description=label, options=options, layout={"width": "auto"})


def _switch(label: str, on: bool) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(on, description=label, indent=False, layout={"width": "auto"})


class Panel:
    def __init__(self, models: dict[str, Model]) -> None:
        self.models, self.stage = models, Stage()
        safely = partial(reporting_to, self.stage.notice)
        turns = [(f"{each.question} ({each})", each) for each in RECORDED]
        self.recorded = _menu("Play", [("a recorded turn…", ""), *turns])
        self.shop, self.model = _menu("Shop", list(SHOPS)), _menu("Model", list(models))
        self.fault = _menu("Fault", [NO_FAULT, *FAULTS])
        speakers = [("Model speaks", "model"), ("Code speaks", "code")]
        self.speaker = ipywidgets.ToggleButtons(options=speakers, style={"button_width": "auto"})
        self.guards = {name: _switch(label, True) for name, label in GUARDS.items()}
        self.blur = _switch("Blur the descriptions", False)
        self.question = ipywidgets.Text(description="Question", layout={"flex": "1"})
        self.ask_button = button("Ask", safely(self.ask), "primary")
        self.rescue = button("Back to recordings", safely(self.to_recordings))
        self.reset_button = button("Reset the shops", safely(self.reset))
        self.recorded.observe(safely(lambda c: self.play(c.new) if c.new else None), "value")
        for menu in (self.shop, self.fault):
            menu.observe(lambda _: self._suggest(), "value")
        self._suggest()
        reset_copies()
        menus = [self.recorded, self.shop, self.model, self.fault, self.speaker]
        controls = [*menus, *self.guards.values(), self.blur, self.rescue, self.reset_button]
        left = VBox(controls).add_class("controls")
        right = VBox([HBox([self.question, self.ask_button]), *self.stage.parts]).add_class("stage")
        style = ipywidgets.HTML(f"<style>{STYLE}</style>", layout={"display": "none"})
        self.widget = HBox([style, left, right]).add_class("kirana-demo")

    @property
    def switches(self) -> Switches:
        guards = Guards(**{name: box.value for name, box in self.guards.items()})
        chosen = {name: getattr(self, name).value for name in CHOICES}
        return Switches(question=self.question.value.strip(), guards=guards, **chosen)

    def ask(self) -> None:
        self.stage.play(self.switches, self.models[self.model.value])

    def play(self, switches: Switches) -> None:
        """Move every control to these positions, and ask."""
        for name in (*CHOICES, "question"):
            getattr(self, name).value = getattr(switches, name)
        for name, box in self.guards.items():
            box.value = getattr(switches.guards, name)
        self.recorded.index = 0
        self.ask()

    def reset(self) -> None:
        self.stage.clear()
        reset_copies()
        self.stage.clear(card("green", "Reset", "", words("Every shop has its opening stock.")))

    def to_recordings(self) -> None:
        """Play the recorded turn that is most like this one."""
        now, ours = self.switches, [each for each in RECORDED if each.shop == self.shop.value]
        self.play(max(ours, key=lambda r: (r.question == now.question, r.speaker == now.speaker)))

    def _suggest(self) -> None:
        """Fill in something that plays with no live model."""
        if self.fault.value != NO_FAULT:
            self.question.value = self.switches.cue.question
        else:
            first = next(each for each in RECORDED if each.shop == self.shop.value)
            self.question.value, self.speaker.value = first.question, first.speaker


def show_demo(*more_models: Connection) -> None:
    """Show the demo. Any models given here join its menu."""
    panel = Panel(model_menu(*more_models))
    for switches in reversed(RECORDED) if being_made() else RECORDED[:1]:  # the first one stays
        panel.play(switches)
        panel.stage.thread.join()
    assert panel.stage.trial
    show_widget(panel.widget, joined(panel.stage.trial.boxes))
