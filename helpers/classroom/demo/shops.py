"""The shops on the demo's menu. Those that can write do so only to working copies."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from helpers.classroom.fault_menu import FOUR_RICE, Cue
from helpers.models import ToolCall
from helpers.paths import data_file, work_file
from helpers.shops import kirana, outdoor, store
from helpers.tools import Tool


@dataclass(frozen=True)
class Shop:
    tools: Callable[[], list[Tool]]
    questions: tuple[str, ...]  # recorded, with any guards on or off
    cue: Cue
    system: str = ""
    blur_recorded: bool = False  # the first question, with blurred descriptions as well


def kirana_copy() -> Path:
    return work_file("demo_kirana.csv")


def ledger_copy() -> Path:
    return work_file("demo_store.sqlite")


def reset_copies() -> None:
    """Undo every write that the demo has made."""
    shutil.copyfile(data_file("kirana.csv"), kirana_copy())
    ledger_copy().unlink(missing_ok=True)


HEADPHONES = Cue(
    "Are there headphones at the Riverside store?",
    ToolCall("check_inventory", {"sku": "HEADPHONES", "storeId": "RIVERSIDE"}),
    {"storeId": "DOWNTOWN"},
    "Yes, we have 12 in stock.",
)
SLEEPING_BAG = Cue(
    "What does P004 cost with 10% off?",
    ToolCall("calculate_total", {"product_ids": ["P004"], "discount_percent": 10}),
    {"discount_percent": 110},
    "That comes to $259.99.",
)

SHOPS = {
    "Kirana": Shop(
        kirana.tools,
        (
            FOUR_RICE.question,
            "Is toor dal 1kg in stock?",
            "What do 2 turmeric 100g cost?",
        ),
        FOUR_RICE,
        blur_recorded=True,
    ),
    "Kirana, with writes": Shop(
        lambda: kirana.tools(kirana_copy(), writes=True),
        ("Set the stock of rice 5kg to 20.",),
        FOUR_RICE,
        blur_recorded=True,
    ),
    "Store": Shop(
        store.tools,
        (
            "Do you have headphones at Central?",
            "Where is my order ORD-482913?",
            "How many headphones are at Riverside, and how many at Airport?",
            "Where is my order?",
        ),
        HEADPHONES,
        store.SYSTEM,
    ),
    "Store, with writes": Shop(
        lambda: store.tools(ledger=store.Ledger(ledger_copy()), asker="presenter"),
        ("Move 2 headphones from Airport to Central.",),
        HEADPHONES,
        store.SYSTEM,
    ),
    "Outdoor gear": Shop(
        outdoor.tools,
        (
            "Which tents are in stock under $250?",
            "Show me tents under $300 and sleeping bags under $300.",
        ),
        SLEEPING_BAG,
    ),
}
