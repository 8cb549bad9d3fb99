"""Find products by the words of their names, as people spell them."""

import heapq
import re
from collections import defaultdict

_FILLER = frozenset({"a", "an", "and", "for", "in", "of", "the", "with", "ka", "ke", "ki"})
_PLURALS = (("", "s"), ("", "es"), ("y", "ies"), ("", "ें"), ("", "ों"))
_MOST_WORDS = 12  # a misspelt word costs one pass over the shop's vocabulary


class WordIndex:
    """Which products each word appears in. A shop has far fewer words than rows."""

    def __init__(self) -> None:
        self._products: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, product: str, words: list[str]) -> None:
        for word in words:
            self._products[word].append(product)

    def holding(self, word: str) -> set[str]:
        """The products with this word or its plural; or if there are none, with its misspelling."""
        swaps = [swap for pair in _PLURALS for swap in (pair, pair[::-1])]
        forms = [word, *(word.removesuffix(a) + b for a, b in swaps if word.endswith(a))]
        forms = [form for form in forms if form in self._products]
        if len(word) < 3:  # "s" is no plural of nothing
            forms = [word]
        meant = forms or misspellings(word, list(self._products))
        return {product for form in meant for product in self._products.get(form, ())}

    def holding_all(self, words: list[str]) -> set[str]:
        """Two words may be one in the name: "sun flower"."""
        found: set[str] | None = None
        words = [word for word in words if word not in _FILLER]
        if len(words) > _MOST_WORDS or all(word.isdigit() for word in words):
            return set()
        while words and found != set():
            step = 2 if len(words) > 1 and words[0] + words[1] in self._products else 1
            having = self.holding(words[0]) if step == 1 else self._either(words[0], words[1])
            found, words = having if found is None else found & having, words[step:]
        return found or set()

    def _either(self, first: str, second: str) -> set[str]:
        return self.holding(first + second) | (self.holding(first) & self.holding(second))

    def closest(self, words: list[str], limit: int) -> dict[str, float]:
        """The products that have the most of these words, with how many."""
        scores: dict[str, float] = defaultdict(float)
        telling = [word for word in words if word not in _FILLER and not word.isdigit()]
        for word in list(dict.fromkeys(telling))[:_MOST_WORDS]:
            for product in self.holding(word):
                scores[product] += 1
        # Among equal scores the shortest name has the least that was not asked for.
        best = heapq.nsmallest(limit, scores, key=lambda p: (-scores[p], len(p), p))
        return {product: scores[product] for product in best}


def misspellings(word: str, known: list[str]) -> list[str]:
    """The known words that `word` could be a typo for."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    typos = 0 if len(word) < 3 or not word.isalpha() else 1 if len(word) < 8 else 2
    found = process.extract(word, known, scorer=OSA.distance, score_cutoff=typos, limit=50)
    if not found and len(word) > 4:  # Hindi has many spellings in English letters
        alike = [other for other in known if other[0] == word[0]]
        return [other for other in alike if _sound(other) == _sound(word)]
    return [
        other
        for other, _, _ in found
        # Toffee is not coffee, and in a short word any changed letter counts: soup is not soap.
        if other[0] == word[0] and (len(word) > 4 or set(word) == set(other))
    ]


def _sound(word: str) -> str:
    """One form for "ashirwad" and "aashirvaad"."""
    return re.sub(r"(\D)\1", r"\1", word.replace("ee", "i").replace("oo", "u").replace("w", "v"))
