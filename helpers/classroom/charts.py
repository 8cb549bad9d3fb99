"""A bar chart, with alt text and a table of the same numbers."""

import base64
import html
import io
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from IPython.display import display

from helpers.classroom.page import TINTS, View, table

BACKGROUND = "#fbfaf7"  # opaque, so that the chart reads in the dark theme too
COLOURS = ("blue", "amber", "purple", "green", "red", "grey")
HATCHES = ("", "//", "..", "xx", "\\\\", "++")  # colour is never the only signal
STYLE: Any = {
    "font.size": 11,
    "text.parse_math": False,
    "hatch.color": "white",
    "axes.facecolor": BACKGROUND,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


class Bar(NamedTuple):
    """A value, and if it has one, its interval as (low, high)."""

    value: float
    interval: tuple[float, float] | None = None

    def written(self, unit: str) -> str:
        low_to_high = " ({:g} to {:g})".format(*self.interval) if self.interval else ""
        return f"{self.value:g}{unit}{low_to_high}"


@dataclass(frozen=True, repr=False)
class Chart:
    """In a notebook it shows as the picture, then the table."""

    png: bytes
    alt: str
    table: View

    def _ipython_display_(self) -> None:
        # As HTML, because JupyterLab and nbconvert both drop the alt text of a plain PNG output.
        source = "data:image/png;base64," + base64.b64encode(self.png).decode()
        display(View(f'<img src="{source}" width="760" alt="{html.escape(self.alt)}">', self.alt))
        display(self.table)

    def __repr__(self) -> str:
        return self.alt


def bar_chart(
    title: str,
    groups: Mapping[str, Mapping[str, float | Bar]],
    *,
    axis: str = "",
    unit: str = "",
    top: float | None = None,
    colours: tuple[str, ...] = COLOURS,
) -> Chart:
    """Level bars, as in `bar_chart("Answers", {"guards on": {"right": 18, "wrong": Bar(1)}})`.

    Values start at 0 and are shown as given, so round them first. `top` is the end of the scale.
    """
    bars = {
        group: {name: bar if isinstance(bar, Bar) else Bar(bar) for name, bar in row.items()}
        for group, row in groups.items()
    }
    if not any(bars.values()):
        raise ValueError("There is nothing to chart.")
    cells = {g: {name: bar.written(unit) for name, bar in row.items()} for g, row in bars.items()}
    said = (f"{g}: " + ", ".join(map(" ".join, row.items())) for g, row in cells.items())
    alt = f"Bar chart. {title}. {'; '.join(said)}."
    rows = table({"": group, **row} for group, row in cells.items())

    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # "building the cache"
    import matplotlib.figure  # slow to import, so only when a chart is drawn, and never pyplot

    picture = io.BytesIO()
    with matplotlib.rc_context(STYLE):
        figure = matplotlib.figure.Figure(dpi=130, facecolor=BACKGROUND, layout="constrained")
        axes = figure.add_subplot(xlabel=axis)
        _draw(axes, bars, unit, colours)
        axes.set_xlim(0, 1.02 * (max(top or 0, axes.dataLim.xmax) or 1))
        figure.suptitle(title, fontweight="bold")
        figure.savefig(picture, format="png", metadata={"Software": None})
    return Chart(picture.getvalue(), alt, rows)


def _draw(axes: Any, bars: dict[str, dict[str, Bar]], unit: str, colours: tuple[str, ...]) -> None:
    series = list(dict.fromkeys(name for row in bars.values() for name in row))
    pitch = 1 / (len(series) + 0.7)  # from one bar to the next, where groups are 1 apart
    keys, labels = {}, {}
    for middle, row in enumerate(bars.values()):
        for name, bar in row.items():
            n = series.index(name)
            place = middle + pitch * (n - (len(series) - 1) / 2)
            colour = [int(part) / 255 for part in TINTS[colours[n % len(colours)]].split(",")]
            keys[name] = axes.barh(place, bar.value, 0.88 * pitch, fc=colour, hatch=HATCHES[n % 6])
            if bar.interval:
                axes.plot(bar.interval, (place, place), "|-", color="#222222", markersize=8)
            labels[place] = bar.written(unit)
    axes.set_ylim(len(bars) - 0.5, -0.5)
    axes.set_yticks(range(len(bars)), list(bars))
    # In a column of their own: beside an interval's tip, a value reads as the interval's end.
    column = axes.secondary_yaxis("right")
    column.set_ticks(list(labels), list(labels.values()))
    column.tick_params(length=0)
    column.spines["right"].set_visible(False)
    axes.figure.set_size_inches(7.6, 1.4 + 0.28 * len(bars) / pitch)
    axes.figure.legend(keys.values(), keys, loc="outside lower center", ncols=3, frameon=False)
