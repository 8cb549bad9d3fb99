"""What the kirana says about a name that is not on its shelf. It never substitutes."""

import re
from difflib import SequenceMatcher

from helpers.loop.numbers import numbers_in, tidy
from helpers.shops.shopfile import Shelf, item_key, without_size
from helpers.tools import Rejected

PACKS = r"\b(?:x|of|packs?|packets?|bags?|bottles?|bars?|boxe?s?|pieces?)\b"


def refusal(shelf: Shelf, name: str) -> Rejected:
    return _quantity_in_name(shelf, name) or _other_size(shelf, name) or _not_sold(shelf, name)


def _quantity_in_name(shelf: Shelf, name: str) -> Rejected | None:
    """Models sometimes pass "a dozen bath soap" as the item."""
    text = tidy(name)
    for number in numbers_in(text):
        rest = re.sub(rf"(?<![\d.]){re.escape(number.text)}(?![\w.])|{PACKS}", " ", text)
        if not number.is_size and (item := shelf.find(rest)):
            return Rejected(
                f"Call bill_total with item '{item.name}' and qty {number.signed}.", retry=True
            )
    return None


def _other_size(shelf: Shelf, name: str) -> Rejected | None:
    packs = [item.name for item in shelf.sizes(name)[:5]]
    if not packs:
        return None
    sizes = " or ".join(packs)
    if item_key(name) == item_key(without_size(name)):
        return Rejected(f"Which size do you want: {sizes}?")
    fact = f"We have nothing called {name}. Did you mean {sizes}?"
    if len(packs) > 1:
        return Rejected(fact)
    # Small models garble pack sizes, so this one is worth another try.
    return Rejected(f"Unknown item. Use item '{sizes}'.", retry=True, fact=fact)


def _not_sold(shelf: Shelf, name: str) -> Rejected:
    message = f"We do not sell {name}."
    near = [item.name for item in shelf.suggest(name)]
    if not near:
        return Rejected(message)
    if _is_misspelling(name, near[0]):
        message = f"We have nothing called {name}. Did you mean {near[0]}?"
        return Rejected(message, did_you_mean=near[0])
    return Rejected(message, fact=f"{message} Did you mean {' or '.join(near)}?", similar=near)


def _is_misspelling(typed: str, name: str) -> bool:
    """True for "suger" or just "oil", but not for "brown sugar", which is another product."""
    typed, name = without_size(typed).casefold(), without_size(name).casefold()
    close = SequenceMatcher(None, typed, name).ratio() >= 0.75
    return typed in name or (close and len(typed.split()) <= len(name.split()))
