"""Change one quantity in a shop file's bytes, and no other byte."""

import codecs
import re

from .items import Item
from .reader import Reading

_NUMBER = re.compile(r"\.?\d(?:[\d.,'’\s]*\d)?")
_ZERO_FRACTION = re.compile(r"[.,]00?$")


def with_qty(reading: Reading, item: Item, new_qty: int) -> bytes:
    """The file's bytes with `new_qty` in place of the quantity. 14.00 keeps its .00."""
    first_line = reading.first_lines[reading.shelf.items.index(item)]
    rest = "".join(reading.lines[first_line:])
    start, end = _cell_span(rest, reading.layout.separator, reading.layout.columns[2])
    number = _NUMBER.search(rest, start, end)
    assert number, "the reader found a number in this cell"
    old = _ZERO_FRACTION.sub("", number[0])

    codec = reading.encoding
    if codec == "utf_16":  # name the byte order, or each piece would get its own byte-order mark
        codec = "utf_16_be" if reading.data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    # Measure from the end of the file, so that a byte-order mark at its start does not matter.
    before = len(reading.data) - len(rest[number.start() :].encode(codec))
    after = before + len(old.encode(codec))
    return reading.data[:before] + str(new_qty).encode(codec) + reading.data[after:]


def _cell_span(text: str, separator: str, column: int) -> tuple[int, int]:
    """Where a cell of the first row lies in `text`. The csv module gives values but no places."""
    cell = rf' *(?:"[^"]*(?:""[^"]*)*"?)?[^{separator}\r\n]*'
    found = re.match(rf"(?:(?>{cell})[{separator}]){{{column}}}({cell})", text)
    assert found, "the reader found this cell"
    return found.span(1)
