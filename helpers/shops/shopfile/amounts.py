"""Prices and quantities as people write them. A ValueError gives the cause and the fix."""

import re
from collections.abc import Iterable
from decimal import Decimal

from .errors import quoted

MAX_QTY = 999_999_999
_RUPEES = re.compile(r"^(?:₹|₨|rs\.?|re\.|inr|रु\.?)|(?:₹|rs\.?|inr|rupees?|/-)$", re.IGNORECASE)
# What a number looks like under each decimal mark. 1,25,000 is the Indian grouping.
_FORMS = {
    ".": re.compile(r"(?:\d+|(?!0)\d{1,3}(?:[,'’ ]\d{2,3})*[,'’ ]\d{3})(?:\.\d+)?|\.\d+"),
    ",": re.compile(r"(?:\d+|(?!0)\d{1,3}(?:[.'’ ]\d{3})+)(?:,\d+)?"),
}


class Amounts:
    """Reads one file's numbers. The clear ones, like 37.50, settle the unclear, like 1.250."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        self._readings = {cell: _readings(_bare(cell)) for cell in set(cells)}
        self._marks = {
            mark for found in self._readings.values() if len(found) == 1 for mark in found
        }
        self._separator = separator

    def price(self, cell: str) -> Decimal:
        return self._number(cell, "price", "Write it in rupees, like 380 or 37.50.")

    def qty(self, cell: str) -> int:
        fix = "Write a whole number, or 0 if it is sold out."
        number = self._number(cell, "quantity", fix)
        if _RUPEES.search(cell.strip()):
            raise ValueError(f"the quantity {quoted(cell)} is a sum of money. {fix}")
        if number != int(number):
            raise ValueError(f"the quantity {quoted(cell)} is a fraction. {fix}")
        return int(number)

    def _number(self, cell: str, what: str, fix: str) -> Decimal:
        readings = self._readings[cell]
        if not readings:
            raise ValueError(f"the {what} {_why_not(cell)}. {fix}")
        if len(self._marks) == 1:
            readings = {m: n for m, n in readings.items() if m in self._marks} or readings
        elif not self._marks and self._separator == "," and "," in cell:
            readings = {".": readings["."]}
        small, large = min(readings.values()), max(readings.values())
        if small != large:
            raise ValueError(
                f"the {what} {quoted(cell)} could be {small.normalize():f} or {large}. "
                "Write the one that you mean."
            )
        if large > MAX_QTY:
            raise ValueError(f"the {what} {quoted(cell)} is over the limit of {MAX_QTY:,}. {fix}")
        return large


def _bare(cell: str) -> str:
    return _RUPEES.sub("", " ".join(cell.split())).strip()


def _readings(text: str) -> dict[str, Decimal]:
    """The value of `text` under each decimal mark that fits it."""
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}]", "", text).replace(",", "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }


def _why_not(cell: str) -> str:
    if not cell.strip():
        return "is empty"
    if re.fullmatch(r"[^\d?]*[-−(].*\d.*|[\d.,]+-", cell.strip()):
        return f"{quoted(cell)} is negative"
    if cell.strip().startswith("?"):
        return f'{quoted(cell)} has a "?", perhaps a ₹ lost by not saving as "CSV UTF-8"'
    return f"{quoted(cell)} is not a plain number"
