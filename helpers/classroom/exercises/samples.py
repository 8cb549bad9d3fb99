"""Made-up shops for the checks. They are seeded, so a check gives the same verdict every time."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from helpers.classroom.exercises.files import write_shop
from helpers.shops.shopfile import Item

PRODUCTS = ["besan", "jaggery", "coffee", "cumin", "peanuts", "rava", "honey", "papad", "rajma"]
SIZES = ["100g", "250g", "500g", "2kg"]


def made_up_items(seed: int) -> list[Item]:
    """Six items: [0] has paise in its price, [1] is sold out, [2] has over 100 packs, and the
    name of [3] is part of the name of [4]. The name of [5] holds a comma."""
    rng = Random(seed)
    names = [f"{product} {rng.choice(SIZES)}" for product in rng.sample(PRODUCTS, 4)]
    names += [f"organic {names[3]}", f"chilli, red {rng.choice(SIZES)}"]
    prices = [Decimal(rupees) for rupees in rng.sample(range(20, 900), 6)]
    prices[0] += Decimal(rng.choice(["0.33", "0.47", "0.91"]))
    counts = rng.sample(range(8, 40), 6)
    counts[1:3] = 0, rng.randint(120, 300)
    return [Item(*row) for row in zip(names, prices, counts, strict=True)]


@contextmanager
def scratch_shop(items: list[Item]) -> Iterator[Path]:
    # On Windows, a file that the learner's code left open cannot be deleted.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield write_shop(Path(folder) / "shop.csv", items)
