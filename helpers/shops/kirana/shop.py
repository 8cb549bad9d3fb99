"""What the kirana's tools do, and when the real data forbids it."""

from pathlib import Path
from typing import Any

from helpers.shops.kirana.not_found import refusal
from helpers.shops.money import rounded
from helpers.shops.shopfile import Item, ShopFile, ShopFileError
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
        raise refusal(shelf, item)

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
