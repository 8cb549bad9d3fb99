"""Cutting a customer's message into lines, only to notice a line that no call has dealt with."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from helpers.shops.shopfile import Item, Shelf, without_size
from helpers.tools import Call
from helpers.tools.words import numbers_in, words_in

BREAK = re.compile(r"[;+&\n?!]|[.,](?!\d)|(?<!\d),|\b(?:and|aur|or|ya|vs|plus)\b", re.IGNORECASE)
PACKING = re.compile(
    r"\b(?:x|nos|(?:pack|packet|pkt|bag|bottle|jar|bar|tin|tube|piece)s?|box(?:es)?)\b",
    re.IGNORECASE,
)
MOST_LINES = 40


@dataclass
class Line:
    text: str
    counts: list[Decimal]  # the numbers in it that are no pack size


def matches(shelf: Shelf, name: str) -> list[Item]:
    """Search as a shopkeeper would: "jam jars" is jam, unless the shop sells jam jars."""
    return shelf.search(name) or shelf.search(PACKING.sub(" ", name))


def counts_in(text: str) -> list[Decimal]:
    # "Do" is two in Hindi, but far more often it is not a number at all.
    return numbers_in(re.sub(r"(?i)\bdo\b", "", without_size(text)))


def lines_of(message: str) -> list[Line]:
    """For example, "2 butter 1 bread, and jam" is three lines."""
    lines = []
    for part in BREAK.split(message):
        words = part.split()
        cuts = [n for n in range(len(words)) if _is_count(words, n)]
        cuts = [n for n in cuts if n - 1 not in cuts]  # "two dozen" is one count
        if cuts and len(words) - cuts[-1] == 1:  # "butter 2 bread 1"
            cuts = [n + 1 for n in cuts[:-1]]
        else:
            cuts = cuts[1:]
        for start, end in zip([0, *cuts], [*cuts, len(words)], strict=True):
            if text := " ".join(words[start:end]):
                lines.append(Line(text, counts_in(text)))
    return lines[:MOST_LINES]


def _is_count(words: list[str], n: int) -> bool:
    pair = " ".join(words[n : n + 2])
    return bool(counts_in(words[n])) and without_size(pair).startswith(words[n].strip("-"))


def left_out(shelf: Shelf, question: str, calls: list[Call]) -> list[str]:
    """The lines that ask for something, and that no call is about."""
    calls = [c for c in calls if isinstance(c.arguments, dict) and "item" in c.arguments]
    calls = [c for c in calls if not c.repeat and (c.fact or not c.to_correct)]
    lines = lines_of(question)
    if len(lines) == 1:
        return []
    is_basket = any(call.name == "bill_total" for call in calls)
    asking = [line for line in lines if _asks(shelf, line, is_basket)]
    deals = partial(_deals_with, shelf, is_basket)
    missed = [line for line in asking if not any(deals(call, line) for call in calls)]
    # In "4 of those", or a name that the model translated, only the quantity ties call to line.
    spare = [c for c in calls if not any(line.counts and deals(c, line) for line in asking)]
    quantities = [[call.arguments.get("qty")] for call in spare]
    return [m.text for m in missed if _named(shelf, m.text) or m.counts not in quantities]


def _named(shelf: Shelf, text: str) -> set[Item]:
    """What a text could mean, going by those of its words that the shop knows."""
    words = (word for word in words_in(without_size(text)) if not word.isdigit())
    return set(shelf.search(" ".join(word for word in words if shelf.has_word(word))))


def _asks(shelf: Shelf, line: Line, is_basket: bool) -> bool:
    """A line asks for something if it is mostly a product's name, or gives one a quantity."""
    words = [w for w in PACKING.sub(" ", without_size(line.text)).split() if not counts_in(w)]
    if _named(shelf, line.text):
        known = [word for word in words if _named(shelf, word)]
        return bool(line.counts) or 2 * len(known) >= len(words)
    return is_basket and bool(counts_in(line.text.split()[0])) and 0 < len(words) <= 2


def _deals_with(shelf: Shelf, is_basket: bool, call: Call, line: Line) -> bool:
    item = str(call.arguments["item"])
    own_words = set(words_in(without_size(item)))
    meant = set(matches(shelf, item)) or _named(shelf, item)
    named = _named(shelf, line.text)
    qty = call.arguments.get("qty", call.arguments.get("new_qty"))
    if not (meant & named or own_words <= set(words_in(line.text))):
        return False
    counts = [n for n in line.counts if str(n) not in own_words]  # as in "5 star"
    return not (is_basket and counts) or qty in counts or call.outcome != "ran"
