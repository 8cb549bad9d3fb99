"""The demo's controls."""

from collections.abc import Callable
from itertools import product

import ipywidgets

from helpers.classroom.demo.playing import Playing
from helpers.classroom.demo.shops import SHOPS, reset_copies
from helpers.classroom.demo.stage import Stage, button
from helpers.classroom.demo.switches import NO_FAULT, RECORDINGS, Switches, model_menu
from helpers.classroom.fault_menu import FAULTS
from helpers.classroom.page import card, words
from helpers.classroom.transcript import joined
from helpers.classroom.widgets import reporting_to, show_widget
from helpers.course.recordings import being_made
from helpers.loop import Guards
from helpers.models import Connection, Model

GUARDS = {"gate": "Check arguments", "repeats": "Stop repeats", "answer": "Check the answer"}
LARGE_TYPE = """<style>
.kirana-demo { --jp-widgets-font-size: 18px; --jp-widgets-inline-height: 36px; }
.kirana-demo .widget-html-content { font-size: 21px; line-height: 1.4; min-width: 0; }
.kirana-demo summary { font-size: 16px; cursor: pointer; }
.kirana-demo .widget-button { flex-shrink: 0; }
.kirana-demo .widget-checkbox { margin-right: 24px; }
.kirana-demo .widget-label { min-width: fit-content; }
.kirana-demo input[type=checkbox] { width: 18px; height: 18px; }
</style>"""


def _menu(label: str, options: list[str]) -> ipywidgets.Dropdown:
    return ipywidgets.Dropdown(description=label, options=options, layout={"width": "auto"})


def _switch(label: str, on: bool) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(on, description=label, indent=False, layout={"width": "auto"})


class Panel:
    def __init__(self, models: dict[str, Model]) -> None:
        self.models = models
        self.stage = Stage(lambda: self._safely(self.to_recordings))
        self.shop, self.model = _menu("Shop", list(SHOPS)), _menu("Model", list(models))
        self.fault = _menu("Fault", [NO_FAULT, *FAULTS])
        self.recorded = _menu("Recorded", [])
        self.question = ipywidgets.Text(description="Question", layout={"flex": "1"})
        self.guards = {name: _switch(label, True) for name, label in GUARDS.items()}
        self.blur = _switch("Blur the descriptions", False)
        self.ask_button = button("Ask", lambda: self._safely(self.ask), "primary")
        self.reset_button = button("Reset the shops", lambda: self._safely(self.reset))
        self.shop.observe(lambda _: self._offer_questions(), "value")
        self.fault.observe(lambda _: self._fill_question(), "value")
        self.recorded.observe(lambda _: self._take_recorded(), "value")
        self.question.observe(lambda _: self._match_recorded(), "value")
        self._offer_questions()
        reset_copies()
        rows = [
            [self.shop, self.model, self.fault],
            [*self.guards.values(), self.blur],
            [self.recorded, self.reset_button],
            [self.question, self.ask_button],
        ]
        lines = [ipywidgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        style = ipywidgets.HTML(LARGE_TYPE, layout={"display": "none"})
        self.widget = ipywidgets.VBox([style, *lines, self.stage.widget]).add_class("kirana-demo")

    @property
    def switches(self) -> Switches:
        return Switches(
            self.shop.value,
            self.question.value.strip(),
            self.model.value,
            self.fault.value,
            Guards(**{name: box.value for name, box in self.guards.items()}),
            self.blur.value,
        )

    def ask(self) -> None:
        self.stage.play(self.switches, self.models[self.model.value])

    def reset(self) -> None:
        self.stage.clear()
        reset_copies()
        self.stage.clear(card("green", "Reset", "", words("Every shop has its opening stock.")))

    def to_recordings(self) -> None:
        """Play something that is sure to be recorded, keeping the question if it is."""
        self.model.value, self.blur.value = RECORDINGS, False
        if self.fault.value != NO_FAULT or self.recorded.value is None:
            self._fill_question()
        if self.fault.value == NO_FAULT:
            for box in self.guards.values():
                box.value = True
        self.ask()

    def _safely(self, action: Callable[[], None]) -> None:
        reporting_to(self.stage.notice, action)()

    def _offer_questions(self) -> None:
        self.recorded.options = SHOPS[self.shop.value].questions
        self._fill_question()
        self._match_recorded()

    def _fill_question(self) -> None:
        shop = SHOPS[self.shop.value]
        plain = self.fault.value == NO_FAULT
        self.question.value = shop.questions[0] if plain else shop.cue.question

    def _take_recorded(self) -> None:
        if self.recorded.value not in (None, self.question.value.strip()):
            self.question.value = self.recorded.value

    def _match_recorded(self) -> None:
        typed = self.question.value.strip()
        self.recorded.value = typed if typed in self.recorded.options else None


def recorded_switches() -> list[Switches]:
    """What plays from recordings: each question with any guards, and a few blurred."""
    settings = [Guards(*on) for on in product((True, False), repeat=len(GUARDS))]
    chosen = []
    for name, shop in SHOPS.items():
        chosen += [Switches(name, q, guards=guards) for q in shop.questions for guards in settings]
        if shop.blur_recorded:
            chosen.append(Switches(name, shop.questions[0], blur=True))
    return chosen


def played(switches: Switches, model: Model) -> Playing:
    """A whole turn, waited for."""
    playing = Playing(switches, model, lambda: None)
    playing.thread.start()
    playing.thread.join()
    return playing


def show_demo(*more_models: Connection) -> None:
    """Show the demo. Any models given here join its menu."""
    panel = Panel(model_menu(*more_models))
    for switches in recorded_switches() if being_made() else ():
        played(switches, panel.models[RECORDINGS])
    panel.ask()
    show_widget(panel.widget, joined(played(panel.switches, panel.models[RECORDINGS]).boxes))
