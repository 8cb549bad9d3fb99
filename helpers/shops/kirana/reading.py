"""Reading an answer as a shopkeeper would: which item is each part of it about?"""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

from helpers.loop.evidence import Evidence
from helpers.loop.numbers import tidy
from helpers.loop.wording import statements
from helpers.shops.shopfile import Shelf, item_key, without_size
from helpers.tools import Call

WORD = re.compile(r"[\w\u0900-\u097f]+(?:[.']\w+)*")
JOIN = re.compile(r"(;|,(?!\d)| - |—|\b(?:but|while|whereas|however|although|though|and)\b)")
LONGEST_NAME = 6  # words


@dataclass(eq=False)
class Known:
    """What the results say about one item. None means that they do not say."""

    name: str
    sold: bool = True  # False for a name that the shop does not have
    in_stock: bool | None = None
    price: Decimal | None = None
    left: Decimal | None = None
    was: Decimal | None = None  # the count before an update
    bills: list[dict[str, Decimal]] = field(default_factory=list)
    meant: str = ""  # for a misspelt name, the item that was suggested

    @cached_property
    def product(self) -> str:
        """The name as an answer would write it, less the pack size."""
        return tidy(without_size(self.name))

    def learn(self, result: dict[str, Any]) -> None:
        figures = {k: Decimal(str(v)) for k, v in result.items() if isinstance(v, int | float)}
        self.price = figures.get("price_rupees", self.price)
        self.was = figures.get("old_qty", self.was)
        if result.get("status") == "sold out":
            self.left = Decimal(0)
        self.left = figures.get("packs_left", figures.get("new_qty", self.left))
        if "total_rupees" in figures:
            self.bills.append(figures)
        self.in_stock = self.left > 0 if self.left is not None else bool(self.bills) or None


@dataclass
class Part:
    """A stretch of a sentence, and the items that it speaks of."""

    text: str
    items: list[Known]
    named: bool  # False if it says only "it", or nothing


class Reading:
    def __init__(self, shelf: Shelf, text: str, evidence: Evidence) -> None:
        self.shelf, self.text, self.evidence = shelf, text, evidence
        self.question = evidence.questions[-1]
        self.known: dict[str, Known] = {}
        self._item = cache(self._item_called)  # the checks ask about the same phrases many times
        self.topic: list[Known] = []  # what "it" means at the start
        recent = evidence.recent or evidence.calls[-1:]
        for call in evidence.calls:
            item = self._learn(call)
            if item and item not in self.topic and any(call is each for each in recent):
                self.topic.append(item)
        self.parts = self._split()

    def _learn(self, call: Call) -> Known | None:
        arguments, result = call.arguments, call.result
        if call.outcome not in ("ran", "rejected") or not call.fact or not isinstance(result, dict):
            return None
        if isinstance(result.get("item"), str):
            item = self.known.setdefault(item_key(result["item"]), Known(result["item"]))
            item.learn(result)
            return item
        name = arguments.get("item") if isinstance(arguments, dict) else None
        if (
            isinstance(name, str)
            and name.strip()
            and name in call.fact
            and not self.shelf.find(name)
        ):
            needs_a_size = name == without_size(name) and bool(self.shelf.sizes(name))
            missing = Known(name, sold=needs_a_size, meant=result.get("did_you_mean", ""))
            return self.known.setdefault(item_key(name), missing)
        return None

    def named_in(self, text: str) -> list[tuple[str, Known]]:
        """The items that a text names, each with the words used. The longest name wins."""
        words, found, at = list(WORD.finditer(text)), [], 0
        while at < len(words):
            ends = range(min(at + LONGEST_NAME, len(words)), at, -1)
            spans = ((end, text[words[at].start() : words[end - 1].end()]) for end in ends)
            end, item = next(((e, i) for e, s in spans if (i := self._item(s))), (at + 1, None))
            if item:
                found.append((text[words[at].start() : words[end - 1].end()], item))
            at = end
        return found

    def _item_called(self, phrase: str) -> Known | None:
        if not re.search(r"[^\W\d]{2}", without_size(phrase)) or re.search(r",(?!\d)|;", phrase):
            return None
        key = item_key(phrase)
        if key in self.known:
            return self.known[key]
        forms = {phrase, phrase.removesuffix("s"), phrase + "s"}
        if on_shelf := next(filter(None, map(self.shelf.find, forms)), None):
            return self.known.get(item_key(on_shelf.name)) or Known(on_shelf.name)
        if self.shelf.sizes(phrase) and key != item_key(without_size(phrase)):
            return Known(phrase, sold=False)  # a pack size that the shop does not have
        # "oil" or "sunflower oil" will do for "sunflower oil 1l", if nothing else is in question.
        fits = [
            item
            for item in self.known.values()
            if any(f" {item.product}".endswith(f" {form}") for form in forms)
        ]
        return ([item for item in fits if item.sold] or fits)[0] if fits else None

    def _split(self) -> list[Part]:
        parts: list[Part] = []
        subject = self.topic
        for sentence in statements(self.text):
            here = self._parts_of(sentence)
            named = [item for part in here for item in part.items]
            for part in here:
                part.items = part.items or named or subject
            parts += here
            subject = named or subject
        return parts

    def _parts_of(self, sentence: str) -> list[Part]:
        parts: list[Part] = []
        waiting: list[Known] = []  # in "rice and tea are in stock", rice waits for its verb
        pieces = JOIN.split(sentence)
        for joiner, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
            mentions = self.named_in(piece)
            items = list({item.name: item for _, item in mentions}.values())
            rest = piece
            for words, _ in mentions:
                rest = rest.replace(words, "", 1)
            if items and not re.search(r"\w", re.sub(r"\b(?:both|the|or)\b", "", rest)):
                waiting += items
            elif items or (waiting and piece.strip()):
                parts.append(Part(piece, waiting + items, named=True))
                waiting = []
            elif parts and parts[-1].named and not re.search(r"\b(?:both|they)\b", piece):
                parts[-1].text += joiner + piece
            else:
                parts.append(Part(piece, [], named=False))
        if parts:  # in "we have rice and tea", tea shares the verb before it
            parts[-1].items += waiting
        return parts
