"""A shop file that stays in use: always current, and changed one quantity at a time."""

import codecs
import glob
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from helpers.files import replace

from .cells import MAX_NUMBER
from .errors import RowChanged, ShopFileError, problem, quoted
from .reader import Reading, parse, read_bytes
from .shelf import Item, Shelf

LOCK_WAIT_SECONDS = 20


class ShopFile:
    """One CSV file on disk. Threads may share a ShopFile, and processes may share the file."""

    def __init__(self, path: str | Path, columns: Mapping[str, str] | None = None) -> None:
        self.path = Path(path).expanduser().absolute()
        self._columns = dict(columns or {})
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
        with _writing(self.path.resolve()):
            reading = self._read()
            now = next((item for item in reading.shelf.items if item.name == seen.name), None)
            if now != seen:
                change = f"now has price {now.price} and quantity {now.qty}" if now else "is gone"
                fix = "Nothing was changed. Look at the item again, then ask again."
                raise RowChanged(f"{self.path}: {quoted(seen.name)} {change}. {fix}")
            if new_qty != seen.qty:
                draft = self._draft(reading, seen, new_qty)
                replace(self.path, draft.data)
                self._reading = draft
        return seen._replace(qty=new_qty)

    def _draft(self, reading: Reading, seen: Item, new_qty: int) -> Reading:
        """Parse the new bytes before they are saved, and insist that only one item differs."""
        expected = reading.shelf.items.copy()
        place = expected.index(seen)
        expected[place] = seen._replace(qty=new_qty)
        cause = "Write its numbers with no thousands marks, like 1250."
        try:
            draft = parse(self.path, _with_qty(reading, place, new_qty), self._columns)
            if (draft.shelf.items, draft.shelf.gst) == (expected, reading.shelf.gst):
                return draft
        except ShopFileError as error:
            cause = f"It would be refused: {str(error).removeprefix(str(self.path)).lstrip(',: ')}"
        change = f"after updating {quoted(seen.name)}, the file would not read the same."
        raise problem(self.path, f"{change} Nothing was changed. {cause}")

    def _read(self) -> Reading:
        with self._lock:
            # Compare the bytes: a quick edit can leave the file's size and time as they were.
            data = read_bytes(self.path)
            if self._reading is None or self._reading.data != data:
                self._reading = parse(self.path, data, self._columns)
            return self._reading


def _with_qty(reading: Reading, place: int, new_qty: int) -> bytes:
    """The file's bytes with one quantity replaced. "14.00 Nos" keeps its ".00 Nos"."""
    rest = "".join(reading.lines[reading.first_lines[place] :])
    separator, column = reading.header.separator, reading.header.qty
    cell = rf' *(?:"[^"]*(?:""[^"]*)*"?)?[^{separator}\r\n]*'  # the csv module gives no places
    found = re.match(rf"(?:(?>{cell})[{separator}]){{{column}}}({cell})", rest)
    number = found and re.compile(r"\.?\d(?:[\d.,'’\s]*\d)?").search(rest, *found.span(1))
    assert number, "the reader found a number in this cell"

    codec = reading.encoding
    if codec == "utf_16":  # name the byte order, or each piece would get its own byte-order mark
        codec = "utf_16_be" if reading.data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    # Measure from the end of the file, so that a byte-order mark at its start does not matter.
    before = len(reading.data) - len(rest[number.start() :].encode(codec))
    after = before + len(re.sub(r"[.,]00?$", "", number[0]).encode(codec))
    return reading.data[:before] + str(new_qty).encode(codec) + reading.data[after:]


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Hold the right to change `path`, and put any refusal by the system into plain words."""
    from filelock import FileLock, Timeout

    def refusal(cause: str, fix: str) -> ShopFileError:
        return problem(path, f"{cause}. Nothing was changed. {fix}.")

    try:
        # Swapping files would get past a read-only flag, and os.access alone lets root through.
        if not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK):
            raise refusal("the file is read-only", "Allow writing to it, or work on a copy")
        for program, mark in (("Excel", f"~${path.name}"), ("LibreOffice", f".~lock.{path.name}#")):
            if path.with_name(mark).exists():
                cause = f"the file is open in {program}, and saving it there would undo this update"
                raise refusal(cause, f"Close it and try again. If it is closed, delete {mark}")
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_WAIT_SECONDS):
            for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 12}.tmp"):
                with suppress(OSError):
                    draft.unlink()  # left by a writer that was killed
            yield
    except Timeout:
        cause = f"another program has been updating it for {LOCK_WAIT_SECONDS} seconds"
        raise refusal(cause, "Try again") from None
    except PermissionError as error:  # which is also how Windows says "open in Excel"
        cause = "the file is open in Excel or another program, or you may not write to its folder"
        raise refusal(cause, "Close it there, or work on a copy in a folder of your own") from error
    except OSError as error:
        cause = f"it could not be saved ({error.strerror})"
        raise refusal(cause, "Check that the disk has room and can be written to") from error
