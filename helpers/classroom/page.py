"""Small pieces of HTML that read well in light and dark themes, trusted or not.

Styles are inline, because an untrusted notebook loses <style>. Text keeps the theme's colour, and
backgrounds are see-through tints. Every colour comes with a word, so it is never the only signal.
"""

import html
import inspect
import json
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from IPython.display import Markdown

TINTS = {
    "grey": "128, 128, 128",
    "blue": "47, 120, 220",
    "purple": "150, 90, 220",
    "green": "30, 150, 90",
    "amber": "215, 140, 10",
    "red": "220, 60, 60",
}
LONGEST_TEXT = 3000
WRAP = "white-space: pre-wrap; word-break: break-word"  # even JSON with no spaces fits its box


@dataclass(frozen=True, repr=False)
class View:
    """Something to show: as HTML in a notebook, and as plain text anywhere else."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def escape(value: object) -> str:
    """Text stays text: not HTML, and not mathematics between two dollar signs."""
    text = str(value)
    if len(text) > LONGEST_TEXT:
        text = f"{text[:LONGEST_TEXT]}… ({len(text) - LONGEST_TEXT} more characters)"
    return html.escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def words(value: object) -> str:
    return f'<div style="{WRAP}">{escape(value)}</div>'


def code(value: object) -> str:
    return f'<div style="font-family: monospace; {WRAP}">{escape(value)}</div>'


def raw_json(value: Any, label: str = "raw JSON") -> str:
    """JSON, folded away until it is clicked."""
    text = json.dumps(value, indent=2, ensure_ascii=False, default=str)
    return f"<details><summary>{escape(label)}</summary>{code(text)}</details>"


def card(tint: str, title: str, note: str, body: str, indent: bool = False) -> str:
    """One box. `title` and `note` are plain text; `body` is HTML."""
    style = (
        f"border-left: 5px solid rgb({TINTS[tint]}); background-color: rgba({TINTS[tint]}, 0.12); "
        f"padding: 6px 12px; margin: 6px 0 6px {32 if indent else 0}px; border-radius: 4px; "
        "max-width: 820px; line-height: 1.5"
    )
    note = f" · {escape(note)}" if note else ""
    return f'<div style="{style}"><div><b>{escape(title)}</b>{note}</div>{body}</div>'


def side_by_side(views: Mapping[str, View]) -> View:
    """Views in columns, each under its heading. In a narrow window they go one below another."""
    style = (
        f"display: inline-block; vertical-align: top; width: {100 // len(views) - 2}%; "
        "min-width: 260px; margin: 0 1% 8px 0"
    )
    columns = (
        f'<div style="{style}"><b>{escape(title)}</b>{view.html}</div>'
        for title, view in views.items()
    )
    text = "\n\n".join(f"== {title}\n{view.text}" for title, view in views.items())
    return View(f"<div>{''.join(columns)}</div>", text)


def table(rows: Iterable[Mapping[str, object]]) -> View:
    """Dictionaries as a table. Unlike a DataFrame, it never shortens a sentence."""
    rows = list(rows)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines = [columns, *([str(row.get(name, "")) for name in columns] for row in rows)]

    def cell(tag: str, text: str) -> str:
        longest = min(12, max(map(len, text.split()), default=0))  # a short word is never split
        style = f"text-align: left; vertical-align: top; min-width: {longest * 9}px; {WRAP}"
        return f'<{tag} style="font-size: 14px; {style}">{escape(text)}</{tag}>'

    def line(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(cell(tag, text) for text in cells)}</tr>"

    body = "".join(line("td", cells) for cells in lines[1:])
    page = f"<table><thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>"
    return View(page, "\n".join(" | ".join(cells) for cells in lines))


def source_of(thing: Any) -> Markdown:
    """The real source of a function or class in `helpers`."""
    return Markdown(f"````python\n{textwrap.dedent(inspect.getsource(thing))}````")
