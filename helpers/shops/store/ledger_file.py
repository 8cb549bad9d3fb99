"""The ledger's SQLite file: its tables, its format version, and transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from helpers.shops.store.shop import Stock

APPLICATION_ID = int.from_bytes(b"KLab")  # marks the file as ours
FORMAT = 1
WAIT_SECONDS = 4  # for another writer to finish

APPEND_ONLY = "BEGIN SELECT RAISE(ABORT, 'The audit log is append-only.'); END"
SCHEMA = (
    """CREATE TABLE stock (
        sku TEXT NOT NULL, store TEXT NOT NULL, qty INTEGER NOT NULL CHECK (qty >= 0),
        PRIMARY KEY (sku, store))""",
    """CREATE TABLE transfers (
        key TEXT PRIMARY KEY, asker TEXT NOT NULL,
        sku TEXT NOT NULL, source TEXT NOT NULL, target TEXT NOT NULL, qty INTEGER NOT NULL,
        state TEXT NOT NULL, detail TEXT NOT NULL)""",
    """CREATE TABLE audit (
        n INTEGER PRIMARY KEY, time TEXT NOT NULL, key TEXT NOT NULL, asker TEXT NOT NULL,
        proposal TEXT NOT NULL, approver TEXT NOT NULL,
        outcome TEXT NOT NULL, detail TEXT NOT NULL)""",
    f"CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit {APPEND_ONLY}",
    f"CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit {APPEND_ONLY}",
    # INSERT OR REPLACE would overwrite a row without firing either trigger above.
    f"""CREATE TRIGGER audit_at_the_end BEFORE INSERT ON audit
        WHEN NEW.n != (SELECT coalesce(max(n), 0) + 1 FROM audit) {APPEND_ONLY}""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class LedgerError(Exception):
    """The file could not be used. The message gives the cause."""


@contextmanager
def transaction(path: Path, *, write: bool, create: bool = False) -> Iterator[sqlite3.Connection]:
    """All of the block is saved, or none of it. Writers take turns, from their first read."""
    if not (create or path.is_file()):
        raise LedgerError(f"The ledger {path.name} has been moved or deleted.")
    try:
        db = sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)
        with closing(db):  # closing without a COMMIT undoes everything
            db.row_factory = sqlite3.Row
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.Error as error:
        raise LedgerError(f"The ledger {path.name} cannot be used: {error}.") from error


def create_or_check(path: Path, opening_stock: Stock) -> None:
    """Start a ledger in a new or empty file. Any other file must already be one."""
    with transaction(path, write=True, create=True) as db:
        mark = db.execute("PRAGMA application_id").fetchone()[0]
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if path.stat().st_size == 0:
            for statement in SCHEMA:
                db.execute(statement)
            rows = [(sku, *pair) for sku, at in opening_stock.items() for pair in at.items()]
            db.executemany("INSERT INTO stock VALUES (?, ?, ?)", rows)
        elif mark != APPLICATION_ID:
            raise LedgerError(f"{path.name} is not a ledger. Choose another file name.")
        elif version != FORMAT:
            raise LedgerError(f"{path.name} is in format {version}. This code reads only {FORMAT}.")
