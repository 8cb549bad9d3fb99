"""Moving stock safely: propose, then confirm; once for each key; and all of it on record."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection, Row
from typing import Any
from uuid import uuid4

from helpers.shops.store.ledger_file import create_or_check, transaction
from helpers.shops.store.shop import Stock, count_at, shipped_data
from helpers.tools import Rejected

LONGEST_NAME = 200  # characters in a key or a person's name
LONGEST_NOTE = 1000  # characters kept of a proposal or a reason in the audit log


@dataclass(frozen=True)
class Transfer:
    sku: str
    source: str
    target: str
    qty: int

    def __str__(self) -> str:
        return f"move {self.qty!r} {self.sku} from {self.source} to {self.target}"

    def effect_on(self, stock: Stock) -> str:
        """What it would do to the counts. Raises `Rejected` if it cannot be done."""
        here, there = count_at(stock, self.sku, self.source), count_at(stock, self.sku, self.target)
        if type(self.qty) is not int or self.qty < 1:
            raise Rejected(f"The quantity must be a whole number from 1 up, not {self.qty!r:.60}.")
        if self.source == self.target:
            raise Rejected("A transfer needs two different stores.")
        if self.qty > here:
            message = f"Cannot move {self.qty}: {self.source} has {here} {self.sku} in stock."
            raise Rejected(message)
        return (
            f"{self.source} {here} -> {here - self.qty}, "
            f"{self.target} {there} -> {there + self.qty}"
        )


@dataclass(frozen=True)
class Receipt:
    key: str
    outcome: str  # proposed, dry run, done, declined or rejected; on a retry, "already done" etc.
    detail: str = ""  # the counts before and after, or the reason for a refusal


class Ledger:
    """The stock, the transfers and the audit log, in one SQLite file.

    It trusts its caller, and is never handed to a model: `store.tools` puts it behind a typed yes.
    """

    def __init__(
        self,
        path: str | Path,
        *,
        new_key: Callable[[], str] = lambda: uuid4().hex,
        clock: Callable[[], object] = lambda: datetime.now(UTC).isoformat(timespec="seconds"),
    ) -> None:
        self.path, self.new_key, self.clock = Path(path).resolve(), new_key, clock
        create_or_check(self.path, shipped_data()["stock"])

    def stock(self) -> Stock:
        with transaction(self.path, write=False) as db:
            return _stock(db)

    def audit(self) -> list[dict[str, Any]]:
        """Everything that was asked of the ledger, oldest first."""
        with transaction(self.path, write=False) as db:
            return [dict(row) for row in db.execute("SELECT * FROM audit ORDER BY n")]

    def propose(self, transfer: Transfer, *, asker: str, key: str | None = None) -> Receipt:
        """Check a transfer and file it under a key. To retry, pass the same key again."""
        is_retry = key is not None
        key = self.new_key() if key is None else key
        require_names(asker=asker, key=key)
        with transaction(self.path, write=True) as db:
            filed = _filed(db, key)
            if filed is None:
                receipt = _file(db, key, asker, transfer)
            elif is_retry and filed["asker"] == asker and str(_transfer(filed)) == str(transfer):
                receipt = _as_before(filed)
            else:
                receipt = Receipt(key, "rejected", "That key belongs to another request.")
            return self._log(db, receipt, asker, str(transfer))

    def confirm(
        self, key: str, *, approver: str, dry_run: bool = True, shown: Transfer | None = None
    ) -> Receipt:
        """Say what a proposed transfer would do now. Only `dry_run=False` moves any stock.

        `shown` is what the approver saw. If the key now names another transfer, nothing happens.
        """
        return self._decide(key, approver, "done" if dry_run is False else "dry run", shown)

    def decline(self, key: str, *, approver: str, shown: Transfer | None = None) -> Receipt:
        """Close a proposal for good, so that no later yes can revive it."""
        return self._decide(key, approver, "declined", shown)

    def note_rejection(self, proposal: str, reason: str, *, asker: str) -> None:
        """Put on record a request that was stopped before it could be proposed."""
        require_names(asker=asker)
        with transaction(self.path, write=True) as db:
            self._log(db, Receipt("", "rejected", reason), asker, proposal)

    def _decide(self, key: str, approver: str, outcome: str, shown: Transfer | None) -> Receipt:
        require_names(approver=approver, key=key)
        with transaction(self.path, write=True) as db:  # the stock, the key and the log, together
            filed = _filed(db, key)
            if filed is None or shown not in (None, _transfer(filed)):
                why = f"{'That was not' if filed else 'Nothing was'} proposed under that key."
                return self._log(db, Receipt(key, "rejected", why), approver=approver)
            is_open = filed["state"] == "proposed"
            receipt = _settle(db, key, _transfer(filed), outcome) if is_open else _as_before(filed)
            return self._log(db, receipt, filed["asker"], str(_transfer(filed)), approver)

    def _log(
        self, db: Connection, receipt: Receipt, asker: str = "", asked: str = "", approver: str = ""
    ) -> Receipt:
        key, outcome, detail = astuple(receipt)
        row = (str(self.clock()), key, asker, asked, approver, outcome, detail)
        db.execute(
            "INSERT INTO audit SELECT coalesce(max(n), 0) + 1, ?, ?, ?, ?, ?, ?, ? FROM audit",
            [text[:LONGEST_NOTE] for text in row],
        )
        return receipt


def require_names(**names: object) -> None:
    """A log in which nobody asked, or a key that is blank, would prove nothing."""
    for role, name in names.items():
        is_text = isinstance(name, str) and name.strip() and name.isprintable()
        if not is_text or len(str(name)) > LONGEST_NAME:
            raise ValueError(f"The {role} must be one line of 1 to {LONGEST_NAME} characters.")


def _stock(db: Connection) -> Stock:
    stock: Stock = {}
    for sku, store, qty in db.execute("SELECT sku, store, qty FROM stock ORDER BY rowid"):
        stock.setdefault(sku, {})[store] = qty
    return stock


def _filed(db: Connection, key: str) -> Row | None:
    return db.execute("SELECT * FROM transfers WHERE key = ?", (key,)).fetchone()


def _transfer(filed: Row) -> Transfer:
    return Transfer(filed["sku"], filed["source"], filed["target"], filed["qty"])


def _as_before(filed: Row) -> Receipt:
    """A retry is told what happened the first time."""
    outcome = "proposed" if filed["state"] == "proposed" else f"already {filed['state']}"
    return Receipt(filed["key"], outcome, filed["detail"])


def _file(db: Connection, key: str, asker: str, transfer: Transfer) -> Receipt:
    try:
        effect = transfer.effect_on(_stock(db))
    except Rejected as refusal:
        return Receipt(key, "rejected", str(refusal))
    row = (key, asker, *astuple(transfer), "proposed", effect)
    db.execute("INSERT INTO transfers VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    return Receipt(key, "proposed", effect)


def _settle(db: Connection, key: str, transfer: Transfer, outcome: str) -> Receipt:
    """Close a proposal for good, as done, declined or rejected. A dry run leaves it open."""
    try:  # the stock may have changed since the proposal
        detail = "" if outcome == "declined" else transfer.effect_on(_stock(db))
    except Rejected as refusal:
        if outcome == "dry run":
            return Receipt(key, "rejected", f"Dry run. {refusal}")
        outcome, detail = "rejected", str(refusal)
    if outcome == "done":
        add = "UPDATE stock SET qty = qty + ? WHERE sku = ? AND store = ?"
        db.execute(add, (-transfer.qty, transfer.sku, transfer.source))
        db.execute(add, (transfer.qty, transfer.sku, transfer.target))
    if outcome != "dry run":
        close = "UPDATE transfers SET state = ?, detail = ? WHERE key = ?"
        db.execute(close, (outcome, detail, key))
    return Receipt(key, outcome, detail)
