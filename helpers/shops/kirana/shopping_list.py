"""Cutting a customer's message into lines, to keep the model's calls to what was asked.

Only a model's call makes a bill. At worst this reading costs a request, or a needless "Left out".
"""

import re
from dataclasses import dataclass
from decimal import Decimal

from helpers.loop.choice import NO_TOOL
from helpers.shops.shopfile import Item, Shelf, without_size
from helpers.tools import Call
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
        lines += [_line(shelf, " ".join(each) if cuts else part.strip()) for each in pieces if each]
    return lines


def _line(shelf: Shelf, text: str) -> Line:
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


def left_out(shelf: Shelf, question: str, calls: list[Call]) -> list[str]:
    """The lines that ask for something, and that no call is about."""
    calls = [c for c in calls if isinstance(c.arguments, dict) and "item" in c.arguments]
    calls = [c for c in calls if not c.repeat and (c.fact or not c.to_correct)]
    is_basket = any(call.name == "bill_total" for call in calls)
    lines = lines_of(shelf, in_digits(shelf, question))

    def asks(line: Line) -> bool:
        if not line.items:  # "3 shampoo" belongs to a basket, though the shop has none
            return is_basket and bool(line.counts) and 0 < len(line.words) <= 2
        words = [word for word in line.words if len(word) > 2]
        mostly_a_name = 2 * sum(map(shelf.has_word, words)) > len(words)
        return bool(line.counts or mostly_a_name or re.search(EITHER, question, re.IGNORECASE))

    def deals_with(call: Call, line: Line) -> bool:
        item = str(call.arguments["item"])
        meant = set(matches(shelf, item)) or _line(shelf, item).items
        if not (meant & line.items or set(words_in(item)) <= set(words_in(line.text))):
            return False
        needs_a_bill = call.outcome == "ran" and (line.is_order or (is_basket and line.counts))
        return not needs_a_bill or call.writes or call.arguments.get("qty") in line.counts

    if not calls:
        return [line.text for line in lines if len(line.items) == 1 or asks(line)]
    asking = [line for line in lines if (asks(line) if lines[1:] else line.is_order)]
    missed = [line for line in asking if not any(deals_with(call, line) for call in calls)]
    # In "4 of those", only the quantity ties a call to its line.
    spare = [c for c in calls if not any(line.counts and deals_with(c, line) for line in asking)]
    quantities = [[call.arguments.get("qty")] for call in spare]
    return [line.text for line in missed if line.items or line.counts not in quantities]


def rules_out(shelf: Shelf, text: str) -> set[str]:
    """A text that names a product is not small talk. One that only orders is not a look-up."""
    asked = [line for part in left_out(shelf, text, []) for line in lines_of(shelf, part)]
    if not asked:
        return set()
    return {NO_TOOL.name, *(["lookup_item"] if all(line.is_order for line in asked) else [])}
