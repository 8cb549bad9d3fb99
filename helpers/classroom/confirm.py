"""The type-yes box. The cell ends at once with the write held, so Run All never waits on it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets

from helpers.classroom.page import View, card, words
from helpers.classroom.widgets import reporting_to, show_widget
from helpers.tools import Proposal


def yes_box(summary: str, answer: Callable[[str], str]) -> ipywidgets.VBox:
    """A box that passes what was typed to `answer`, once, and shows what that returns."""
    question = ipywidgets.HTML(_asking(summary))
    typed = ipywidgets.Text(description="Your reply", continuous_update=False)
    send = ipywidgets.Button(description="Send", button_style="primary")
    screen = ipywidgets.HTML()

    def sent(*_: object) -> None:
        if not send.disabled:  # the second click of a double click arrives here too
            send.disabled = typed.disabled = True
            said = f'You typed "{typed.value}".' if typed.value.strip() else "You typed nothing."
            why = "" if typed.value.strip() == "yes" else f'{said} Only "yes" allows a change.\n'
            screen.value = card("grey", "Result", "", words(why + answer(typed.value)))

    send.on_click(reporting_to(screen, sent))
    _on_enter(typed, reporting_to(screen, sent))
    return ipywidgets.VBox([question, ipywidgets.HBox([typed, send]), screen])


def _on_enter(box: ipywidgets.Text, callback: Callable[..., None]) -> None:
    """Call back on Enter, once the whole text has arrived. Just leaving the box sends nothing."""

    def heard(_box: object, message: dict[str, Any], _buffers: object) -> None:
        if message.get("event") == "submit" and box.value:
            callback()
        elif message.get("event") == "submit":  # the browser reports the key, and then the text
            box.observe(callback, "value")

    box.on_msg(heard)
    # Text that came without Enter may yet be edited, so from then on follow every key.
    box.observe(lambda _: box.set_trait("continuous_update", True), "value")


def ask_for_yes(summary: str, answer: Callable[[str], str]) -> None:
    """Show a box. `answer` must hold the write that `summary` describes, not look it up later."""
    show_widget(yes_box(summary, answer), View(_asking(summary), f"Needs a yes: {summary}"))


def confirm(proposals: list[Proposal]) -> None:
    """Show a box for each write that is waiting, as in `confirm(turn.proposals)`."""
    waiting = [proposal for proposal in proposals if proposal.call.outcome == "held"]
    for proposal in waiting:
        ask_for_yes(proposal.summary, partial(_answer, proposal))
    if not waiting:
        print("No write is waiting.")


def _answer(proposal: Proposal, typed: str) -> str:
    if proposal.call.outcome != "held":
        return f"This was already answered, so your reply was not used. {proposal.call.fact}"
    return proposal.answer(typed).fact


def _asking(summary: str) -> str:
    return card("amber", "Needs a yes", "type yes to allow it", words(summary))
