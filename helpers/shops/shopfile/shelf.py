"""The shop's items, and the three ways to look for one."""

from decimal import Decimal

from .items import Item
from .names import product_key, split_name
from .near_misses import WordIndex, misspellings


class Shelf:
    """The items of one reading of a shop file. `items` is in file order."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._packs: dict[str, dict[str, int]] = {}  # product -> pack size -> place in `items`
        self._words = WordIndex()
        self.gst: dict[str, Decimal] = {}  # percent by item name, where the file gives a rate

    def add(self, item: Item) -> int | None:
        """Shelve an item. If its name is taken, return the place of the item that has it."""
        words, size = split_name(item.name)
        product = product_key(words)
        packs = self._packs.setdefault(product, {})
        if size in packs:
            return packs[size]
        if not packs:
            self._words.add(product, words)
        packs[size] = len(self.items)
        self.items.append(item)
        return None

    def find(self, name: str) -> Item | None:
        """The item with this name. The pack size may be left out if the shop sells only one."""
        packs, size = self._look_up(name)
        if not size and len(packs) == 1:
            (size,) = packs
        return self.items[packs[size]] if size in packs else None

    def sizes(self, name: str) -> list[Item]:
        """Every pack of the named product, in file order, whatever size the name gives."""
        packs, _ = self._look_up(name)
        return [self.items[place] for place in packs.values()]

    def suggest(self, name: str, limit: int = 3) -> list[Item]:
        """Near misses, best first. Offer them to the customer; never use one in their place."""
        words, size = split_name(name)
        if not words or limit < 1:
            return []
        scores = self._words.closest(words, limit)
        # The name as a whole counts too, since "toordaal" shares no word with "toor dal".
        for product, likeness in misspellings(product_key(words), list(self._packs)):
            scores[product] = max(scores.get(product, 0), likeness * len(words))
        ranked = sorted(
            (-score, len(product), pack != size, place)
            for product, score in scores.items()
            for pack, place in self._packs[product].items()
        )
        return [self.items[place] for *_, place in ranked[:limit]]

    def _look_up(self, name: str) -> tuple[dict[str, int], str]:
        words, size = split_name(name)
        return self._packs.get(product_key(words), {}) if words or size else {}, size
