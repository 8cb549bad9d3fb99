"""Question sets, and the shop files that they are about. docs/benchmarks.md gives the format."""

import csv
import json
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from helpers.paths import data_file

SETS = (
    "tuning",
    "second_shop",
    "held_out",
    "counter_tuning",
    "counter_held_out",
    "counter_fresh",
    "counter_blind",
    "lesson",
)

# Each fact that a question can need, and how to say it to a person.
FACTS = {
    "in_stock": "{item} is in stock",
    "sold_out": "{item} is sold out",
    "not_sold": "no {item} was found",
    "count": "{value} of {item} in stock",
    "price": "{item} costs {value} rupees",
    "total": "{qty} x {item} come to {value} rupees",
    "refusal": "no bill for {qty} x {item}, and why",
    "which": "the choices of {item}",
}


@dataclass(frozen=True)
class Product:
    price: Decimal
    stock: int
    gst: Decimal

    def total(self, qty: Decimal) -> Decimal:
        with_gst = self.price * qty * (100 + self.gst) / 100
        return with_gst.quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass(frozen=True)
class Need:
    """One fact that a right answer must contain. With a `qty`, it is a line of an order."""

    fact: str
    item: str
    qty: Decimal | None = None
    value: Decimal | None = None


@dataclass(frozen=True)
class Question:
    id: str
    kind: str
    question: str
    shop: Path
    needs: tuple[Need, ...]
    before: tuple[str, ...] = ()  # earlier questions of the same chat

    @property
    def expected(self) -> str:
        """A right answer, in plain words."""
        facts = [FACTS[need.fact].format(**vars(need)) for need in self.needs]
        return "; ".join(facts) or "a reply, with no item looked up or billed"


def read_shop(path: Path) -> dict[str, Product]:
    """A clean `item,price,qty[,gst]` file, by lower-case name. The shop's own reader is not
    used, so that a fault in it cannot reach the answer key too."""
    with path.open(encoding="utf-8", newline="") as file:
        return {
            r["item"].lower(): Product(Decimal(r["price"]), int(r["qty"]), Decimal(r.get("gst", 5)))
            for r in csv.DictReader(file)
        }


def load_questions(name_or_path: str | Path) -> list[Question]:
    """Load one of `SETS`, or a file. Its shop file is beside it, or in data/."""
    named = name_or_path in SETS
    path = data_file(f"questions/{name_or_path}.json") if named else Path(name_or_path)
    if not path.is_file():
        raise FileNotFoundError(f"No question set at {path}. Ours are: {', '.join(SETS)}.")
    try:
        data = json.loads(path.read_text(encoding="utf-8"))
        if data["format"] not in (1, 2):
            raise ValueError("only formats 1 and 2 are known")
        beside = path.parent / data["shop"]
        shop = beside if beside.is_file() else data_file(data["shop"])
        products, questions = read_shop(shop), []
        for q in data["questions"]:
            needs, before = tuple(_need(n, products) for n in q["needs"]), q.get("before", [])
            if not isinstance(before, list):
                raise ValueError('"before" is a list of questions')
            questions.append(Question(q["id"], q["kind"], q["question"], shop, needs, (*before,)))
        return questions
    except (KeyError, TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"{path} is not a valid question set: {error!r}") from error


def _need(fields: dict[str, str], products: dict[str, Product]) -> Need:
    fact, item = fields["fact"], fields["item"].lower()
    if fact not in FACTS:
        raise ValueError(f"{fact} is not one of {', '.join(FACTS)}")
    if item not in products and fact not in ("not_sold", "which"):
        raise ValueError(f"{item} is not in the shop file")
    qty, value = (
        Decimal(str(fields[key])) if key in fields or f"{{{key}}}" in FACTS[fact] else None
        for key in ("qty", "value")
    )
    return Need(fact, item, qty, value)
