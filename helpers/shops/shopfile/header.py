"""Find a shop file's header, and with it the separator and the order of the columns."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .errors import problem, quoted

COLUMNS = ("item", "price", "qty")
_HEADER_WITHIN = 50
_MAX_COLUMNS = 16_384  # as in Excel
_SEPARATORS = ",;\t|"
_OTHER_HEADINGS = {
    "item": ("items", "itemname", "product", "productname", "name"),
    "price": ("pricers", "priceinr", "pricerupees", "unitprice"),
    "qty": ("quantity", "stock"),
}


class Layout(NamedTuple):
    """Where the table is. `columns` holds the positions of item, price and qty."""

    separator: str
    header_row: int
    header_end: int  # the number of lines of text before the first row of items
    width: int
    columns: tuple[int, ...]


def find_layout(path: Path, lines: list[str]) -> Layout:
    """The header is the first row that names all three columns, under any separator."""
    nearest: tuple[int, list[str], list[str]] = (0, [], list(COLUMNS))
    for separator in _SEPARATORS:
        for number, end, cells in _top_rows(lines, separator):
            headings = [re.sub(r"[\W_]", "", cell.casefold()) for cell in cells]
            places = {column: _places(column, headings) for column in COLUMNS}
            missing = [column for column in COLUMNS if not places[column]]
            if len(missing) < len(nearest[2]):
                nearest = (number, cells, missing)
            if missing:
                continue
            for column in COLUMNS:
                if len(places[column]) > 1:
                    cause = f"more than one column could be the {column} column."
                    raise problem(path, f'{cause} Head just one of them "{column}".', number)
            columns = tuple(places[column][0] for column in COLUMNS)
            return Layout(separator, number, end, len(cells), columns)

    number, cells, missing = nearest
    if number:
        cause = f"the header {quoted(', '.join(cells))} has no {' or '.join(missing)} column."
        raise problem(path, f"{cause} It needs the headings item, price and qty.", number)
    fix = 'Put the line "item,price,qty" at the top, and one item on each line below it.'
    if not any(line.strip(_SEPARATORS + " \r\n") for line in lines):
        raise problem(path, f"the file is empty. {fix}")
    raise problem(path, f"there is no header in the first {_HEADER_WITHIN} rows. {fix}")


def _top_rows(lines: list[str], separator: str) -> Iterator[tuple[int, int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(islice(reader, _HEADER_WITHIN), 1):
            yield number, reader.line_num, cells[:_MAX_COLUMNS]
    except csv.Error:
        return  # under the wrong separator, a quote mark can swallow the rest of the file


def _places(column: str, headings: list[str]) -> list[int]:
    """Where a column could be. Its own name wins over any other heading for it."""
    wanted = (column,) if column in headings else _OTHER_HEADINGS[column]
    return [place for place, heading in enumerate(headings) if heading in wanted]
