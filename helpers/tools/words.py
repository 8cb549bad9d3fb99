"""The words and numbers in a text. Numbers may be digits, English words or Hindi ones."""

import re
import unicodedata
from decimal import Decimal

_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_HINDI = (
    "shunya ek/एक do/दो teen/तीन char/chaar/चार panch/paanch/पांच/पाँच che/chhe/chah/chhah/छह "
    "saat/सात aath/आठ nau/नौ das/dus/दस gyarah/gyaarah barah/baarah terah chaudah pandrah solah "
    "satrah atharah unnis bees"
)
_TENS = "twenty thirty/tees forty/chalis fifty/pachas/pachaas sixty seventy eighty ninety"


def _numbered(names: str, first: int = 0, step: int = 1) -> dict[str, int]:
    spellings = enumerate(name.split("/") for name in names.split())
    return {word: first + n * step for n, words in spellings for word in words}


HINDI_NUMBERS = _numbered(_HINDI)
NUMBER_WORDS = _numbered(_ENGLISH) | HINDI_NUMBERS | _numbered(_TENS, 20, 10)
NUMBER_WORDS |= {"single": 1, "couple": 2, "pair": 2}
TIMES = {"dozen": 12, "darjan": 12, "hundred": 100, "sau": 100, "thousand": 1000, "hazaar": 1000}
HALF = ("half", "aadha", "adha")

DIGITS = r"(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"  # 7, 1,596 or 1,25,000.50
_LETTERS = r"(?:[^\W\d_]|[\u0900-\u0963])+"  # \w alone would cut Hindi words at each vowel sign
# A number that stands alone, as in "3", "-3", "x3" or "rs300", but not in "5kg" or "P004".
_ALONE = rf"(?<![\w.])(?<!\w-)(?:x|rs\.?)?(-?(?>{DIGITS}))(?:x|rs|pcs?|pkts?)?(?!\w|-[^\W\d])"


def tidy(text: str) -> str:
    """Lower case, with one kind of hyphen and one kind of space."""
    return re.sub("[\u2010-\u2013\u2212]", "-", unicodedata.normalize("NFKC", text).casefold())


def words_in(text: str) -> list[str]:
    """Runs of letters, and runs of digits: "Rice 5kg" is ["rice", "5", "kg"]."""
    return re.findall(rf"\d+(?:\.\d+)?|{_LETTERS}", tidy(text))


def amounts_in(text: str) -> list[Decimal]:
    """Everything that is written in digits. 1,596 and 1596.00 are equal."""
    return [Decimal(found.replace(",", "")) for found in re.findall(DIGITS, text)]


def numbers_in(text: str) -> list[Decimal]:
    """The numbers that a person has given: "-3", "teen", "twenty five", "half a dozen"."""
    numbers: list[Decimal] = []
    before: list[str] = ["", ""]
    for digits, word in re.findall(rf"{_ALONE}|({_LETTERS})", tidy(text)):
        last = before[-1]
        if digits or word in NUMBER_WORDS:
            number = Decimal(digits.replace(",", "") if digits else NUMBER_WORDS[word])
            is_round = last in TIMES or NUMBER_WORDS.get(last, 0) >= 20
            if word and is_round and number < numbers[-1]:
                number += numbers.pop()
            numbers.append(-number if last in ("minus", "negative") else number)
        elif word in TIMES:
            counted = last in NUMBER_WORDS or last[-1:].isdigit()
            how_many = numbers.pop() if counted else Decimal("0.5" if set(before) & {*HALF} else 1)
            numbers.append(how_many * TIMES[word])
        before = [last, word or digits]
    return numbers
