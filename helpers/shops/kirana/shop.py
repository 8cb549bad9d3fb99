"""What the kirana's tools do, and when the real data forbids it."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from helpers.shops.kirana.shopping_list import lines_of, matches
from helpers.shops.money import rounded
from helpers.shops.shopfile import Item, Shelf, ShopFile, ShopFileError, item_key, without_size
from helpers.tools import Rejected, Source, Write

GST_PERCENT = 5  # for an item that the file gives no rate
MOST_LISTED = 5
Result = dict[str, Any]


class Kirana:
    def __init__(self, path: str | Path, columns: Mapping[str, str] | None = None) -> None:
        self.file = ShopFile(path, columns)
        self.last_read = self.file.shelf()  # a bad file is refused now, not in mid-turn

    def shelf(self) -> Shelf:
        """For reading a question: if the file has just broken, it is the tools that will say so."""
        with suppress(ShopFileError):
            self.last_read = self.file.shelf()
        return self.last_read

    def search(self, item: str) -> list[Item]:
        shelf = self.file.shelf()
        if found := matches(shelf, item):
            return found
        raise not_found(shelf, item)

    def find(self, item: str) -> Item:
        """The one item that is meant. Among several, the customer chooses: code never does."""
        found = self.search(item)
        exact = self.file.shelf().find(item)
        if exact and item_key(exact.name) == item_key(item):
            return exact
        if len(found) == 1:
            return found[0]
        more = f", or one of {len(found) - MOST_LISTED} more" if found[MOST_LISTED:] else ""
        choices = [each.name for each in found[:MOST_LISTED]]
        raise Rejected(f"Which one do you mean: {' or '.join(choices)}{more}?", choices=choices)

    def lookup_item(self, item: str) -> Result:
        found = self.search(item)
        rows = [{"item": i.name, "price_rupees": i.price, "packs_left": i.qty} for i in found]
        more = {"more": len(rows) - MOST_LISTED} if rows[MOST_LISTED:] else {}
        return {"matches": rows[:MOST_LISTED], **more}

    def check_newest(self, message: str, item: str, qty: int) -> None:
        """After "change that to 5", the earlier 4 is still in the chat, but is no longer wanted."""
        if Source("number").was_heard(qty, message):
            return
        found = self.find(item)
        lines = lines_of(self.shelf(), message)
        if any(line.counts and (found in line.items or not line.items) for line in lines):
            # No second try: a model that is told to change its number may take any other.
            raise Rejected(f"How many packs of {found.name} do you mean?")

    def check_bill(self, item: str, qty: int) -> None:
        found = self.find(item)
        if found.qty == 0:
            raise Rejected(f"{found.name} is sold out.", item=found.name, packs_left=0)
        if qty > found.qty:
            message = f"Cannot bill {qty} x {found.name}: only {found.qty} in stock."
            raise Rejected(message, item=found.name, packs_left=found.qty)

    def bill_total(self, item: str, qty: int) -> Result:
        found = self.find(item)
        percent = self.file.shelf().gst.get(found.name, GST_PERCENT)
        return {
            "item": found.name,
            "qty": qty,
            "price_rupees": found.price,
            "gst_percent": percent,
            "total_rupees": rounded(found.price * qty * (100 + percent) / 100),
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


def not_found(shelf: Shelf, item: str) -> Rejected:
    """A search can miss, so this never says that the shop does not sell it."""
    near = (matches(shelf, without_size(item)) or shelf.suggest(item))[:3]
    fact = f'I found nothing for "{item}".'
    fact += f" Did you mean {' or '.join(each.name for each in near)}?" if near else ""
    lines = lines_of(shelf, item)
    if len(lines) > 1 or any(line.counts for line in lines):
        advice = "item must be one name, with no quantity. Give a quantity to bill_total as qty."
        return Rejected(advice, retry=True, fact=fact)
    return Rejected(fact, found=0)
