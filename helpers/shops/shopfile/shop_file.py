"""A shop file that stays in use: always current, and safe to update."""

import threading
from contextlib import suppress
from pathlib import Path

from .amounts import MAX_NUMBER
from .edit import with_qty
from .errors import RowChanged, ShopFileError, problem, quoted
from .items import Item
from .reader import Reading, parse
from .saving import replace, writing
from .shelf import Shelf
from .source import read_bytes


class ShopFile:
    """One CSV file on disk. Threads may share a ShopFile, and processes may share the file."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().absolute()
        self._reading: Reading | None = None
        self._lock = threading.Lock()

    def shelf(self) -> Shelf:
        """What the file says now. It is parsed again only if it has changed."""
        return self._read().shelf

    def set_qty(self, seen: Item, new_qty: int) -> Item:
        """Change one quantity and return the new row, provided that the row is still `seen`."""
        if type(new_qty) is not int or not 0 <= new_qty <= MAX_NUMBER:
            rule = f"Give a whole number from 0 to {MAX_NUMBER:,}."
            raise problem(self.path, f"{new_qty!r} cannot be a quantity. {rule}")
        self._read()  # a missing or broken file is reported before a lock file is made for it
        target = self.path.resolve()
        with writing(target):
            reading = self._read()
            self._check_unchanged(seen, reading.shelf.find(seen.name))
            updated = seen._replace(qty=new_qty)
            if updated != seen:
                draft = self._proofread(with_qty(reading, seen, new_qty), reading, seen, updated)
                replace(target, draft.data)
                self._reading = draft
        return updated

    def _proofread(self, data: bytes, reading: Reading, seen: Item, updated: Item) -> Reading:
        """Parse the new bytes before they are saved, and insist that only one item differs."""
        expected = [updated if item == seen else item for item in reading.shelf.items]
        with suppress(ShopFileError):
            draft = parse(self.path, data)
            if draft.shelf.items == expected:
                return draft
        raise problem(
            self.path,
            f"after updating {quoted(seen.name)}, the rest of the file would not read the same. "
            "Nothing was changed. Write its numbers with no thousands marks, like 1250.",
        )

    def _read(self) -> Reading:
        with self._lock:
            # Compare the bytes: a quick edit can leave the file's size and time as they were.
            data = read_bytes(self.path)
            if self._reading is None or self._reading.data != data:
                self._reading = parse(self.path, data)
            return self._reading

    def _check_unchanged(self, seen: Item, now: Item | None) -> None:
        if now == seen:
            return
        change = "is no longer in the file"
        if now and now.name == seen.name:
            change = (
                f"had price {seen.price} and quantity {seen.qty}, "
                f"but now has price {now.price} and quantity {now.qty}"
            )
        fix = "Nothing was changed. Look at the item again, then ask again."
        raise RowChanged(f"{self.path}: {quoted(seen.name)} {change}. {fix}")
