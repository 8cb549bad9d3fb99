"""Lesson 05's widget: one fault at a time, through a bare loop and through `run_turn`."""

import json

import ipywidgets

from helpers.classroom.fault_menu import FAULTS, FOUR_RICE, boxes_of
from helpers.classroom.page import View, card, side_by_side, table, words
from helpers.classroom.transcript import Entry, joined
from helpers.classroom.widgets import reporting_to, show_widget
from helpers.loop import Turn, run_turn
from helpers.loop.history import opening
from helpers.models import Model, faults
from helpers.shops import kirana
from helpers.tools import Limits, Toolset

LOOPS = {"Unguarded": False, "Guarded": True}


def bare_turn(model: Model, tools: Toolset, question: str, limits: Limits) -> list[Entry]:
    """A loop with a cap on its steps and nothing else. A crash is caught only to be drawn."""
    functions = {tool.name: tool.function for tool in tools}
    turn = Turn(question, messages=opening(question, tools.prompt("model"), (), limits))
    ending = "the loop used all its steps"
    try:
        for _ in range(limits.steps):
            reply = model(turn.messages, [tool.schema for tool in tools])
            if not (calls := turn.add_reply(reply)):
                turn.words = reply.text
                return boxes_of(turn.stop("answered"), model)
            for call in calls:
                sent = call.arguments
                arguments = json.loads(sent) if isinstance(sent, str) else sent
                turn.add_results([call.end("ran", functions[call.name](**arguments))])
    except TimeoutError:
        ending = "the loop waits as long as the tool does"
    except Exception as error:
        ending = f"the loop crashed with {type(error).__name__}"
    return [*boxes_of(turn, model), Entry("red", "Customer", "reads nothing", f"({ending})")]


def trial(name: str, guarded: bool, model: Model | None = None) -> list[Entry]:
    """Ask about four packs of rice, with the named fault injected into a model, or a script."""
    fault, question = FAULTS[name], FOUR_RICE.question
    tools = fault.tools(kirana.tools())
    faulty = fault.wrap(model or FOUR_RICE.script(tools), FOUR_RICE)
    if isinstance(faulty, faults.Busy):
        faulty.retry = guarded
    if not guarded:
        return bare_turn(faulty, tools, question, fault.limits)
    return boxes_of(run_turn(faulty, tools, question, speaker="model", limits=fault.limits), faulty)


def compare(name: str, model: Model | None = None) -> View:
    """One fault, unguarded and guarded, side by side."""
    both = side_by_side({loop: joined(trial(name, on, model)) for loop, on in LOOPS.items()})
    heading = card("grey", name, "injected fault", words(FAULTS[name].story))
    return View(heading + both.html, f"{name}: {FAULTS[name].story}\n\n{both.text}")


def endings(model: Model | None = None) -> View:
    """What the customer reads after each fault, from each loop."""
    first = "Fault" if model else "Fault (every reply is scripted)"
    return table(
        {first: name} | {loop: trial(name, on, model)[-1].said for loop, on in LOOPS.items()}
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
