"""Turn a shop file into a Shelf, or say which row is wrong and why."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from .amounts import Amounts
from .errors import problem, quoted
from .items import Item
from .shelf import Shelf
from .source import decode, read_bytes
from .table import Layout, find_layout, lines_of, read_rows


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
    text, encoding = decode(path, data)
    lines = lines_of(text)
    layout = find_layout(path, lines)
    rows = read_rows(path, lines, layout)
    if not rows:
        raise problem(path, "there are no items below the header. Add one on each line.")
    name_at, price_at, qty_at = layout.columns
    for row in rows:
        row.cells.extend([""] * (layout.width - len(row.cells)))
    amounts = Amounts(
        (row.cells[at] for row in rows for at in (price_at, qty_at)), layout.separator
    )
    price, qty = cache(amounts.price), cache(amounts.qty)
    shelf = Shelf()
    for number, _, cells in rows:
        try:
            if "".join(cells[layout.width :]).strip():
                raise ValueError("the row has more cells than the header.")
            item = Item(
                " ".join(cells[name_at].split()), price(cells[price_at]), qty(cells[qty_at])
            )
        except ValueError as error:
            raise problem(path, str(error), number) from None
        if (first := shelf.add(item)) is not item:
            earlier = rows[shelf.items.index(first)].number
            cause = f"{quoted(item.name)} is a duplicate of {quoted(first.name)} in row {earlier}."
            raise problem(path, f"{cause} Keep one row, or give them different names.", number)
    return Reading(data, encoding, lines, layout, [row.line for row in rows], shelf)
