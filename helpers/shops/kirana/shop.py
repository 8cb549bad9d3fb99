"""What the kirana's tools do, and when the real data forbids it."""

from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from helpers.shops.money import rounded
from helpers.shops.shopfile import Item, ShopFile, ShopFileError, item_key, without_size
from helpers.tools import Rejected, Write

GST_PERCENT = 5
Result = dict[str, Any]


class Kirana:
    def __init__(self, path: str | Path) -> None:
        self.file = ShopFile(path)
        self.file.shelf()  # a bad file is refused now, not in the middle of a turn

    def find(self, item: str) -> Item:
        """The item with this name. A near miss is suggested, never used in its place."""
        shelf = self.file.shelf()
        if found := shelf.find(item):
            return found
        if sizes := " or ".join(each.name for each in shelf.sizes(item)[:5]):
            if item_key(item) == item_key(without_size(item)):
                raise Rejected(f"Which size do you want: {sizes}?")
            fact = f"We do not sell {item}. It comes as {sizes}."
            if len(shelf.sizes(item)) > 1:
                raise Rejected(fact)
            # Small models garble pack sizes, so this one is worth another try.
            raise Rejected(f"Unknown item. Use item '{sizes}'.", retry=True, fact=fact)
        near = [each.name for each in shelf.suggest(item)]
        if near and _is_misspelling(item, near[0]):
            message = f"We have nothing called {item}. Did you mean {near[0]}?"
            raise Rejected(message, did_you_mean=near[0])
        message = f"We do not sell {item}."
        if near:
            raise Rejected(
                message, fact=f"{message} Did you mean {' or '.join(near)}?", similar=near
            )
        raise Rejected(message)

    def lookup_item(self, item: str) -> Result:
        found = self.find(item)
        result = {"item": found.name, "price_rupees": found.price}
        if found.qty == 0:  # told "0", a small model often says "yes, available"
            return {**result, "status": "sold out"}
        return {**result, "status": "in stock", "packs_left": found.qty}

    def check_bill(self, item: str, qty: int) -> None:
        found = self.find(item)
        if found.qty == 0:
            raise Rejected(f"{found.name} is sold out.", item=found.name, status="sold out")
        if qty > found.qty:
            message = f"Cannot bill {qty}: only {found.qty} of {found.name} in stock."
            raise Rejected(message, item=found.name, packs_left=found.qty)

    def bill_total(self, item: str, qty: int) -> Result:
        found = self.find(item)
        before = rounded(found.price * qty)
        total = rounded(found.price * qty * (100 + GST_PERCENT) / 100)
        return {
            "item": found.name,
            "qty": qty,
            "price_rupees": found.price,
            "before_gst_rupees": before,
            "gst_rupees": total - before,
            "total_rupees": total,
        }

    def prepare_update(self, item: str, new_qty: int) -> Write:
        """The change, ready to approve. It is refused if the row changes in the meantime."""
        seen = self.find(item)

        def perform() -> Result:
            try:
                self.file.set_qty(seen, new_qty)
            except ShopFileError as error:
                raise Rejected(f"Not done. {error}") from None
            return {"item": seen.name, "old_qty": seen.qty, "new_qty": new_qty, "status": "updated"}

        return Write(f"change the stock of {seen.name} from {seen.qty} to {new_qty}", perform)

    def update_stock(self, item: str, new_qty: int) -> Result:
        return self.prepare_update(item, new_qty).perform()


def _is_misspelling(typed: str, name: str) -> bool:
    """True for "suger" or just "oil", but not for "brown sugar", which is another product."""
    typed, name = without_size(typed).casefold(), without_size(name).casefold()
    close = SequenceMatcher(None, typed, name).ratio() >= 0.75
    return typed in name or (close and len(typed.split()) <= len(name.split()))
