"""The shop's items, and the three ways to look for one."""

from .items import Item
from .names import product_key, split_name
from .near_misses import WordIndex, misspellings


class Shelf:
    """The items of one reading of a shop file. `items` is in file order."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._packs: dict[str, dict[str, Item]] = {}  # product -> pack size -> item
        self._words = WordIndex()

    def add(self, item: Item) -> Item:
        """Shelve an item and return it. If its name is taken, return the item that has it."""
        words, size = split_name(item.name)
        product = product_key(words)
        packs = self._packs.get(product)
        if packs is None:
            packs = self._packs[product] = {}
            self._words.add(product, words)
        if size not in packs:
            packs[size] = item
            self.items.append(item)
        return packs[size]

    def find(self, name: str) -> Item | None:
        """The item with this name. The pack size may be left out if the shop sells only one."""
        packs, size = self._look_up(name)
        if not size and len(packs) == 1:
            return next(iter(packs.values()))
        return packs.get(size)

    def sizes(self, name: str) -> list[Item]:
        """Every pack of the named product, in file order, whatever size the name gives."""
        packs, _ = self._look_up(name)
        return list(packs.values())

    def suggest(self, name: str, limit: int = 3) -> list[Item]:
        """Near misses, best first. Offer them to the customer; never use one in their place."""
        words, size = split_name(name)
        if not words or limit < 1:
            return []
        scores = self._words.closest(words, limit)
        # The name as a whole counts too, since "toordaal" shares no word with "toor dal".
        for product, likeness in misspellings(product_key(words), list(self._packs)):
            scores[product] = max(scores.get(product, 0), likeness * len(words.split()))
        ranked = sorted(
            (
                ((-score, len(product), pack != size), item)
                for product, score in scores.items()
                for pack, item in self._packs[product].items()
            ),
            key=lambda pair: pair[0],
        )
        return [item for _, item in ranked[:limit]]

    def _look_up(self, name: str) -> tuple[dict[str, Item], str]:
        words, size = split_name(name)
        return self._packs.get(product_key(words), {}) if words or size else {}, size
