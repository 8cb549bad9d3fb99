"""Comparing a message's lines with the model's calls, so that a basket never silently loses one.

Only a model's call makes a bill. At worst this reading costs a request, or a needless "Left out".
"""

import re

from helpers.loop.choice import NO_TOOL
from helpers.shops.kirana.shopping_list import EITHER, Line, in_digits, lines_of, matches, read_line
from helpers.shops.shopfile import Shelf
from helpers.tools import Call
from helpers.tools.words import words_in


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
        meant = set(matches(shelf, item)) or read_line(shelf, item).items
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
