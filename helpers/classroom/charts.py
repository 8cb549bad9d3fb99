"""A bar chart, with alt text and a table of the same numbers."""

import base64
import html
import io
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from IPython.display import display

from helpers.classroom.page import TINTS, View, table

BACKGROUND = "#fbfaf7"  # opaque, so that the chart reads in the dark theme too
COLOURS = ("blue", "amber", "purple", "green", "red", "grey")
HATCHES = ("", "//", "..", "xx", "\\\\", "++")  # colour is never the only signal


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
    return Chart(_draw(title, bars, axis, unit, top, colours), alt, rows)


def _draw(
    title: str,
    bars: dict[str, dict[str, Bar]],
    axis: str,
    unit: str,
    top: float | None,
    colours: tuple[str, ...],
) -> bytes:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # "building the cache"
    import matplotlib  # slow to import, so only when a chart is drawn, and never pyplot
    from matplotlib.figure import Figure

    series = list(dict.fromkeys(name for row in bars.values() for name in row))
    style: Any = {"font.size": 11, "text.parse_math": False, "hatch.color": "white"}
    with matplotlib.rc_context(style):
        height = 1.4 + 0.28 * len(bars) * (len(series) + 0.7)
        figure = Figure((7.6, height), dpi=130, facecolor=BACKGROUND, layout="constrained")
        axes = figure.add_subplot(facecolor=BACKGROUND)
        keys: dict[str, Any] = {}
        labels: dict[float, str] = {}
        longest = 0.0
        for place, n, bar in _placed(bars, series):
            colour = [int(part) / 255 for part in TINTS[colours[n % len(colours)]].split(",")]
            keys[series[n]] = axes.barh(
                place, bar.value, 0.88 / (len(series) + 0.7), color=colour, hatch=HATCHES[n % 6]
            )
            if bar.interval:
                axes.plot(bar.interval, (place, place), "|-", color="#222222", markersize=8)
            labels[place] = bar.written(unit)
            longest = max(longest, bar.value, *(bar.interval or ()))
        scale = max(top or 0, longest) or 1
        axes.set(xlabel=axis, xlim=(0, scale * 1.02), ylim=(len(bars) - 0.5, -0.5))
        axes.set_yticks(range(len(bars)), list(bars))
        axes.spines[["top", "right"]].set_visible(False)
        # In a column of their own: beside an interval's tip, a value reads as the interval's end.
        column = axes.secondary_yaxis("right")
        column.set_ticks(list(labels), list(labels.values()))
        column.tick_params(length=0)
        column.spines["right"].set_visible(False)
        figure.suptitle(title, fontweight="bold")
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=3, frameon=False)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", metadata={"Software": None})
    return picture.getvalue()


def _placed(bars: dict[str, dict[str, Bar]], series: list[str]) -> Iterator[tuple[float, int, Bar]]:
    """Each bar, with its height on the page and the number of its series."""
    for middle, row in enumerate(bars.values()):
        for name, bar in row.items():
            n = series.index(name)
            yield middle + (n - (len(series) - 1) / 2) / (len(series) + 0.7), n, bar
