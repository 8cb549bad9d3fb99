"""Cutting a customer's message into lines, each with its counts and the items it could mean."""

import re
from dataclasses import dataclass
from decimal import Decimal

from helpers.shops.shopfile import Item, Shelf, without_size
from helpers.tools.words import HINDI_NUMBERS, numbers_in, words_in

EITHER = r"\b(?:or|ya|vs|than)\b"
BREAK = rf"(?i)[;+&\n?!]|[.,](?!\d)|(?<!\d),|\b(?:and|aur|plus)\b|{EITHER}"
PACKING = r"(?i)\b(?:x|of|nos|(?:pack|packet|pkt|bag|bottle|jar|bar|tin|tube|piece)s?|box(?:es)?)\b"


@dataclass
class Line:
    text: str
    words: list[str]  # less pack sizes and packing
    counts: list[Decimal]
    items: set[Item]  # what it could mean, going by those of its words that the shop knows
    is_order: bool  # a count comes straight before a product: "2 butter", but not "5 Star"


def matches(shelf: Shelf, name: str) -> list[Item]:
    """Search as a shopkeeper would: "jam jars" is jam, unless the shop sells jam jars."""
    return shelf.search(name) or shelf.search(re.sub(PACKING, " ", name.replace("_", " ")))


def lines_of(shelf: Shelf, message: str) -> list[Line]:
    """For example, "2 butter 1 bread, and jam" is three lines."""
    lines = []
    for part in re.split(BREAK, message):
        words = without_size(part).split()
        cuts = [n for n in range(len(words)) if _counts(shelf, words, n)]
        cuts = [n for n in cuts if n - 1 not in cuts]  # "two dozen" is one count
        count_comes_last = len(words) - 1 in cuts  # "butter 2 bread 1"
        cuts = [n + 1 for n in cuts[:-1]] if count_comes_last else cuts[1:]
        pieces = [words[a:b] for a, b in zip([0, *cuts], [*cuts, len(words)], strict=True)]
        lines += [
            read_line(shelf, " ".join(each) if cuts else part.strip()) for each in pieces if each
        ]
    return lines


def read_line(shelf: Shelf, text: str) -> Line:
    words = re.sub(PACKING, " ", without_size(text)).split()
    counted = [n for n in range(len(words)) if _counts(shelf, words, n)]
    counts = numbers_in(" ".join(words[n] for n in counted))
    items = set(shelf.search(" ".join(word for word in words if shelf.has_word(word))))
    is_order = any(shelf.has_word(word) for n in counted for word in words[n + 1 : n + 2])
    return Line(text, [w for n, w in enumerate(words) if n not in counted], counts, items, is_order)


def _counts(shelf: Shelf, words: list[str], n: int) -> bool:
    if not numbers_in(words[n]):
        return False
    following = "".join(words[n + 1 : n + 2])
    if words[n].casefold() in ("do", "one"):  # not numbers in "do you have the brown one?"
        return _is_goods(shelf, following)
    pair = " ".join(words_in(f"{words[n]} {following}"))
    return not any(pair in " ".join(words_in(item.name)) for item in shelf.search(pair))


def _is_goods(shelf: Shelf, word: str) -> bool:
    return shelf.has_word(word) or bool(re.match(PACKING, word))


def in_digits(shelf: Shelf, message: str) -> str:
    """A small model reads "teen agarbatti" as 13 of them, or as one word. It can read "3"."""

    def digits(found: re.Match[str]) -> str:
        number = HINDI_NUMBERS.get(found[1].casefold())
        return str(number) if number and _is_goods(shelf, found[2]) else found[1]

    return re.sub(r"(?<!\S)(\S+)(?= +(\S+))", digits, message)
