"""Find a shop file's header, and say which column holds what."""

import csv
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .errors import problem, quoted

# Headings are compared as `squashed` gives them. One unknown word rules a heading out, so that
# "Purchase Price", "Minimum Stock" and "Item #" are never taken.
_MADE_OF = "(?:{1})*(?:{0})(?:{0}|{1})*".format  # one or more main words, among any of the others
WITH_TAX = "(inc|incl|includ(es?|ing)|inclusive(of)?|with|after)(all)?(gst|tax(es)?)|(gst|tax)incl"
_LESS_TAX = "(ex|excl|excluding|exclusive(of)?|without|before|plus)(gst|tax(es)?)"
_RUPEES = f"in|rs|inr|rupees|{WITH_TAX}(usive|uded)?|{_LESS_TAX}"
_RATE = "(rate|%|percent|percentage|slab)*"
_HEADINGS = {
    "item": _MADE_OF("items?|products?|name|particulars|सामान|वस्तु|नाम", "stock|service|of|का"),
    "price": "(item|product|closing(balance|stock)?)?"
    + _MADE_OF("price|rate|sp|दाम|भाव|कीमत|मूल्य|दर", f"sales?|selling|retail|per|unit|{_RUPEES}"),
    "qty": "(items?|product|closing|current|total|units)*((in|on)?"
    "(qty|quantity|stock|inventory|closing|balance|available|hand|left|remaining|मात्रा|स्टॉक))+"
    "(level|count|(in)?(units|nos|pcs)|as(on|at|of).*)?",
    "gst": f"(sales?)?(gst|tax|जीएसटी){_RATE}|rateof(gst|tax)%?",
}
_SECOND_BEST = {  # taken only when there is nothing better
    "item": "(item|product)?(description|details)(ofgoods)?|विवरण",
    "price": _MADE_OF("mrp|maximumretailprice", f"default|{_RUPEES}"),
    "qty": "openingstockquantity",
    "gst": f"igst{_RATE}",
}
_ABOUT_TAX = r"(?i)(?!.*(gstin|gst ?no|taxable |incl|type|price)).*\b([ics]?gst|tax|vat\b)"
_UNDER_BAND = "((opening|closing)(balance|stock)?|inwards|outwards)(quantity|qty|rate|value)"


@dataclass
class Header:
    """Where the table is. Columns count from 0."""

    separator: str
    row: int  # its number in a spreadsheet
    end: int  # the number of lines of text before the first row of items
    headings: list[str]
    item: int = 0
    price: int = 0
    qty: int = 0
    gst: tuple[int, ...] = ()  # none, one, or CGST and SGST
    with_tax: bool = False  # every price includes GST

    def headed(self, pattern: str) -> list[int]:
        return [at for at, h in enumerate(self.headings) if re.fullmatch(pattern, squashed(h))]


def squashed(text: str) -> str:
    """The words alone: "Sale Price (₹)*" is "salepricers"."""
    return re.sub(r"[^\w#%\u0900-\u097f]|_", "", text.casefold().replace("₹", "rs"))


def find_header(path: Path, lines: list[str], chosen: Mapping[str, str]) -> Header:
    """The first row that names an item, a price and a quantity, under any separator."""
    if unknown := chosen.keys() - _HEADINGS.keys():
        raise problem(path, f"{min(unknown)!r} cannot be chosen. Use item, price, qty or gst.")
    needed = {"item", "price", "qty", *chosen}
    cause = "there is no header near the top" if any(map(str.strip, lines)) else "it is empty"
    best, error = 0, problem(path, f'{cause}. Put the line "item,price,qty" first.')
    for header in (each for separator in ",;\t|" for each in _top_rows(lines, separator)):
        places = {role: _places(header, role, chosen.get(role)) for role in _HEADINGS}
        missing = [role for role in places if role in needed and not places[role]]
        if not missing:
            try:
                return _settle(header, places, title="".join(lines[: header.end - 1]))
            except ValueError as doubt:
                raise problem(path, str(doubt), header.row) from None
        if (found := sum(map(bool, places.values()))) > best:
            wanted = " or ".join(chosen.get(role, role) for role in missing)
            cause = f"there is no {wanted} column among {header.headings[:30]}."
            fix = f"Add it, or name it with {choose(missing[0], 'ITS HEADING')}."
            best, error = found, problem(path, f"{cause} {fix}", header.row)
    raise error


def _top_rows(lines: list[str], separator: str) -> Iterator[Header]:
    """Each row that could be the header, joined with the rows above as Tally spreads it out."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    above: dict[int, str] = {}
    with suppress(csv.Error):  # under the wrong separator, a quote mark can swallow the file
        for row, cells in enumerate(islice(reader, 50), 1):
            headings, band = [], ""  # a band, like "Closing Balance", spans the columns below it
            for at, cell in enumerate(" ".join(cell.split())[:200] for cell in cells[:16_384]):
                band = above.get(at) or band if at else ""
                if band and cell and re.fullmatch(_UNDER_BAND, squashed(band + cell)):
                    cell = f"{band} {cell}"
                headings.append(cell or ("Particulars" if above.get(at) == "Particulars" else ""))
            above = dict(enumerate(headings))
            yield Header(separator, row, reader.line_num, headings)


def _places(header: Header, role: str, chosen: str | None) -> list[int]:
    """Every column that could be meant."""
    if chosen is not None:
        return [at for at, h in enumerate(header.headings) if h.lower() == chosen.strip().lower()]
    places = header.headed(_HEADINGS[role])
    if not places or places == header.headed("rate(rs)?"):  # beside MRP, Rate may be the cost
        places += header.headed(_SECOND_BEST[role])
    return places


def _settle(header: Header, places: dict[str, list[int]], title: str) -> Header:
    """Give each job its one column. A ValueError says what is in doubt."""
    for role, found in places.items():
        if len(names := [header.headings[at] for at in found]) > 1:
            same = len({name.lower() for name in names}) < len(names)
            fix = "Give them different headings" if same else f"Choose with {choose(role, *names)}"
            raise ValueError(f"{' and '.join(map(quoted, names))} could each be the {role}. {fix}.")
    (header.item,), (header.price,), (header.qty,), gst = places.values()
    if len(used := {header.item, header.price, header.qty, *gst}) < 3 + len(gst):
        raise ValueError("one column was chosen for two jobs. Choose a different one for each.")
    price = header.headings[header.price]
    if re.search(r"(?i)[$€£¥]|\b(usd|eur|gbp|aed|dollars?|euros?|paise)\b", price):
        raise ValueError(f"{quoted(price)} is not in rupees. Give the prices in rupees.")
    if not re.search(_LESS_TAX, squashed(price)):
        header.with_tax = bool(re.search(f"{WITH_TAX}|mrp|maximumretail", squashed(price)))
        if not header.with_tax and re.search(WITH_TAX, squashed(title)):
            fix = 'Head the prices "Price incl. GST" or "Price excl. GST".'
            raise ValueError(f"the title speaks of including tax, but the header does not. {fix}")
    # IGST is for other states, so CGST and SGST come before it.
    halves = header.headed(f"cgst{_RATE}")[:1] + header.headed(f"(s|ut)gst{_RATE}")[:1]
    by_halves = len(halves) == 2 and gst in ([], header.headed(_SECOND_BEST["gst"]))
    header.gst = tuple(halves if by_halves else gst)
    for at, heading in enumerate(() if header.gst or header.with_tax else header.headings):
        if at not in used and re.match(_ABOUT_TAX, heading.replace("_", " ").replace(".", "")):
            fix = f'Add a "GST %" column, or use {choose("gst", "ITS HEADING")}.'
            raise ValueError(f"{quoted(heading)} is about tax, but is not a GST rate. {fix}")
    return header


def choose(role: str, *headings: str) -> str:
    """How to choose each heading, at the terminal and in Python."""
    safe = [re.sub(r'[\x00-\x1f\x7f-\x9f"`\\]', "?", heading) for heading in headings]
    options = " or ".join(f'--column {role}="{heading}"' for heading in safe)
    in_python = " or ".join(f'columns={{"{role}": "{heading}"}}' for heading in safe)
    return f"{options} (in Python, {in_python})"
