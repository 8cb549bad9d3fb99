"""Finding the numbers in a text, and telling from the words nearby what each one is for."""

import re
from dataclasses import dataclass
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: n for n, word in enumerate(_SMALL.split())}
WORDS |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "lakh": 10**5, "million": 10**6}

_WORD, _SCALE = "|".join(WORDS), "|".join(SCALES)
_DIGITS = r"\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?"
_NEXT_WORD = rf"(?:[ -]|(?<=hundred) and |(?<=thousand) and |(?<=thousand), )(?:{_WORD}|{_SCALE})\b"
IN_WORDS = re.compile(
    rf"(?:{_DIGITS}) (?:{_SCALE})\b"
    rf"|\b(?:half (?:an? )?dozen|(?:a (?={_SCALE}))?(?:{_WORD}|{_SCALE})\b(?:{_NEXT_WORD})*)"
)
SMALL_CHANGE = re.compile(r"(\d) (rupees?|dollars?),? (?:and )?(\d\d?) (?:pais[ae]|cents?)\b")

CURRENCY = r"[₹$€£]|\b(?:rs|inr|usd|rupees?|rupaye|rupay|dollars?|bucks|euros?)(?![a-z])|रुप|रु\."
SIZE = r" ?-?(?:kgs?|kilo\w*|g|gms?|grams?|l|ltrs?|lit(?:re|er)s?|ml)\b"
PRICE_WORDS = (
    r"\b(?:cost\w*|price[ds]?|rate|total\w*|bill|amount|pay|owe|charged?|comes? to|worth|sells? for"
    r"|that(?:'s| is| will be| would be|'ll be))\b"
)
# A number followed by one of these words is not counting anything.
NOT_A_NOUN = (
    "each|per|apiece|an?|only|in|including|incl|inclusive|with|without|for|and|plus|or|after|before"
    "|which|but|total|altogether|today|now|ka|ki|hai|not|so|as|if|at|is|was"
)


@dataclass(frozen=True)
class Number:
    value: Decimal
    text: str
    before: str  # the few words on each side
    after: str

    def follows(self, pattern: str) -> bool:
        return re.search(rf"(?:{pattern})[\s:=~-]*$", self.before) is not None

    def precedes(self, pattern: str) -> bool:
        return re.match(rf"\s*(?:{pattern})", self.after) is not None

    @property
    def signed(self) -> Decimal:
        """`value` has no sign, since a dash is more often punctuation than a minus."""
        return -self.value if re.search(r"(?:^|[ (])[-−]$|\bminus $", self.before) else self.value

    @property
    def has_currency(self) -> bool:
        return self.follows(rf"(?:{CURRENCY})\.?") or self.precedes(rf"{CURRENCY}|/-")

    @property
    def is_percent(self) -> bool:
        return self.precedes(r"%|per ?cent")

    @property
    def is_size(self) -> bool:
        return re.match(SIZE, self.after) is not None

    @property
    def counts_something(self) -> bool:
        return self.precedes(rf"(?!(?:{NOT_A_NOUN})\b)[^\W\d]|[×*°]") or self.follows(r"\bx|×")

    @property
    def is_stock(self) -> bool:
        """As in "14 packs left" or "we have 14"."""
        if self.has_currency or self.is_size or self.is_percent:
            return False
        words = r"(?:(?!for\b|and\b|each\b|per\b|it\b)[\w']+ ){0,6}?"
        return self.precedes(words + r"(?:left|remain|in stock|available|on (?:the )?shel)") or (
            self.follows(
                r"\b(?:(?:we|i|they|shop|store)(?: \w+)? ha(?:ve|s)|we've|there (?:are|is)|in stock"
                r"|stock(?: level| count)?(?: is| of)?)(?: got| only| just| about| now| currently)*"
            )
        )

    @property
    def is_money(self) -> bool:
        if self.is_size or self.is_percent:
            return False
        if self.has_currency or self.precedes(r"each\b(?! of)|per\b|apiece|a (?:pack|bag|piece)"):
            return True
        priced = self.follows(rf"(?:{PRICE_WORDS})[^.!?\n]{{0,50}}|\bat(?: only| just)?")
        counting = (
            self.counts_something
            or self.is_stock
            or self.follows(r"(?:\d.*|bill) for|quantity|qty")
        )
        return priced and not counting

    @property
    def is_denied(self) -> bool:
        """As in "not 300" or "we don't have 50"."""
        no = r"(?:\bnot|n't|\bcannot|\bunable to|\bno longer|\brather than|\binstead of)"
        verb = r"(?: (?:have|cost|priced at|at|be|bill|sell|supply|order|buy|you|for|a|of|enough))*"
        verb += r"(?: move| transfer)?"
        return self.follows(rf"{no}{verb}(?: ?(?:{CURRENCY})\.?)?") or self.precedes(
            rf"(?:(?:{CURRENCY}) )?(?:is (?:not|wrong|incorrect)|isn't|nahin?\b)"
        )

    @property
    def is_bound(self) -> bool:
        """As in "under $250"."""
        words = r"under|below|over|above|within|up to|than|budget of|at most|at least|between"
        return self.follows(rf"\b(?:{words})(?: your)?(?: ?(?:{CURRENCY})\.?)?") or self.precedes(
            r"(?:dollars? |rupees? )?(?:or (?:less|under|more)|budget|limit)"
        )


def tidy(text: str) -> str:
    """Lower case, with numbers in digits, and no Markdown emphasis or list numbering."""
    text = re.sub(r"(?m)^ *\d{1,2}[.)] (?=\S)", "", text.lower().replace("’", "'"))
    text = re.sub(r"[^\S\n]+", " ", re.sub(r"\*\*|`|(?<!\d)(?<!\d )\*|_", " ", text))
    text = IN_WORDS.sub(_in_digits, re.sub(r"(?<=\d)k\b", " thousand", text))
    text = SMALL_CHANGE.sub(lambda match: f"{match[1]}.{match[3]:0>2} {match[2]}", text)
    return re.sub(r"\b(\d+) pais[ae]\b", lambda match: f"₹{Decimal(match[1]) / 100}", text)


def numbers_in(text: str) -> list[Number]:
    """Every number in a tidied text, in the digits of any script."""
    found = []
    for match in re.finditer(_DIGITS, text):
        before, after = text[max(0, match.start() - 70) : match.start()], text[match.end() :][:70]
        found.append(Number(Decimal(match[0].replace(",", "")), match[0], before, after))
    return found


def _in_digits(match: re.Match[str]) -> str:
    counts = re.match(rf" (?:{CURRENCY}|(?:\w+ )?left)", match.string[match.end() :])
    if match[0] == "one" and not counts:
        return "one"  # mostly a pronoun, as in "which one?"
    return str(_value(match[0]))


def _value(text: str) -> Decimal:
    if text.startswith("half"):
        return Decimal(6)
    total = part = Decimal(0)
    for word in re.findall(r"[\d,.]*\d|[a-z]+", text):
        if word in SCALES:
            part = (part or Decimal(1)) * SCALES[word]
            if SCALES[word] >= 1000:
                total, part = total + part, Decimal(0)
        elif word not in ("a", "and"):
            part += WORDS[word] if word in WORDS else Decimal(word.replace(",", ""))
    return total + part
