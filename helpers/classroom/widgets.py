"""Showing a widget so that a notebook still reads well before it is run."""

import functools
from collections.abc import Callable
from typing import Any

import ipywidgets
from IPython.display import display

from helpers.classroom.page import View, card, words


def show_widget(widget: ipywidgets.Widget, still: View) -> None:
    """Display a widget. A saved notebook, GitHub and an HTML export show `still` in its place."""
    hint = "Run this cell to get the controls."
    page = f"<p><i>{hint}</i></p>{still.html}"
    bundle = {**widget._repr_mimebundle_(), "text/html": page, "text/plain": still.text}
    display(bundle, raw=True)


def reporting_to(screen: ipywidgets.HTML, callback: Callable[..., object]) -> Callable[..., None]:
    """An error in a widget's callback shows nowhere, so write it to `screen`."""

    @functools.wraps(callback)
    def guarded(*arguments: Any) -> None:
        try:
            callback(*arguments)
        except Exception as error:
            screen.value = card("red", "That did not work", type(error).__name__, words(error))

    return guarded
