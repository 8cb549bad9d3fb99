"""Bring the many ways to write a number or an item down to one."""

import re

SIZE = re.compile(r"\b\d+(?:\.\d+)?(?:kg|g|ml|l)\b")
_UNITS = {
    "kg": "kgs?|kilo(?:gram)?s?",
    "g": "g|gms?|grams?",
    "ml": "ml",
    "l": "l|ltr|lit(?:re|er)s?",
}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_WORD = rf"(?:{'|'.join(_VALUES)}|hundred|thousand)\b"
_IN_WORDS = rf"\b{_WORD}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and ){_WORD})*"

_REWRITES = [
    (r"(?s)<tool_call>.*?(</tool_call>|$)|\[?\{.*\}\]?|\{.*|\b\w+_\w+\(.*?\)", " "),  # not words
    (r"(?m)^\s*(\d+[.)]|-) |[*`\"“”@]", " "),  # list numbers, Markdown and quotes
    (r"n[’']t\b|(?<=\bcan)not\b", " not"),
    (r"(?<!\w)['‘]|['’](?!\w)", ""),
    (r"[ \t]+", " "),
    (r"(?<=\d),(?=\d{3}\b|\d\d,\d{3}\b)", ""),
    (r"\bhalf(?: a)?[ -]dozen\b", "6"),
    (r"\b(?:(?:a|1) )?dozen\b", "12"),
    (r"\b(?:rs|inr)(?![a-z])\.?(?= ?-?\d)|\b(?:rs|inr|rupees?|rupa?ye)\b|/-|रुपये", "₹"),
    (r"\b(?:dollars?|usd|euros?)\b|[€£]", "$"),
    # An error message's HTTP status and address say nothing of the shop.
    (r"\b(?:status(?: code)?|http|error code):? [1-5]\d\d\b(?! ?[₹$])", " "),
    (r"\bhttps?://\S+|\b\d+(?:\.\d+){3}(?::\d+)?|\blocalhost:\d+", " "),
    (r" ?per ?cent\b", "%"),
    (r"(?<=\d)x\b|\bx(?=\d)|×", " x "),
    *((rf"(?<=\d)[ -]?(?:{spelt})\b", unit) for unit, spelt in _UNITS.items()),
    (r"(\d+) ₹ (?:and )?(\d\d) paise", r"\1.\2 ₹"),
    (r" +", " "),
]


def tidy(text: str) -> str:
    """Lower case, numbers as plain digits, rupees as ₹, and no JSON or tool calls."""
    text = re.sub(_IN_WORDS, _as_digits, text.lower())
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _as_digits(words: re.Match[str]) -> str:
    thousands = rest = 0
    for word in re.findall(r"\w+", words[0]):
        if word == "thousand":
            thousands, rest = (rest or 1) * 1000, 0
        elif word == "hundred":
            rest = (rest or 1) * 100
        else:
            rest += _VALUES.get(word, 0)
    return str(thousands + rest)


def without_size(item: str) -> str:
    return SIZE.sub("", item).strip()


def mark_items(text: str, spellings: dict[str, str]) -> tuple[str, list[str]]:
    """Put @ in place of each item, and list the items in order. `spellings` maps words to items."""
    longest_first = sorted(spellings, key=len, reverse=True)
    pattern = rf"\b({'|'.join(map(re.escape, longest_first))})(?:e?s)?\b"
    items = [spellings[words] for words in re.findall(pattern, text)]
    return SIZE.sub("", re.sub(pattern, "@", text)), items


def spellings_of(item: str) -> list[str]:
    """The item's full name, with its pack size where people put it."""
    name, size = without_size(item), "".join(SIZE.findall(item))
    if not size:
        return [item]
    before = [f"{size} {of}{name}" for of in ("", "of ", "pack of ", "bag of ", "bottle of ")]
    return [item, f"{name} ({size}", *before]
