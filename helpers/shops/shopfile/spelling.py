"""Which known words a person could mean, allowing for plurals and typos."""

import re
from collections.abc import Collection

_PLURALS = (("", "s"), ("", "es"), ("y", "ies"), ("", "ें"), ("", "ों"))
_SWAPS = [*_PLURALS, *((plural, singular) for singular, plural in _PLURALS)]


def meant_by(word: str, known: Collection[str]) -> list[str]:
    """The word, its plural and its singular; or if none is known, what it could be a typo for."""
    if len(word) < 3:  # "s" is no plural of nothing
        return [word] if word in known else []
    forms = [word, *(word.removesuffix(old) + new for old, new in _SWAPS if word.endswith(old))]
    return [form for form in forms if form in known] or misspellings(word, list(known))


def misspellings(word: str, known: list[str]) -> list[str]:
    """The known words that `word` could be a typo for."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    typos = 0 if len(word) < 3 or not word.isalpha() else 1 if len(word) < 8 else 2
    found = process.extract(word, known, scorer=OSA.distance, score_cutoff=typos, limit=50)
    if not found and len(word) > 4:  # Hindi has many spellings in English letters
        alike = [other for other in known if other[:1] == word[0]]
        return [other for other in alike if _sound(other) == _sound(word)]
    return [
        other
        for other, _, _ in found
        # Toffee is not coffee, and in a short word any changed letter counts: soup is not soap.
        if other[:1] == word[0] and (len(word) > 4 or set(word) == set(other))
    ]


def _sound(word: str) -> str:
    """One form for "ashirwad" and "aashirvaad"."""
    return re.sub(r"(\D)\1", r"\1", word.replace("ee", "i").replace("oo", "u").replace("w", "v"))
