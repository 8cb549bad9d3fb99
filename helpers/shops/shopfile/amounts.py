"""Prices and quantities as people write them. A ValueError gives the cause and the fix."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from .errors import quoted

MAX_NUMBER = 999_999_999
# A short cut for the usual forms, which can be read only one way: 380, ₹37,50, Rs. 1,25,000.50
_USUAL = re.compile(r"(?:₹|Rs\.?)? ?(\d{1,8}|[1-9]\d?\d?(?:,\d\d)?,\d{3}(?=\.))(?:[.,](\d\d?))?")
_RUPEES = re.compile(r"^(?:₹|₨|rs\.?|re\.|inr|रु\.?)|(?:₹|rs\.?|inr|rupees?|/-)$", re.IGNORECASE)
# What a number looks like under each decimal mark. 1,25,000 is the Indian grouping.
_FORMS = {
    ".": re.compile(r"(?:\d+|(?!0)\d{1,3}(?:[,'’ ]\d{2,3})*[,'’ ]\d{3})(?:\.\d+)?|\.\d+"),
    ",": re.compile(r"(?:\d+|(?!0)\d{1,3}(?:[.'’ ]\d{3})+)(?:,\d+)?"),
}
_TO_PLAIN = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}


class Amounts:
    """Reads one file's numbers. The clear ones, like 37.50, settle the unclear, like 1.250."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        self._cells = cells
        self._separator = separator

    def price(self, cell: str) -> Decimal:
        return self._number(cell, "price", "Write it in rupees, like 380 or 37.50.")

    def qty(self, cell: str) -> int:
        fix = "Write a whole number, or 0 if it is sold out."
        number = self._number(cell, "quantity", fix)
        if not cell.isdigit() and _RUPEES.search(cell.strip()):
            raise ValueError(f"the quantity {quoted(cell)} is a sum of money. {fix}")
        if number != int(number):
            raise ValueError(f"the quantity {quoted(cell)} is a fraction. {fix}")
        return int(number)

    def _number(self, cell: str, what: str, fix: str) -> Decimal:
        if usual := _USUAL.fullmatch(cell):
            return Decimal(f"{usual[1].replace(',', '')}.{usual[2] or ''}")
        readings = _readings(cell)
        if not readings:
            raise ValueError(f"the {what} {_why_not(cell)}. {fix}")
        small, large = min(readings.values()), max(readings.values())
        number = large if small == large else readings.get(self._decimal_mark(cell))
        if number is None:
            raise ValueError(
                f"the {what} {quoted(cell)} could be {small.normalize():f} or {large}. "
                "Write the one that you mean."
            )
        if number > MAX_NUMBER:
            raise ValueError(f"the {what} {quoted(cell)} is over {MAX_NUMBER:,}. {fix}")
        return number

    def _decimal_mark(self, cell: str) -> str:
        """The mark to read an unclear number with, or "" if the file does not show it."""
        if len(self._clear_marks) == 1:
            return self._clear_marks[0]
        # Where commas separate the cells, they are not the decimal mark: "1,250" is 1250.
        return "." if not self._clear_marks and self._separator == "," and "," in cell else ""

    @cached_property
    def _clear_marks(self) -> list[str]:
        readings = map(_readings, set(self._cells))
        return list({mark for found in readings if len(found) == 1 for mark in found})


def _readings(cell: str) -> dict[str, Decimal]:
    """The value of a cell under each decimal mark that fits it."""
    text = _RUPEES.sub("", " ".join(cell.split())).strip()
    return {
        mark: Decimal(text.translate(_TO_PLAIN[mark]))
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }


def _why_not(cell: str) -> str:
    if not cell.strip():
        return "is empty"
    if re.match(r"[^\d?]{0,4}[-−(]\D{0,4}\d|[\d.,]+-$", cell.strip()):
        return f"{quoted(cell)} is negative"
    if cell.strip().startswith("?"):
        return f'{quoted(cell)} has a "?", perhaps a ₹ lost by not saving as "CSV UTF-8"'
    return f"{quoted(cell)} is not a plain number"
