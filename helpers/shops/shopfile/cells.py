"""Names and numbers as people write them. A ValueError gives the cause and the fix."""

import re
from decimal import Decimal

from .errors import quoted

MAX_NAME = 200  # names go into the model's prompt
MAX_NUMBER = 999_999_999

_TAIL = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}]"  # UTF-8, read as Windows-1252
_GARBLED = re.compile(rf"^\?\?|\ufffd|[ÂÃØÙ]{_TAIL}|[àáâ]{_TAIL}{{2}}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202d\u202e]")
_DITTO = re.compile(r"""(?i)\W*$|[,;|]|(["“”〃]|'') |-+ ?do ?-|\W*(do|ditto)\W*($|\d)""")

_RUPEES = re.compile(r"(?i)^(₹|₨|rs\.?|re\.|inr|रु\.?) ?| ?(₹|(?<![a-z])(rs\.?|inr|rupees?)|/-)$")
PACKS = "(no|pc|piece|unit|pkt|packet|pack|pac|bag|btl|bottle|tin|jar|can)s?|नग"
_UNCLEAR = re.compile(r"(?!0)\d{1,3}([.,])\d{3}")
_FORMS = {  # a number under each decimal mark. 1,25,000 is the Indian grouping
    ".": re.compile(r"(\d+|(?!0)\d{1,3}([,'’ ]\d{2,3})*[,'’ ]\d{3})(\.\d+)?|\.\d+"),
    ",": re.compile(r"(\d+|(?!0)\d{1,3}([.'’ ]\d{3})+)(,\d+)?"),
}
_TO_PLAIN = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}


def read_name(cell: str) -> str:
    name = " ".join(cell.split())
    if len(name) > MAX_NAME:
        fault = f"is over {MAX_NAME} characters. Shorten it."
    elif ("??" in name or not name.isascii()) and _GARBLED.search(name):
        fault = 'has lost its letters to a wrong encoding. Type it again, and save as "CSV UTF-8".'
    elif not name.isprintable() and _CONTROL.search(name):
        fault = "has a control character. Type it again."
    elif _DITTO.match(name):
        fault = "is empty, or a ditto mark. Write it in full, or delete the row."
    else:
        return name
    raise ValueError(f"the name {quoted(name)} {fault}")


def read_number(cell: str, what: str, marks: str) -> Decimal:
    """`marks` holds the decimal marks that the file shows: its 37.50 settles its 1.250."""
    text = _RUPEES.sub("", " ".join(cell.split()))
    mark = "." if _FORMS["."].fullmatch(text) else ","
    if unclear := _UNCLEAR.fullmatch(text):
        mark = marks
        if marks not in _FORMS or unclear[1] == marks == ",":  # 2,450 is never taken for 2.45
            small = Decimal(text.replace(",", "."))
            cause = (
                f"the {what} {quoted(cell)} could be {small.normalize():f} or {small * 1000:.0f}."
            )
            raise ValueError(f"{cause} Write the one that you mean.")
    if mark == "," and not _FORMS[","].fullmatch(text):
        fault = "is negative" if re.match(r"[-−(].*\d|[\d.,]+-$", text) else "is not a plain number"
        fault += ', perhaps a ₹ lost by not saving as "CSV UTF-8"' if text[:1] == "?" else ""
    elif (number := Decimal(text.translate(_TO_PLAIN[mark]))) > MAX_NUMBER:
        fault = f"is over {MAX_NUMBER:,}"
    else:
        return number
    fix = "a whole number of packs, or 0" if what == "quantity" else "it in rupees, like 37.50"
    raise ValueError(
        f"the {what} {f'{quoted(cell)} {fault}' if text else 'is empty'}. Write {fix}."
    )


def read_qty(cell: str, marks: str, any_unit: bool) -> int:
    """A count. "5 kg" may be a pack's size, so it needs `any_unit`: the price is for one kg."""
    count = re.sub(rf"(?i)(?<=\d) *({'[a-z]{2,}' if any_unit else PACKS})\.?$", "", cell.strip())
    number = read_number(count, "quantity", marks)
    if (money := _RUPEES.search(cell.strip())) or number % 1:
        cause = f"the quantity {quoted(cell)} is {'a sum of money' if money else 'a fraction'}."
        raise ValueError(f"{cause} Write a whole number of packs, or 0.")
    return int(number)


def read_gst(*cells: str) -> Decimal:
    """The percent in one cell, or in the two equal halves, CGST and SGST."""
    texts = {re.sub(r"\s|[ics]?gst[@-]?", "", cell.casefold()) for cell in cells}
    text = "+".join(texts)
    if re.fullmatch("exempt(ed)?|nil(-?rated)?|none", text):
        return Decimal(0)
    if found := re.fullmatch(r"(\d{1,2}(?:[.,]\d+)?)(%?)", text):
        rate = Decimal(found[1].replace(",", ".")) * len(cells)
        for known in (0, 3, 5, 12, 18, 28, 40):  # any other bare number may be an amount of tax
            if known == rate or (known == rate * 100 and not found[2]):  # 18% is stored as 0.18
                return Decimal(known)
        if found[2]:
            return rate
    what = f"{' + '.join(map(quoted, cells))} is not a known rate" if text else "is empty"
    raise ValueError(f"the GST {what}. Write it with a percent sign, like 18%, or 0% for none.")


def read_with_tax(cell: str) -> bool:
    """A cell that says whether its row's price includes GST."""
    words = "(y|yes|true|1|incl.*|with .*)|n|no|false|0|excl.*|without .*|"
    if found := re.fullmatch(words, cell.strip().casefold()):
        return bool(found[1])
    raise ValueError(f"{quoted(cell)} does not say whether GST is included. Write Yes or No.")
