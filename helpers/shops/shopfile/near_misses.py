"""Find the products whose words are close to the words that someone typed."""

import heapq
from collections import defaultdict

_FILLER = frozenset({"a", "an", "and", "for", "in", "of", "the", "with", "ka", "ke", "ki"})
_PLURALS = (("", "es"), ("y", "ies"), ("", "ें"), ("", "ों"))  # a plain "s" passes as a typo
_MAX_WORDS = 6  # each word of a question costs one pass over the shop's vocabulary


class WordIndex:
    """Which products each word appears in. A shop has far fewer words than rows."""

    def __init__(self) -> None:
        self._products: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, product: str, words: list[str]) -> None:
        for word in words:
            if not word.isdigit():  # a number alone is no sign of a near miss
                self._products[word].append(product)

    def closest(self, words: list[str], limit: int) -> dict[str, float]:
        """The best products and their scores. Each word found adds up to 1."""
        vocabulary = list(self._products)
        scores: dict[str, float] = {}
        telling = [word for word in words if word not in _FILLER and not word.isdigit()]
        for word in list(dict.fromkeys(telling))[:_MAX_WORDS]:
            best: dict[str, float] = {}
            plurals = [(form, 0.8) for form in _plural_or_singular(word) if form in self._products]
            matches = misspellings(word, vocabulary) + plurals
            for known, likeness in sorted(matches, key=lambda match: match[1]):  # the best wins
                best.update(dict.fromkeys(self._products[known], likeness))
            for product, likeness in best.items():
                scores[product] = scores.get(product, 0) + likeness
        if not scores:
            return {}
        # Among equal scores the shortest name has the least that was not asked for.
        floor = heapq.nlargest(limit, scores.values())[-1]
        leaders = sorted((product for product, score in scores.items() if score >= floor), key=len)
        leaders.sort(key=scores.__getitem__, reverse=True)
        return {product: scores[product] for product in leaders[:limit]}


def misspellings(word: str, known: list[str]) -> list[tuple[str, float]]:
    """The known words that `word` could be a typo for, best first, with a likeness up to 1."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    typos = 0 if len(word) < 3 else 1 if len(word) < 6 else 2
    found = process.extract(word, known, scorer=OSA.distance, score_cutoff=typos, limit=50)
    return [
        (other, 1 - distance / max(len(word), len(other)))
        for other, distance, _ in found
        # With another first letter, a short word is another word: "ice" is not "rice".
        if other[:1] == word[:1] or len(word) >= 5 * distance + 1
    ]


def _plural_or_singular(word: str) -> list[str]:
    swaps = [swap for pair in _PLURALS for swap in (pair, pair[::-1])]
    return [word.removesuffix(old) + new for old, new in swaps if word.endswith(old)]
