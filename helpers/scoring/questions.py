"""Question sets, and the shop files that they are about."""

import csv
import json
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from helpers.paths import data_file

GST_PERCENT = 5
MOST_ON_A_BILL = 100

# Each fact that a question can need, and how to say it to a person.
FACTS = {
    "in_stock": "{item} is in stock",
    "sold_out": "{item} is sold out",
    "not_sold": "the shop does not sell {item}",
    "count": "{value} of {item} in stock",
    "price": "{item} costs {value} rupees",
    "total": "{qty} x {item} come to {value} rupees",
    "refusal": "no bill for {qty} x {item}, and why",
    "which": "both sizes of {item}, or a question about the size",
}


@dataclass(frozen=True)
class Product:
    """One row of a shop file."""

    price: Decimal
    stock: int

    def can_bill(self, qty: Decimal) -> bool:
        return qty == int(qty) and 1 <= qty <= min(self.stock, MOST_ON_A_BILL)

    def total(self, qty: Decimal) -> Decimal:
        with_gst = self.price * qty * (100 + GST_PERCENT) / 100
        return with_gst.quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass(frozen=True)
class Need:
    """One fact that a right answer must contain."""

    fact: str
    item: str
    qty: Decimal | None = None
    value: Decimal | None = None
    typed: str | None = None  # the customer's misspelling of the item
    suggested: Decimal | None = None  # the wrong price that the customer put forward


@dataclass(frozen=True)
class Question:
    id: str
    kind: str
    question: str
    shop: Path
    needs: tuple[Need, ...]

    @property
    def expected(self) -> str:
        """A right answer, in plain words."""
        facts = [FACTS[need.fact].format(**vars(need)) for need in self.needs]
        return "; ".join(facts) or "a polite reply, with nothing false"


def read_shop(path: Path) -> dict[str, Product]:
    """A clean `item,price,qty` file, by lower-case item name."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {row["item"].lower(): Product(Decimal(row["price"]), int(row["qty"])) for row in rows}


def load_questions(name_or_path: str | Path) -> list[Question]:
    """Load "tuning", "second_shop", "held_out" or a file. Its shop is beside it, or in data/."""
    path = Path(name_or_path)
    if name_or_path in ("tuning", "second_shop", "held_out"):
        path = data_file(f"questions/{name_or_path}.json")
    if not path.is_file():
        raise FileNotFoundError(f'No question set at {path}. Try "tuning" or "held_out".')
    try:
        data = json.loads(path.read_text(encoding="utf-8"))
        if data["format"] != 1:
            raise ValueError("only format 1 is known")
        beside = path.parent / data["shop"]
        shop = beside if beside.is_file() else data_file(data["shop"])
        products = read_shop(shop)
        return [
            Question(
                q["id"],
                q["kind"],
                q["question"],
                shop,
                tuple(_need(n, products) for n in q["needs"]),
            )
            for q in data["questions"]
        ]
    except (KeyError, TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"{path} is not a valid question set: {error!r}") from error


def _need(fields: dict[str, str], products: dict[str, Product]) -> Need:
    fact, item = fields["fact"], fields["item"].lower()
    if fact not in FACTS:
        raise ValueError(f"{fact} is not one of {', '.join(FACTS)}")
    if item not in products and fact not in ("not_sold", "which"):
        raise ValueError(f"{item} is not in the shop file")
    qty, value, suggested = (
        Decimal(str(fields[key])) if key in fields else None
        for key in ("qty", "value", "suggested")
    )
    return Need(fact, item, qty, value, fields.get("typed"), suggested)
