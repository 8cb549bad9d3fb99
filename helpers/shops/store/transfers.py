"""The ledger behind a tool: the model may propose a transfer, and only a typed yes confirms it."""

import json
from functools import partial
from typing import Any

from helpers.shops.store.ledger import Ledger, Transfer, require_names
from helpers.shops.store.shop import Result
from helpers.tools import Call, Rejected, Write

FIELDS = ("sku", "from", "to", "qty")  # `from` cannot be a parameter's name in Python


class TransferDesk:
    """Who asks and who approves come from our own code, never from the model's arguments."""

    def __init__(self, ledger: Ledger, asker: str, approver: str) -> None:
        require_names(asker=asker, approver=approver)
        self.ledger, self.asker, self.approver = ledger, asker, approver

    def prepare(self, **arguments: Any) -> Write:
        asked = {name: arguments.get(name, "") for name in FIELDS}
        transfer = Transfer(*asked.values())
        proposed = self.ledger.propose(transfer, asker=self.asker)
        if proposed.outcome != "proposed":
            raise Rejected(proposed.detail)

        def perform() -> Result:
            receipt = self.ledger.confirm(
                proposed.key, approver=self.approver, dry_run=False, shown=transfer
            )
            if receipt.outcome not in ("done", "already done"):
                raise Rejected(f"Not done: it was {receipt.outcome}. {receipt.detail}".strip())
            return {"status": "transferred", **asked}

        decline = partial(self.ledger.decline, proposed.key, approver=self.approver, shown=transfer)
        return Write(f"{transfer} ({proposed.detail})", perform, decline)

    def propose_transfer(self, **arguments: Any) -> Result:
        """For a caller with no gate and nobody to ask: it files the proposal and moves nothing."""
        return {"status": "waiting for a yes", "proposal": self.prepare(**arguments).summary}

    def note_rejection(self, call: Call) -> None:
        sent = json.dumps(call.arguments, default=str)  # any rubbish, as plain ASCII
        reason = call.result.get("error") or call.result["refused"]
        self.ledger.note_rejection(sent, reason, asker=self.asker)
