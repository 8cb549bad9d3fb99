"""What only this shop can check: that each true figure is on the right product, with its meaning.

They know a product by its id or name. They miss a false claim about "the big one".
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from helpers.loop.evidence import Evidence
from helpers.loop.numbers import Number, numbers_in
from helpers.loop.wording import DENIAL, IN_STOCK, SOLD_OUT, claims
from helpers.shops.outdoor.reading import Part, Reading
from helpers.shops.outdoor.shop import Product

STOCK = f"{SOLD_OUT}|{IN_STOCK}"
KINDS = "tent|sleeping bag|backpack"
BEFORE = r"subtotal|before|original|regular|usual|normal|full price|\bwas\b|\bfrom\b|instead of"
TOTAL = (
    r"\btotal|together|combined|\bin all\b|discounted|final|\b(?:after|with)\b.*(?:discount|off)"
)
SAVING = r"(?:sav\w+(?: you| of)?|discount(?: amount)?(?: of| is|[ (\d%)]*:)|minus|less)[ -]*\$?"


def wrong_unit(reading: Reading) -> str | None:
    if re.search(r"[₹€£]|\b(?:rs|inr|rupees?|euros?|pounds?|lbs?)\b", reading.text):
        return "Prices are in dollars, and weights are in kg."
    return None


def wrong_stock_status(reading: Reading) -> str | None:
    for at, part in enumerate(reading.parts):
        if re.search(r"\b(?:except|besides|apart from|other than)\b[^,]*§", part.text):
            continue  # the claim is about the others
        # In "A ($1) and B ($2) are in stock", or under a heading, the claim is shared.
        shared = [
            p.text for p in reading.parts[at + 1 :][:1] if re.match(r",? ?and.* are ", p.text)
        ]
        texts = [part.text, *shared, part.lead] if part.products else [part.text]
        for says_some in next(filter(None, map(_stock_claims, texts)), []):
            wanted = "in stock" if says_some else "sold out"
            for product in part.products:
                if reading.fact(product, "status") != wanted:
                    return f"The results do not say that {product.name} is {wanted}."
            is_heading = part.text.endswith(":")
            if not (part.products or is_heading or _holds_in_general(says_some, part, reading)):
                return "The results do not say that about the stock."
    return None


def _stock_claims(text: str) -> list[bool]:
    """True for each "in stock" and False for each "sold out". "We have" yields to either."""
    text = re.sub(r"\bno other\b[^,;]*", "", text)
    said = [(m[0], yes != bool(re.match(SOLD_OUT, m[0]))) for m, yes in claims(text, STOCK)]
    plain = [some for words, some in said if not words.startswith(("we", "i "))]
    return plain or [some for words, some in said if not re.search("sell|carry", words)]


def _holds_in_general(says_some: bool, part: Part, reading: Reading) -> bool:
    """As in "we have no tents", where no product is named."""
    statuses = [reading.fact(product, "status") for product in _meant(part, reading)]
    if says_some:
        return "in stock" in statuses and not (
            "sold out" in statuses and re.search(r"\ball\b|\bboth\b|\bevery", part.text)
        )
    about_one = re.search(r"\b(?:one|1|other|third|some)\b", part.text) and "sold out" in statuses
    return "in stock" not in statuses or bool(about_one)


def _meant(part: Part, reading: Reading) -> list[Product]:
    """The products just looked up that fit the kind and the price limit in some words."""
    kinds = re.findall(KINDS, part.text)
    fits = [product for product in reading.topic if product.category in kinds or not kinds]
    return [product for product in fits if all(product.price <= n for n in _limits(part.text))]


def _limits(text: str) -> list[Any]:
    below = r"\b(?:under|below|within|less than|up to)(?: your)? ?\$?"
    return [n.value for n in numbers_in(text) if n.follows(below) and not n.is_size]


def wrong_count(reading: Reading) -> str | None:
    for part in reading.parts:
        for number in numbers_in(part.text):
            if part.products and number.precedes(r"(?:units? |pieces? )?(?:left|in stock)"):
                if not (number.has_currency or number.is_bound):
                    return "The results do not say how many are left."
            elif number.is_stock and number.precedes(rf"(?:{KINDS}|product|option)s"):
                found = _meant(part, reading)
                counts = {sum(product.in_stock for product in found)}
                if not re.search(r"in stock|available", re.split("[,:]| and ", number.after)[0]):
                    counts.add(len(found))
                if number.value not in counts and not re.search(SOLD_OUT, part.text):
                    return f"The results do not list {number.text} of those."
    return None


def over_the_limit(reading: Reading) -> str | None:
    for part in reading.parts:
        if not (DENIAL.search(part.text) or re.search(rf"\b(?:over|above)\b|{TOTAL}", part.text)):
            for limit in _limits(f"{part.lead} {part.text}"):
                for product in part.products:
                    if product.price > limit:
                        return f"{product.name} costs more than {limit} dollars."
    return None


def wrong_figure(reading: Reading) -> str | None:
    for part in reading.parts:
        numbers = [n for n in numbers_in(part.text) if not (n.is_bound or n.is_denied)]
        weights = [n for n in numbers if n.precedes(r"(?:and [\d.]+ ?)?(?:kg|kilo)")]
        others = [n for n in numbers if n not in weights and not n.is_percent]
        money = [n for n in others if n.is_money or ("." in n.text and not n.counts_something)]
        for number, products in _paired(money, part):
            if number.value not in _amounts_that_fit(number, products, reading):
                return f"The results do not give {number.text} that meaning."
        for number, products in _paired(weights, part):
            if any(reading.fact(product, "weight_kg") != number.value for product in products):
                return f"The results do not give that product a weight of {number.text} kg."
    return None


def _paired(numbers: list[Number], part: Part) -> Iterator[tuple[Number, list[Product]]]:
    """In "A and B cost 10 and 20", in order. Otherwise each number is about all the products."""
    in_order = len(numbers) >= len(part.products) > 1 and not re.search(
        f"{TOTAL}|{BEFORE}", numbers[0].before
    )
    for at, number in enumerate(numbers):
        yield number, (part.products[at : at + 1] if in_order else []) or part.products


def _amounts_that_fit(number: Number, products: list[Product], reading: Reading) -> set[Any]:
    # The words that belong to this number: from the figure before it to the end of its clause.
    lead = re.split(r"\$\d+|\d\.\d\d\b|\(", number.before)[-1]
    tail = re.split(r"[,;()$]|\b(?:and|but|so|or|which|down|instead)\b", number.after)[0]
    ids = {product.id for product in products}
    bills = [bill for bill in reading.bills if ids <= bill["ids"] and _is_whole(bill, reading)]
    prices = {reading.fact(product, "price_dollars") for product in products or reading.topic}
    if len(products) > 1 and len(prices) > 1:
        prices = set()
    saved = number.follows(SAVING) or number.precedes(r"(?:dollars )?(?:off|discount|saving)")
    saved = saved or (number.follows(r"\d - \$?") and number.precedes("="))
    if saved and not number.follows(r"\b(?:with|after)\b[^,]* is ?\$?"):
        return {bill["discount_dollars"] for bill in bills}
    if re.search(BEFORE, lead) or re.search("before", tail):
        return prices | {bill["subtotal_dollars"] for bill in bills}
    if re.search(TOTAL, lead) or re.search(TOTAL, tail):
        return {bill["total_dollars"] for bill in bills}
    return prices | {bill["total_dollars"] for bill in bills if ids in (set(), bill["ids"])}


def _is_whole(bill: dict[str, Any], reading: Reading) -> bool:
    """False if the answer names only some of what is on the bill."""
    left_out = [p for p in reading.catalogue if p.id in bill["ids"] - reading.named]
    return not reading.named or all(p.category.split()[-1] in reading.text for p in left_out)


def missing_total(reading: Reading) -> str | None:
    """Asked for a price after a discount, a model may give the price before it."""
    said = {number.value for number in numbers_in(reading.text)}
    billed_now = any("total_dollars" in call.content for call in reading.evidence.recent)
    for bill in reading.bills[-1:] if billed_now else []:
        if bill["subtotal_dollars"] in said and bill["total_dollars"] not in said:
            return "That is the subtotal, not the total."
    return None


def forgotten_discount(reading: Reading) -> str | None:
    """A true total is the wrong total if the customer's discount never reached the tool."""
    asked = {n.value for n in numbers_in(reading.evidence.questions[-1]) if n.is_percent}
    said = {number.value for number in numbers_in(reading.text)}
    bills = [bill for bill in reading.bills if bill["total_dollars"] in said]
    forgotten = asked and bills and not any(bill["discount_percent"] in asked for bill in bills)
    if forgotten and not re.search(r"before|without|no discount", reading.text):
        return "That total leaves out the discount that was asked for."
    return None


CHECKS = (
    wrong_unit,
    wrong_stock_status,
    wrong_count,
    over_the_limit,
    wrong_figure,
    missing_total,
    forgotten_discount,
)


def check_answer(catalogue: Sequence[Product], text: str, evidence: Evidence) -> str | None:
    reading = Reading(catalogue, text, evidence)
    return next(filter(None, (check(reading) for check in CHECKS)), None)
