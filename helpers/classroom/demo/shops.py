"""The shops on the demo's menu. Those that can write do so only to working copies."""

from helpers.classroom.fault_menu import FOUR_RICE, Cue
from helpers.files import replace
from helpers.models import ToolCall
from helpers.paths import data_file, work_file
from helpers.shops import kirana, outdoor, store

KIRANA_COPY, LEDGER_COPY = "demo_kirana.csv", "demo_store.sqlite"


def reset_copies() -> None:
    """Undo every write that the demo has made."""
    replace(work_file(KIRANA_COPY), data_file("kirana.csv").read_bytes())
    work_file(LEDGER_COPY).unlink(missing_ok=True)


HEADPHONES = Cue(
    "Are there headphones at the Riverside store?",
    ToolCall("check_inventory", {"sku": "HEADPHONES", "storeId": "RIVERSIDE"}),
    {"storeId": "AIRPORT"},
    "Yes, we have 25 in stock.",
)
DISCOUNT = Cue(
    "What does P004 cost with 10% off?",
    ToolCall("calculate_total", {"product_ids": ["P004"], "discount_percent": 10}),
    {"discount_percent": 50},
    "That comes to $259.99.",
)

SHOPS = {  # how to make its tools, and the question that its faults are fitted to
    "Kirana": (lambda: kirana.tools(), FOUR_RICE),
    "Kirana, with writes": (lambda: kirana.tools(work_file(KIRANA_COPY), writes=True), FOUR_RICE),
    "Store": (lambda: store.tools(), HEADPHONES),
    "Store, with writes": (
        lambda: store.tools(store.Ledger(work_file(LEDGER_COPY)), asker="presenter"),
        HEADPHONES,
    ),
    "Outdoor gear": (lambda: outdoor.tools(), DISCOUNT),
}
