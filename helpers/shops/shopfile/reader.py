"""Turn a shop file into a Shelf, or say which row is wrong and why."""

import csv
import io
import re
from collections.abc import Mapping
from functools import cache
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from .cells import PACKS, read_gst, read_name, read_number, read_qty, read_with_tax
from .errors import problem, quoted
from .header import WITH_TAX, Header, choose, find_header, squashed
from .shelf import Item, Shelf

MAX_BYTES = 32_000_000
MAX_LINES = 200_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # strictest first: nearly any bytes pass as cp1252
_SAVE_AS_CSV = 'In your spreadsheet, choose Save As and the type "CSV UTF-8".'
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls
_SAYS_TOTAL = re.compile("total|कुल|योग")
_TOTAL = re.compile("(sub|grand|net|उप|महा)?(totals?|कुल|योग)+(stock|items|qty|value|amount|rs)*")
# Two cells, joined by "|", that could be one number: 2|450 or 125|000, and also 37|50.
_THOUSANDS_SPLIT = re.compile(r"(?<!\d)(?<!\d[.,])(\d\d?|\d{3}(?=.0))\|(\d{3})(?![\d,])")
_ANY_SPLIT = re.compile(r"(?<!\d)(?<!\d[.,])(\d{1,3})\|(\d{1,3})(?![\d,])")

Row = tuple[int, int, list[str]]  # its number in a spreadsheet, its first line's index, its cells


class Reading(NamedTuple):
    """A shelf, with all that is needed to find one of its items again in the bytes."""

    data: bytes
    encoding: str
    lines: list[str]
    header: Header
    first_lines: list[int]  # for each of shelf.items, the index in `lines` where its row starts
    shelf: Shelf


def read_shelf(path: str | Path, columns: Mapping[str, str] | None = None) -> Shelf:
    """Read a CSV file. `columns`, such as {"price": "MRP"}, chooses between its headings."""
    path = Path(path).expanduser()
    return parse(path, read_bytes(path), columns or {}).shelf


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            cause = "this is a folder" if path.is_dir() else "there is no such file"
            raise problem(path, f"{cause}. Give the path of a saved CSV file.")
        if path.stat().st_size > MAX_BYTES:
            raise problem(path, f"the file is over the limit of {MAX_BYTES:,} bytes. Split it.")
        return path.read_bytes()
    except OSError as error:
        fix = "Check the path and its permissions, and close any program that has it open."
        raise problem(path, f"the file cannot be read ({error.strerror}). {fix}") from error


def parse(path: Path, data: bytes, columns: Mapping[str, str]) -> Reading:
    lines, encoding = _decode(path, data)
    header = find_header(path, lines, columns)
    rows, totals = _rows(path, lines, header)
    if not rows:
        raise problem(path, "there are no items below the header. Add one on each line.")
    if "item" not in columns and all(row[2][header.item].strip().isdigit() for row in rows):
        cause = f"{quoted(header.headings[header.item])} holds numbers, not names."
        raise problem(path, f"{cause} Use {choose('item', 'ITS HEADING')}.", header.row)
    if header.separator == ",":
        _check_commas(path, rows, header)
    shelf = _shelve(path, rows, totals, header)
    return Reading(data, encoding, lines, header, [row[1] for row in rows], shelf)


def _decode(path: Path, data: bytes) -> tuple[list[str], str]:
    """The file's lines with their endings, and the name of its encoding."""
    from charset_normalizer import from_bytes

    if data.startswith(_WORKBOOKS):
        raise problem(path, f"this is a workbook or a zip file, not a CSV file. {_SAVE_AS_CSV}")
    # A table of prices is not prose, so how much it looks like prose must not count.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise problem(path, f"this is not UTF-8, UTF-16 or Windows-1252 text. {_SAVE_AS_CSV}")
    # Unlike str.splitlines, StringIO breaks lines only where CSV does.
    lines = list(islice(io.StringIO(str(match), newline=""), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise problem(path, f"the file is over the limit of {MAX_LINES:,} lines. Split it.")
    return lines, match.encoding


def _rows(path: Path, lines: list[str], header: Header) -> tuple[list[Row], list[Row]]:
    """The rows of items and the rows of totals, each as wide as the header."""
    reader = csv.reader(lines[header.end :], delimiter=header.separator, skipinitialspace=True)
    width, after = len(header.headings), max(header.item, header.price, header.qty) + 1
    rows: list[Row] = []
    totals: list[Row] = []
    number, line = header.row + 1, header.end
    try:
        for cells in reader:
            end = header.end + reader.line_num
            if end > line + 1:
                _check_quotes("".join(lines[line:end]), header.separator)
            # Spare separators at the end are harmless, but "tea,37,50,16," is not 50 teas at 37.
            if len(cells) > width and ("".join(cells[width:]).strip() or cells[after].isdigit()):
                cause = f"the row has {len(cells)} cells, but the header has {width}."
                fix = f"Put quote marks around a name or a number with {header.separator!r} in it."
                raise problem(path, f"{cause} {fix}", number)
            cells += [""] * (width - len(cells))
            if label := cells[header.item].strip() or next(filter(str.strip, cells), ""):
                total = _SAYS_TOTAL.search(label.lower()) and _TOTAL.fullmatch(squashed(label))
                (totals if total else rows).append((number, line, cells))
            number, line = number + 1, end
    except csv.Error:
        cause = 'a quote mark (") opens a cell and is not closed, or a cell is far too long.'
        raise problem(path, f"{cause} If it is a ditto mark, write the words.", number) from None
    return rows, totals


def _check_quotes(row: str, separator: str) -> None:
    """Raise csv.Error if a row of several lines is really several rows inside stray quote marks."""
    unpadded = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', row)
    cells = next(csv.reader([unpadded], delimiter=separator, skipinitialspace=True, strict=True))
    for cell in cells:
        numbers = re.findall(rf"(?:^|[{separator}\r\n])[ ₹Rs.]*\d", cell)
        if re.search("[\r\n]", cell) and len(numbers) > 1 and cell.count(separator) > 1:
            raise csv.Error


def _check_commas(path: Path, rows: list[Row], header: Header) -> None:
    """Refuse "ghee,2,450,6" where a comma inside 2,450 may have pushed the 6 into a later column.

    A row passes if that column is shown to be for numbers, by its heading or by another row.
    """
    last = max(header.price, header.qty)
    for_words = header.headed("(note|remark|comment)s?")
    for_numbers = header.headed(".*(level|min|reorder|value|amount|total|cost|price|code|hsn).*")
    for at in sorted({*range(last + 1, len(header.headings))} - {*for_numbers, *header.gst}):
        found = {}
        for number, _, cells in rows:
            if re.fullmatch(rf"(?i)\W*(rs\W*)?\d[\d.]*\W*({PACKS})?\W*", cells[at]):
                split = _ANY_SPLIT if at in for_words and cells[at].isdigit() else _THOUSANDS_SPLIT
                found[number] = split.search("|".join(cells[: last + 2]))
        for number, match in found.items() if at in for_words or all(found.values()) else ():
            if match:
                cause = f"{match[1]},{match[2]} could be one number, or two cells."
                fix = f"If one, put quote marks around it. If two, write {match[1]}.0,{match[2]}."
                raise problem(path, f"{cause} {fix}", number)


def _shelve(path: Path, rows: list[Row], totals: list[Row], header: Header) -> Shelf:
    # In a stock summary, as Tally writes it, Quantity x Rate = Value.
    value_at = header.headed("(closing(balance|stock)?)?value")
    summary = bool(value_at) and squashed(header.headings[header.price]).endswith("rate")
    marks = _decimal_marks(rows, header)
    number_in, qty_in, gst_in = cache(read_number), cache(read_qty), cache(read_gst)
    has_rates = any(cells[at].strip() for at in header.gst for _, _, cells in rows)
    with_tax_at = header.headed(f"(?!purchase|cost).*({WITH_TAX}|taxtype).*")
    yes_or_no = [at for at in with_tax_at if not re.match(r"[ ₹Rs.]*\d[\d.,]", rows[0][2][at])]
    cess_at = header.headed("cess.*")
    shelf = Shelf()
    try:
        for number, _, cells in rows:  # noqa: B007 (`number` is for the error below)
            name = read_name(cells[header.item])
            price = number_in(cells[header.price], "price", marks)
            item = Item(name, price, qty_in(cells[header.qty], marks, summary))
            if _SAYS_TOTAL.search(name.lower()) and _is_a_sum(item, shelf.items):
                cause = f"{quoted(name)} may be an item, or the total of the rows above it."
                raise ValueError(f'{cause} Name a total just "Total", or move an item to the top.')
            if (taken := shelf.add(item)) is not None:
                first = f"{quoted(shelf.items[taken].name)} in row {rows[taken][0]}"
                fix = "Keep one row, or give them different names."
                raise ValueError(f"{quoted(name)} is a duplicate of {first}. {fix}")
            if header.with_tax or (yes_or_no and read_with_tax(cells[yes_or_no[0]])):
                shelf.gst[name] = read_gst("0")  # it is in the price, so none is added
            elif cess_at and any(re.search("[1-9]", cells[at]) for at in cess_at):
                raise ValueError("a bill cannot add cess. Add it to the GST rate, and clear it.")
            elif has_rates:
                shelf.gst[name] = gst_in(*(cells[at] for at in header.gst))
        # Tally lists a stock group like an item. Only the grand total gives it away.
        if summary and totals and totals[-1][0] > number and totals[-1][2][value_at[0]].strip():
            number, cells = totals[-1][0], [row[2][value_at[0]] for row in (*rows, totals[-1])]
            *values, total = (number_in(cell or "0", "value", marks) for cell in cells)
            if sum(values) > total + 1:
                cause = f"the values add up to {sum(values)}, so some rows may be stock groups."
                raise ValueError(f"{cause} Export the summary item-wise, or correct the total.")
    except ValueError as error:
        raise problem(path, str(error), number) from None
    return shelf


def _decimal_marks(rows: list[Row], header: Header) -> str:
    """The marks that numbers such as 37.50 and 0,125 show."""
    numbers = "|".join({row[2][at] for at in (header.price, header.qty) for row in rows})
    marks = {*re.findall(r"([.,])(?:(?<=\d.)\d\d?(?![\d.,])|(?<=\b0.)\d)", numbers)}
    if not marks and header.separator == "," and not re.search(r"\d\.\d", numbers):
        return "."  # where commas separate the cells, "1,250" is 1250
    return "".join(marks)


def _is_a_sum(row: Item, above: list[Item]) -> bool:
    """Whether a row with no pack size holds the sum of two or more quantities just above it."""
    sums = islice(accumulate(item.qty for item in reversed(above)), 1, None)
    nearest = next((total for total in sums if total >= row.qty), None)
    return nearest == row.qty > 0 and not re.search(r"\d", row.name)
