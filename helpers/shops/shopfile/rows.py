"""Cut the lines below the header into rows, making sure that no cell has slipped its column."""

import csv
import re
from pathlib import Path

from .errors import problem
from .header import Layout

# A row's number in a spreadsheet, the index of its first line, and its item, price and qty cells.
Row = tuple[int, int, str, str, str]

_TOTALS = {
    word + colon for word in ("total", "totals", "grand total", "subtotal") for colon in ("", ":")
}
_OPEN_QUOTE = 'a quote mark (") opens a cell and is not closed. Close it or remove it.'


def read_rows(path: Path, lines: list[str], layout: Layout) -> list[Row]:
    """The rows of items. Empty rows and a spreadsheet's totals are left out."""
    name_at, price_at, qty_at = layout.columns
    start, width = layout.header_end, layout.width
    reader = csv.reader(lines[start:], delimiter=layout.separator, skipinitialspace=True)
    rows: list[Row] = []
    number, line = layout.header_row + 1, start
    try:
        for cells in reader:
            end = start + reader.line_num
            if end > line + 1:  # a cell with a line break in it, or an open quote eating rows?
                _check_quotes("".join(lines[line:end]), layout.separator)
            if len(cells) > width and not _is_harmless(cells, layout):
                raise problem(
                    path,
                    f"the row has {len(cells)} cells, but the header has {width}. "
                    f"Put quote marks around a name or a number with {layout.separator!r} in it.",
                    number,
                )
            name = cells[name_at].strip() if name_at < len(cells) else ""
            if (name or any(map(str.strip, cells))) and name.lower() not in _TOTALS:
                price = cells[price_at] if price_at < len(cells) else ""
                qty = cells[qty_at] if qty_at < len(cells) else ""
                rows.append((number, line, name, price, qty))
            number, line = number + 1, end
    except csv.Error as error:
        too_long = "field limit" in str(error)
        cause = f"a cell is far too long, or {_OPEN_QUOTE}" if too_long else _OPEN_QUOTE
        raise problem(path, cause, number) from None
    return rows


def _is_harmless(cells: list[str], layout: Layout) -> bool:
    """Whether a row is too long only by separators at the end of its line."""
    # Under item,price,qty,note the row "tea,37,50,16," must not pass for 50 teas at 37.
    next_cell = cells[max(layout.columns) + 1].strip()
    return not next_cell.isdigit() and not "".join(cells[layout.width :]).strip()


def _check_quotes(row: str, separator: str) -> None:
    """Raise csv.Error unless each quoted cell closes properly. Spaces may follow its close."""
    unpadded = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', row)
    next(csv.reader([unpadded], delimiter=separator, skipinitialspace=True, strict=True))
