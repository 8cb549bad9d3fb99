"""Turn a shop file into a Shelf, or say which row is wrong and why."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .amounts import Amounts
from .errors import problem, quoted
from .header import Layout, find_layout
from .items import Item
from .rows import read_rows
from .shelf import Shelf
from .source import decode, read_bytes

MAX_NAME = 200  # names go into the model's prompt
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202d\u202e]")


class Reading(NamedTuple):
    """A shelf, with all that is needed to find one of its items again in the bytes."""

    data: bytes
    encoding: str
    lines: list[str]
    layout: Layout
    first_lines: list[int]  # for each of shelf.items, the index in `lines` where its row starts
    shelf: Shelf


def read_shelf(path: str | Path) -> Shelf:
    """Read a CSV file with the columns item, price and qty. Raises ShopFileError."""
    path = Path(path).expanduser()
    return parse(path, read_bytes(path)).shelf


def parse(path: Path, data: bytes) -> Reading:
    lines, encoding = decode(path, data)
    layout = find_layout(path, lines)
    rows = read_rows(path, lines, layout)
    if not rows:
        raise problem(path, "there are no items below the header. Add one on each line.")
    amounts = Amounts((cell for row in rows for cell in row[3:]), layout.separator)
    read_price, read_qty = cache(amounts.price), cache(amounts.qty)
    shelf = Shelf()
    for number, _, name, price, qty in rows:
        try:
            item = Item(_read_name(name), read_price(price), read_qty(qty))
        except ValueError as error:
            raise problem(path, str(error), number) from None
        if (taken := shelf.add(item)) is not None:
            first, earlier = shelf.items[taken], rows[taken][0]
            cause = f"{quoted(item.name)} is a duplicate of {quoted(first.name)} in row {earlier}."
            raise problem(path, f"{cause} Keep one row, or give them different names.", number)
    return Reading(data, encoding, lines, layout, [row[1] for row in rows], shelf)


def _read_name(cell: str) -> str:
    name = " ".join(cell.split())
    if not name:
        raise ValueError("the item's name is empty. Give it a name, or delete the row.")
    if len(name) > MAX_NAME:
        raise ValueError(f"the name {quoted(name)} is over {MAX_NAME} characters. Shorten it.")
    if not name.isprintable() and _CONTROL.search(name):
        raise ValueError(f"the name {quoted(name)} has a control character. Type it again.")
    if name.startswith("??"):
        fix = 'Type it again, and save the file as "CSV UTF-8", which keeps every alphabet.'
        raise ValueError(f"the name {quoted(name)} has lost its letters. {fix}")
    return name
