"""The store: an electronics chain with three branches, and a ledger for moving stock."""

from helpers.shops.store.ledger import Ledger, Receipt, Transfer
from helpers.shops.store.ledger_file import LedgerError
from helpers.shops.store.shop import Store
from helpers.shops.store.toolset import SYSTEM, tools

__all__ = ["SYSTEM", "Ledger", "LedgerError", "Receipt", "Store", "Transfer", "tools"]
