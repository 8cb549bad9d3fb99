"""For any shop file, an update changes one quantity and nothing else, or is refused.

Each file is written from known items, so the reader is judged against those, not against itself.
"""

import csv
import io
import random
import re
from collections import Counter
from decimal import Decimal

from helpers.shops.shopfile import Item, ShopFile, ShopFileError

NAMES = ["rice 5kg", "café 14", "7UP 750ml", 'pipe 5"', "tea, loose", "a;b|c", "दाल", "Haldiram’s"]
NOTES = ["", "", "new", "14 left", "a,b;c", 'say "14"', "two\nlines", "two\r\nlines", "é\t14"]
HEADINGS = {
    "item": ["item", "Item Name", "Particulars"],
    "price": ["price", "Rate", "Selling Price (Rs)"],
    "qty": ["qty", "Closing Stock"],
    "gst": ["GST %"],
    "notes": ["notes", "Supplier"],
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
AMOUNTS = [0, 2, 14, 14, 37, 450, 1400, 2450, 125000]


class Shop:
    """A shop, and one way of saving it. A careless one leaves out quote marks and empty cells."""

    def __init__(self, rng):
        self.encoding, self.separator = rng.choice(ENCODINGS), rng.choice(",,;\t|")
        self.ending = rng.choice(["\n", "\r\n", "\r"])
        self.quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        self.careless = rng.random() < 0.2
        self.roles = ["item", "price", "qty", *rng.sample(["gst", "notes"], rng.randrange(3))]
        rng.shuffle(self.roles)
        if self.careless:
            self.separator, self.roles = ",", ["item", *rng.sample(["price", "qty"], 2), "notes"]
        self.above = [["Stock, March"], []][: rng.randrange(3)]
        self.above.append([rng.choice(HEADINGS[role]) for role in self.roles])
        self.total = rng.choice(["", "Total:"])
        self.price_form = rng.choice(["{}", "{:,}", "{:.2f}", "Rs. {:,.2f}", "{}/-"])
        self.qty_form = rng.choice(["{}", "{:,}", "{}.00", "{} Nos", " {} "])
        names = [name for name in NAMES if name != "दाल" or self.encoding != "cp1252"]
        self.items = [
            Item(name, Decimal(rng.choice(AMOUNTS)), rng.choice(AMOUNTS))
            for name in rng.sample(names, rng.randint(1, 4))
        ]
        self.notes = ["" if self.careless else rng.choice(NOTES) for _ in self.items]
        self.gst = {item.name: rng.choice([0, 5, 18]) for item in self.items}

    def saved(self, updated=None):
        rows = []
        for item, note in zip(self.items, self.notes, strict=True):
            qty = self.qty_form.format(item.qty)
            if updated and updated.name == item.name:
                qty = re.sub(r"[\d,]+", r"<\g<0>>", qty, count=1)  # marked, but quoted as before
            price, gst = self.price_form.format(item.price), self.gst[item.name]
            cells = {"item": item.name, "price": price, "qty": qty, "gst": gst, "notes": note}
            rows.append([cells[role] for role in self.roles])
        if self.careless:
            rows = [[row[0], *",".join(row[1:3]).split(",")] for row in rows]
        rows.append([self.total if role == "item" else "" for role in self.roles])
        text = io.StringIO()
        dialect = {"delimiter": self.separator, "quoting": self.quoting, "lineterminator": "\r\n"}
        for row in self.above + rows:
            csv.writer(text, **dialect).writerow(row)
            text.seek(text.tell() - 2)
            text.write(self.ending)
            text.truncate()
        return re.sub("<.*?>", lambda _: str(updated.qty), text.getvalue()).encode(self.encoding)


def test_an_update_changes_one_quantity_and_nothing_else_or_is_refused(tmp_path):
    path, outcomes = tmp_path / "shop.csv", Counter()
    for seed in range(500):
        rng = random.Random(seed)
        shop = Shop(rng)
        path.write_bytes(shop.saved())
        file, seen, qty = ShopFile(path), rng.choice(shop.items), rng.choice([1, 7, 250, 9000])
        try:
            assert file.shelf().items == shop.items, seed
            assert file.shelf().gst == (shop.gst if "gst" in shop.roles else {}), seed
            updated = file.set_qty(seen, qty)
        except ShopFileError:
            outcomes["refused"] += 1
            assert path.read_bytes() == shop.saved(), seed
        else:
            outcomes["updated"] += 1
            assert updated == seen._replace(qty=qty), seed
            assert path.read_bytes() == shop.saved(updated), seed
    assert outcomes["updated"] > 400 and outcomes["refused"] > 20, outcomes
