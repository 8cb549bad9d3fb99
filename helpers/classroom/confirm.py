"""The type-yes box. The cell ends at once with the write held, so Run All never waits on it."""

from collections.abc import Callable

import ipywidgets

from helpers.classroom.page import View, card, words
from helpers.classroom.widgets import reporting_to, show_widget
from helpers.tools import Proposal


def yes_box(summary: str, answer: Callable[[str], str]) -> ipywidgets.VBox:
    """A box that passes what was typed to `answer`, once, and shows what that returns."""
    question = ipywidgets.HTML(_asking(summary))
    typed = ipywidgets.Text(placeholder="yes", description="Your reply")
    send = ipywidgets.Button(description="Send", button_style="primary")
    screen = ipywidgets.HTML()

    def sent(_: object) -> None:
        if not send.disabled:  # the second click of a double click arrives here too
            send.disabled = typed.disabled = True
            screen.value = card("grey", "Result", "", words(answer(typed.value)))

    send.on_click(reporting_to(screen, sent))
    return ipywidgets.VBox([question, ipywidgets.HBox([typed, send]), screen])


def ask_for_yes(summary: str, answer: Callable[[str], str]) -> None:
    show_widget(yes_box(summary, answer), View(_asking(summary), f"Needs a yes: {summary}"))


def confirm(proposals: list[Proposal]) -> None:
    """Show a box for each write that is waiting, as in `confirm(turn.proposals)`."""
    waiting = [proposal for proposal in proposals if proposal.call.outcome == "held"]
    for proposal in waiting:
        ask_for_yes(proposal.summary, _answering(proposal))
    if not waiting:
        print("No write is waiting.")


def _answering(proposal: Proposal) -> Callable[[str], str]:
    return lambda typed: proposal.answer(typed).fact


def _asking(summary: str) -> str:
    return card("amber", "Needs a yes", "type yes to allow it", words(summary))
