"""Lesson 05's widget: one fault at a time, through a bare loop and through `run_turn`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import ipywidgets

from helpers.classroom.fault_menu import FAULTS, FOUR_RICE, StillWaiting, with_statuses
from helpers.classroom.page import View, card, side_by_side, table, words
from helpers.classroom.transcript import Entry, entries, joined
from helpers.classroom.widgets import reporting_to, show_widget
from helpers.loop import Turn, run_turn
from helpers.models import Model, faults
from helpers.course.recordings import being_made
from helpers.shops import kirana
from helpers.tools import Limits, Tool


def bare_turn(model: Model, tools: Sequence[Tool], question: str) -> Turn:
    """A loop with a cap on its steps and nothing else. A crash is recorded, so it can be drawn."""
    functions = {tool.name: tool.function for tool in tools}
    turn = Turn(question, messages=[{"role": "user", "content": question}])
    try:
        for _ in range(Limits().steps):
            reply = model(turn.messages, [tool.schema for tool in tools])
            calls = turn.add_reply(reply)
            if not calls:
                return turn.finish(reply.text)
            for call in calls:
                sent = call.arguments
                arguments = json.loads(sent) if isinstance(sent, str) else sent
                turn.add_results([call.end("ran", functions[call.name](**arguments))])
        turn.status, turn.text = "step_limit", "(nothing: the loop used all its steps)"
    except StillWaiting:
        turn.status, turn.text = "hung", "(nothing: the loop waits for as long as the tool does)"
    except Exception as error:
        turn.status, turn.text = "crashed", f"{type(error).__name__}: {error}"
    return turn


@dataclass(frozen=True)
class Trial:
    turn: Turn
    boxes: list[Entry]


def trial(model: Model, name: str, guarded: bool) -> Trial:
    """Ask about four packs of rice, with the named fault injected."""
    fault = FAULTS[name]
    faulty, tools = fault.wrap(model, FOUR_RICE), fault.tools(kirana.tools())
    if isinstance(faulty, faults.Busy):
        faulty.retry = guarded
    if guarded:
        turn = run_turn(faulty, tools, FOUR_RICE.question, limits=fault.limits)
    else:
        turn = bare_turn(faulty, tools, FOUR_RICE.question)
    return Trial(turn, with_statuses(entries(turn), faulty))


def compare(model: Model, name: str) -> View:
    """One fault, unguarded and guarded, side by side."""
    story = FAULTS[name].story
    both = side_by_side(
        {
            "Unguarded: a bare loop": joined(trial(model, name, guarded=False).boxes),
            "Guarded: run_turn": joined(trial(model, name, guarded=True).boxes),
        }
    )
    heading = card("grey", name, "injected fault", words(story))
    return View(heading + both.html, f"{name}: {story}\n\n{both.text}")


def endings(model: Model) -> View:
    """What the customer is shown after each fault, by each loop."""

    def ending(name: str, guarded: bool) -> str:
        turn = trial(model, name, guarded).turn
        by = ""
        if turn.answer is not None:
            last = turn.replies[-1]
            by = " (scripted)" if last.source == "scripted" else f" ({last.model}, {last.source})"
        return f"{turn.status}{by}\n{turn.text}"

    return table(
        {"Fault": name, "Unguarded": ending(name, False), "Guarded": ending(name, True)}
        for name in FAULTS
    )


def fault_picker(model: Model) -> ipywidgets.VBox:
    buttons = ipywidgets.ToggleButtons(options=list(FAULTS), style={"button_width": "200px"})
    screen = ipywidgets.HTML(compare(model, buttons.value).html)

    def chosen(_: object) -> None:
        screen.value = card("grey", buttons.value, "running both loops", "")
        screen.value = compare(model, buttons.value).html

    buttons.observe(reporting_to(screen, chosen), "value")
    return ipywidgets.VBox([buttons, screen])


def show_faults(model: Model) -> None:
    """A button for each fault."""
    if being_made():
        endings(model)  # tries every choice
    picker = fault_picker(model)
    first = next(iter(FAULTS))
    show_widget(picker, View(picker.children[1].value, f"{first}: {FAULTS[first].story}"))
