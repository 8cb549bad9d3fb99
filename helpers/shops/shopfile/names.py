"""When two item names mean the same thing. Nothing here is fuzzy."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

_SPELLINGS = {
    "kg": "kg kgs kilo kilos kilogram kilograms किलो किलोग्राम",
    "g": "g gm gms gr grm gram grams ग्राम",
    "l": "l lt ltr ltrs litre litres liter liters लीटर",
    "ml": "ml mls millilitre millilitres milliliter milliliters मिली",
    "pc": "pc pcs piece pieces",
}
_UNIT = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
_THOUSANDTH = {"kg": "g", "l": "ml"}

_SIZE_PATTERN = rf"""(?x)
    (
        [\d.]                   # starting with a plain set of characters makes the search fast
        (?: (?<=\d)(?<!\d\d)(?<!\d[.,/]\d) \d*+ (?:[.,/]\d+)*+  # the whole of 15, 1.5, 1,5 or 1/2
          | (?<=\.)(?<!\S\.) \d++ )                             # .5
        [\s_-]*+ (?!\d) (?:{"|".join(_UNIT)})
    )
    (?![^\W_]|[\u0900-\u097f])  # the whole of the unit: there is no "5 g" in "5 green"
    (?:\.?\s+of\b)?             # 5kg of rice
"""
_SIZE = re.compile(_SIZE_PATTERN)
_AMOUNT_AND_UNIT = re.compile(r"([\d.,/]+)[\s_-]*(.+)")
# Marks that only separate words. Between two digits they are part of a number, and stay.
_MARKS = re.compile(r"""[-–_.,:;!?'’"()\[\]](?:(?<!\d.)|(?!\d))""")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_DIGIT_GAP = re.compile(r" (?<=\d )(?=\d)")


def item_key(name: str) -> str:
    """The form in which names are compared: "1 Litre Sunflower Oil" is "sunfloweroil 1l"."""
    words, size = split_name(name)
    return f"{product_key(words)} {size}".strip()


def without_size(name: str) -> str:
    """The name as written, less its pack size: "Toor Dal (1 kg)" is "Toor Dal"."""
    rest = re.sub(_SIZE_PATTERN, " ", name, flags=re.IGNORECASE)
    rest = re.sub(r"\(\s*\)|\[\s*\]", " ", rest)
    return " ".join(rest.split()).strip(" -–_,.")


def split_name(name: str) -> tuple[list[str], str]:
    """A name's plain words and its pack size: "Toor-Dal 1 Kilo" is (["toor", "dal"], "1kg")."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", _INVISIBLE.sub("", name))
    pieces = _SIZE.split(name.casefold())  # words, size, words, size, ...
    if len(pieces) == 3:  # nearly every name; worth a short cut on a shelf of 100,000
        words, size = f"{pieces[0]} {pieces[2]}", _standard_size(pieces[1])
    else:
        words, size = " ".join(pieces[::2]), " ".join(map(_standard_size, pieces[1::2]))
    return _MARKS.sub(" ", words).split(), size


def product_key(words: list[str]) -> str:
    """Plain words with the spacing taken out, except that "1 2" does not become "12"."""
    key = "".join(words)
    return key if key.isalpha() else _DIGIT_GAP.sub("_", " ".join(words)).replace(" ", "")


@lru_cache(maxsize=4096)
def _standard_size(size: str) -> str:
    """One spelling for each size: "0.5 kilo" and "500 gm" are both "500g"."""
    _, number, spelling, _ = _AMOUNT_AND_UNIT.split(size)
    unit = _UNIT.get(spelling, spelling)
    if not re.fullmatch(r"\d{0,9}\.?\d{1,9}|\d{1,9},\d\d?", number):
        return number + unit  # "1/2" or "1,500": compared as written
    amount = Decimal(number.replace(",", "."))
    for big, small in _THOUSANDTH.items():
        if unit == big and amount < 1:
            amount, unit = amount * 1000, small
        elif unit == small and amount >= 1000:
            amount, unit = amount / 1000, big
    return f"{amount.normalize():f}{unit}"
