"""Time the shop file on a large shop: python benchmarks/shop_file.py [--rows N] [--runs N]

Each run is a new process, so that loading and the first suggestion pay for their imports.
"""

import argparse
import itertools
import multiprocessing
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

PRODUCTS = """
basmati rice,sona masoori rice,toor dal,moong dal,chana dal,urad dal,atta,besan,maida,suji,
poha,sugar,jaggery,salt,tea,coffee,ghee,sunflower oil,mustard oil,groundnut oil,coconut oil,
turmeric powder,chilli powder,garam masala,cumin seeds,mango pickle,tomato ketchup,noodles,
glucose biscuits,bath soap,detergent powder,shampoo,toothpaste,चावल,हल्दी,सरसों का तेल
"""
KINDS = ["", "", "", "organic", "premium", "classic", "gold", "daily", "select", "(value pack)"]
SIZES = ["50g", "100 g", "200gm", "250g", "500g", "1kg", "2 kg", "5kg", "10kg", "500ml", "1 ltr"]
SYLLABLES = "a am an ba bha da dha ga go ha ja ka kri la ma mi na pa ra ri sa shi ta va ya"
NEAR_MISSES = [
    "organic basmti rice 10kg",
    "oil",
    "powder chilli",
    "biscuit",
    "laptop",
    "premium organic sunflower oil and mustard powder dal",
]
SHOPS = [
    ("four pack sizes of each product", 4, False),
    ("every product different", 1, False),
    ("every product different, and nearly every price, with a rupee sign and commas", 1, True),
]

Timings = dict[str, tuple[float, float]]


def shop_text(rows: int, packs: int, formatted: bool) -> str:
    """A seeded shop of made-up brands, with `packs` pack sizes of each product."""
    rng = random.Random(0)
    brands = sorted({"".join(rng.choices(SYLLABLES.split(), k=4)) for _ in range(5000)})
    goods = PRODUCTS.split(",")
    products: dict[str, None] = {}
    while len(products) * packs < rows:
        words = f"{rng.choice(brands)} {rng.choice(KINDS)} {rng.choice(goods)}"
        products[" ".join(words.title().split())] = None

    def price() -> str:
        if formatted:
            return f'"₹{rng.randrange(100, 10_000_000) / 100:,.2f}"'
        return f"{rng.randrange(20, 4000) / 2:.2f}"

    lines = (
        f"{product} {size},{price()},{rng.randrange(500)}\n"
        for product in products
        for size in rng.sample(SIZES, packs)
    )
    return "item,price,qty\n" + "".join(itertools.islice(lines, rows))


def one_run(path: Path, too_long: Path) -> Timings:
    timings: Timings = {}

    def timed(label: str, job: Callable[..., Any], *arguments: Any) -> Any:
        """Run the job. If a label is used more than once, its slowest time is kept."""
        cpu, clock = time.process_time(), time.perf_counter()
        result = job(*arguments)
        taken = (time.process_time() - cpu, time.perf_counter() - clock)
        timings[label] = max(timings.get(label, taken), taken)
        return result

    def refuse() -> None:
        with suppress(shopfile.ShopFileError):
            shopfile.read_shelf(too_long)
            raise AssertionError("a file over the limit was read")

    from helpers.shops import shopfile

    shop = shopfile.ShopFile(path)
    shelf = timed("load", shop.shelf)
    timed("first suggestion", shelf.suggest, NEAR_MISSES[0])
    for name in NEAR_MISSES:
        timed("slowest later suggestion", shelf.suggest, name)
        timed("slowest search", shelf.search, name)
    for item in shelf.items[::100]:
        assert timed("slowest look-up", shelf.find, item.name.upper()) == item
    timed("check for a change on disk", shop.shelf)
    timed("update", shop.set_qty, shelf.items[-1], shelf.items[-1].qty + 1)
    timed("refuse a million rows", refuse)
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, too_long = Path(folder, "shop.csv"), Path(folder, "too_long.csv")
        too_long.write_bytes(b"item,price,qty\n" + b"sunflower oil 1l,145,6\n" * 1_000_000)
        for title, packs, formatted in SHOPS:
            size = path.write_bytes(shop_text(options.rows, packs, formatted).encode())
            with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
                runs = [pool.apply(one_run, (path, too_long)) for _ in range(options.runs)]
            print(f"\n{options.rows:,} rows, {size / 1e6:.1f} MB, {title}")
            print(f"{f'median of {options.runs} runs':<28}{'CPU ms':>10}{'clock ms':>10}")
            for label in runs[0]:
                cpu, clock = (statistics.median(run[label][i] for run in runs) for i in (0, 1))
                print(f"{label:<28}{cpu * 1000:>10.2f}{clock * 1000:>10.2f}")


if __name__ == "__main__":
    main()
