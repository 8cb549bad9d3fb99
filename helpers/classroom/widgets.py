"""Showing a widget so that a notebook still reads well before it is run."""

import functools
from collections.abc import Callable
from typing import Any

import ipywidgets
from IPython.display import display

from helpers.classroom.page import View, card, words

HINT = "Run this cell to get the controls."
# A widget lives in its kernel, and a saved notebook keeps only a pointer to it. On reopening,
# JupyterLab finds nothing there and writes "model not found", which a learner takes to mean the
# language model. It ignores the output's fallback, so a style, saved just above, says HINT instead.
DEAD_WIDGET = "div:has(> * > style.kirana-hint) + * > .jp-OutputArea-output.jupyter-widgets"
SAY_HINT = f"""<style class="kirana-hint">
{DEAD_WIDGET}:not(:has(*)) {{ visibility: hidden; font-size: 0 }}
{DEAD_WIDGET}:not(:has(*))::before {{ visibility: visible; font-size: 14px; content: "{HINT}" }}
</style>"""


def show_widget(widget: ipywidgets.Widget, still: View) -> None:
    """Display a widget. An untrusted notebook, GitHub and an export show `still` in its place."""
    page = f"<p><i>{HINT}</i></p>{still.html}"
    display({"text/html": SAY_HINT}, raw=True)
    display({**widget._repr_mimebundle_(), "text/html": page, "text/plain": still.text}, raw=True)


def reporting_to(screen: ipywidgets.HTML, callback: Callable[..., object]) -> Callable[..., None]:
    """An error in a widget's callback shows nowhere, so write it to `screen`."""

    @functools.wraps(callback)
    def guarded(*arguments: Any) -> None:
        try:
            callback(*arguments)
        except Exception as error:
            screen.value = card("red", "That did not work", type(error).__name__, words(error))

    return guarded
