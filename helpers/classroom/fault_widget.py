"""Lesson 05's widget: one fault at a time, through a bare loop and through `run_turn`."""

import json

import ipywidgets

from helpers.classroom.fault_menu import FAULTS, FOUR_RICE, Trial
from helpers.classroom.page import View, card, side_by_side, table, words
from helpers.classroom.transcript import Entry, joined
from helpers.classroom.widgets import reporting_to, show_widget
from helpers.models import Model, faults
from helpers.shops import kirana


def unguarded(trial: Trial) -> list[Entry]:
    """A loop with a cap on its steps and nothing else. A crash is caught only to be drawn."""
    if isinstance(trial.model, faults.Busy):
        trial.model.retry = False
    turn, functions = trial.turn, {tool.name: tool.function for tool in trial.tools}
    ending = "the loop used all its steps"
    try:
        for _ in range(trial.limits.steps):
            reply = trial.model(turn.messages, [tool.schema for tool in trial.tools])
            if not (calls := turn.add_reply(reply)):
                turn.words = reply.text
                turn.stop("answered")
                return trial.boxes
            for call in calls:
                sent = call.arguments
                arguments = json.loads(sent) if isinstance(sent, str) else sent
                turn.add_results([call.end("ran", functions[call.name](**arguments))])
    except TimeoutError:
        ending = "the loop waits as long as the tool does"
    except Exception as error:
        ending = f"the loop crashed with {type(error).__name__}"
    return [*trial.boxes, Entry("red", "Customer", "reads nothing", f"({ending})")]


def both_loops(name: str, model: Model | None = None) -> dict[str, list[Entry]]:
    """Ask about four packs of rice, with the named fault injected into a model, or a script."""
    setting = (FOUR_RICE.question, kirana.tools(), model, FAULTS[name], FOUR_RICE)
    bare, guarded = unguarded(Trial(*setting)), Trial(*setting)
    guarded.run(speaker="model")
    return {"Unguarded": bare, "Guarded": guarded.boxes}


def compare(name: str, model: Model | None = None) -> View:
    """One fault, unguarded and guarded, side by side."""
    both = side_by_side({loop: joined(boxes) for loop, boxes in both_loops(name, model).items()})
    heading = card("grey", name, "injected fault", words(FAULTS[name].story))
    return View(heading + both.html, f"{name}: {FAULTS[name].story}\n\n{both.text}")


def endings(model: Model | None = None) -> View:
    """What the customer reads after each fault, from each loop."""
    first = "Fault" if model else "Fault (every reply is scripted)"
    return table(
        {first: name} | {loop: boxes[-1].said for loop, boxes in both_loops(name, model).items()}
        for name in FAULTS
    )


def show_faults(model: Model | None = None) -> None:
    """A button for each fault. Given a live model, it writes every reply but the faulty one."""
    buttons = ipywidgets.ToggleButtons(options=list(FAULTS), style={"button_width": "200px"})
    first = compare(buttons.value, model)
    screen = ipywidgets.HTML(first.html)

    def chosen(_: object) -> None:
        screen.value = card("grey", buttons.value, "running both loops", "")
        screen.value = compare(buttons.value, model).html

    buttons.observe(reporting_to(screen, chosen), "value")
    show_widget(ipywidgets.VBox([buttons, screen]), first)
