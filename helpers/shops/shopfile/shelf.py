"""The shop's items, and the ways to look for one."""

import heapq
import re
from collections import Counter, defaultdict
from decimal import Decimal
from typing import NamedTuple

from .names import product_key, split_name
from .spelling import meant_by, misspellings

_FILLER = frozenset({"a", "an", "and", "for", "in", "of", "the", "with", "ka", "ke", "ki"})
_MOST_WORDS = 12  # a misspelt word costs one pass over the shop's vocabulary


class Item(NamedTuple):
    """Something the shop sells: its price in rupees, and how many are on the shelf."""

    name: str
    price: Decimal
    qty: int


class Shelf:
    """The items of one reading of a shop file. `items` is in file order."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._packs: dict[str, dict[str, int]] = {}  # product -> pack size -> place in `items`
        self._words: dict[str, list[str]] = defaultdict(list)  # word -> the products that have it
        self.gst: dict[str, Decimal] = {}  # percent by item name, where the file gives a rate

    def add(self, item: Item) -> int | None:
        """Shelve an item. If its name is taken, return the place of the item that has it."""
        words, size = split_name(item.name)
        product = product_key(words)
        packs = self._packs.setdefault(product, {})
        if size in packs:
            return packs[size]
        if not packs:
            for word in words:
                self._words[word].append(product)
        packs[size] = len(self.items)
        self.items.append(item)
        return None

    def find(self, name: str) -> Item | None:
        """The item with this name. The pack size may be left out if the shop sells only one."""
        packs, size = self._look_up(name)
        if not size and len(packs) == 1:
            (size,) = packs
        return self.items[packs[size]] if size in packs else None

    def search(self, text: str) -> list[Item]:
        """Every item whose name has all these words, and this pack size if one is given."""
        words, size = split_name(text)
        products = self._holding_all(words) or self._run_together(product_key(words))
        packs = (pack for product in products for pack in self._packs[product].items())
        return [self.items[n] for n in sorted(n for pack, n in packs if size in ("", pack))]

    def has_word(self, word: str) -> bool:
        """True if a search for this one word would find something."""
        return len(word) > 2 and bool(self._holding_all(split_name(word)[0]))

    def sizes(self, name: str) -> list[Item]:
        """Every pack of the named product, in file order, whatever size the name gives."""
        packs, _ = self._look_up(name)
        return [self.items[place] for place in packs.values()]

    def suggest(self, name: str, limit: int = 3) -> list[Item]:
        """Near misses, best first. Offer them to the customer; never use one in their place."""
        words, size = split_name(name)
        if not words or limit < 1:
            return []
        telling = dict.fromkeys(w for w in words if w not in _FILLER and not w.isdigit())
        shared = Counter(p for word in list(telling)[:_MOST_WORDS] for p in self._holding(word))
        # Among equal scores the shortest name has the least that was not asked for.
        best = heapq.nsmallest(limit, shared, key=lambda p: (-shared[p], len(p), p))
        scores = {product: shared[product] for product in best}
        # The name as a whole counts too, since "toordaal" shares no word with "toor dal".
        scores |= dict.fromkeys(misspellings(product_key(words), list(self._packs)), len(words))
        ranked = sorted(
            (-score, len(product), pack != size, place)
            for product, score in scores.items()
            for pack, place in self._packs[product].items()
        )
        return [self.items[place] for *_, place in ranked[:limit]]

    def _look_up(self, name: str) -> tuple[dict[str, int], str]:
        words, size = split_name(name)
        return self._packs.get(product_key(words), {}) if words or size else {}, size

    def _holding(self, word: str) -> set[str]:
        """The products that have this word, as people spell it."""
        return {product for form in meant_by(word, self._words) for product in self._words[form]}

    def _holding_all(self, words: list[str]) -> set[str]:
        words = [word for word in words if word not in _FILLER]
        if len(words) > _MOST_WORDS or all(word.isdigit() for word in words):
            return set()
        found: set[str] | None = None
        while words and found != set():
            word = words.pop(0)
            having = self._holding(word)
            if words and word + words[0] in self._words:  # "sun flower" may be one word in the name
                second = words.pop(0)
                having = (having & self._holding(second)) | self._holding(word + second)
            found = having if found is None else found & having
        return found or set()

    def _run_together(self, key: str) -> set[str]:
        """One word may be two in the name: "toordal"."""
        if key in self._packs or len(key) < 4:
            return {key} & self._packs.keys() - {""}
        spaced = re.compile(rf"(?<!\S){' ?'.join(map(re.escape, key))}(?!\S)")
        names = {p: self.items[min(self._packs[p].values())].name for p in self._packs if key in p}
        return {p for p, name in names.items() if spaced.search(" ".join(split_name(name)[0]))}
