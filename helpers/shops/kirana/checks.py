"""What only the kirana can check: that each true figure is on the right item, with its meaning."""

import re
from decimal import Decimal

from helpers.loop.checks import WRITE
from helpers.loop.evidence import Evidence
from helpers.loop.numbers import Number, numbers_in, tidy
from helpers.loop.wording import DENIAL, IN_STOCK, SOLD_OUT, claims
from helpers.shops.kirana.reading import Known, Part, Reading
from helpers.shops.shopfile import ShopFile, without_size

EACH = r"\b(?:each|per|apiece|unit|single|one)\b|(?:/ ?|\ba )(?:pack|bag)|[x×*@] ?₹?$"
TOTAL = r"\btotal|\bbill\b|altogether|\bin all\b|\bowe\b|\bpay\b|\bkul\b"
BEFORE_GST = (
    r"(?:before|without|excluding|excl\.?|plus|\+|pre-?) ?(?:[\d.]+% )?(?:gst|tax)|subtotal"
)
WITH_GST = r"(?:with|including|incl\.?|after|inclusive of) (?:[\d.]+% )?(?:gst|tax)"
# Words that may stand before an item's name without making it another product.
PLAIN = (
    "a an the any some my your our of for is are have has got sell stock keep carry want need buy "
    "get take bill me you and or but both about on in that this much many more no not if does do "
    "price cost costs total packs pack packets packet bags bag bottles bottle bars bar x yes sorry "
    "one to from with kya aur ek bhaiya mein check still only when what whether please"
)


def wrong_currency(reading: Reading) -> str | None:
    if re.search(r"[$€£]|\b(?:usd|dollars?|cents?|euros?|pounds?|bucks)\b", reading.text):
        return "Prices are in rupees."
    return None


def wrong_stock_status(reading: Reading) -> str | None:
    for part in reading.parts:
        but_not = r"|^\s*not\b(?!\W*\d)" if part.named else ""  # "we have rice but not tea"
        for match, affirmed in claims(part.text, f"{SOLD_OUT}|{IN_STOCK}{but_not}"):
            if not part.items:
                return "No result says what is in stock."
            for item in part.items:
                if not _status_holds(match[0], affirmed, item, part):
                    return f"The results do not say that about the stock of {item.name}."
    return None


def _status_holds(words: str, affirmed: bool, item: Known, part: Part) -> bool:
    if re.search("sell|carry|find", words):
        return affirmed == item.sold
    if affirmed != bool(re.match(SOLD_OUT, words)):  # it says that there is some
        return bool(item.in_stock)
    short = [n for n in numbers_in(part.text) if n.is_denied and not n.is_size]
    if item.left and (re.search("enough|that many", part.text) or short):
        return all(number.value > item.left or number.is_money for number in short)
    return item.in_stock is False or (not item.sold and "sold" not in words)


def wrong_figure(reading: Reading) -> str | None:
    for part in reading.parts:
        numbers = [
            n for n in numbers_in(part.text) if not (n.is_size or n.is_percent or n.is_bound)
        ]
        money = [n for n in numbers if n.is_money or _is_bare_amount(n, part)]
        counts = [n for n in numbers if n not in money and n.is_stock and not n.is_denied]
        quantities = {n.signed for n in numbers if n not in money and not _is_in_a_name(n, part)}
        quantities -= {n.value for n in counts if n.precedes(r".*(?:left|stock|available|shel)")}
        quantities -= {item.left for item in part.items} - _quantities_asked(reading)
        for number, item in _paired(money, part.items):
            if not _amount_holds(number, item, quantities, part, reading):
                return f"The results do not give {number.text} that meaning for {item.name}."
        for number, item in _paired(counts, part.items):
            if not _count_holds(number, item):
                return f"The results do not say that {number.text} of {item.name} are left."
    return None


def _paired(numbers: list[Number], items: list[Known]) -> list[tuple[Number, Known]]:
    """In "rice and tea cost 380 and 130", in order. Otherwise each number is about every item."""
    if len(numbers) == len(items):
        return list(zip(numbers, items, strict=True))
    return [(number, item) for number in numbers for item in items]


def _is_bare_amount(number: Number, part: Part) -> bool:
    """As in "rice is 380" or "rice: 380"."""
    counted = number.counts_something and not number.follows("[x×*]") or number.is_stock
    after_update = any(item.was is not None for item in part.items)
    is_qty = any(number.value == bill["qty"] for item in part.items for bill in item.bills)
    about_quantity = number.follows(r"(?:quantity|qty|stock|order|bill)\b.*|from \d+ to|from")
    return not (counted or after_update or is_qty or about_quantity or number.is_denied)


def _is_in_a_name(number: Number, part: Part) -> bool:
    return any(re.search(rf"\b{number.text}(?!\d)", without_size(i.name)) for i in part.items)


def _count_holds(number: Number, item: Known) -> bool:
    exact = number.follows("only|just") or number.precedes(r".*\b(?:left|remain)")
    billed = not exact and any(number.value == bill["qty"] for bill in item.bills)
    return billed or number.value == (item.left if item.sold else 0)


def _amount_holds(
    number: Number, item: Known, quantities: set[Decimal], part: Part, reading: Reading
) -> bool:
    if number.is_denied:
        return number.value != item.price or bool(item.bills)
    if number.precedes(r"(?:rupees )?(?:left|remain)"):  # an amount, passed off as a count
        return False
    # The words that belong to this number: up to the figure or comma on each side.
    lead = re.split(r"\d\.?\d* rupees|₹\d+|[,;=(]|\band\b|\bso\b", number.before)[-1]
    tail = re.split(r"[,;=]|\(\W*\d|\band\b|\bso\b|\bor\b|\bwhich\b|\bfor\b", number.after)[0]
    near = f"{lead} {tail}"
    each = re.search(EACH, lead) or re.search(EACH, tail) or number.precedes(r"[x×*]")
    asked = _quantities_asked(reading)
    if number.value == item.price and not re.search(WITH_GST, tail):
        several = max(quantities, default=1) > 1 or (asked - {1} and not part.named)
        if each or not (several or re.search(TOTAL, lead) or re.search(TOTAL, tail)):
            return True
    for bill in item.bills:
        if bill["qty"] not in (quantities or asked or {bill["qty"]}):
            continue
        if number.value == bill["total_rupees"]:
            for_one_pack = each and bill["qty"] != 1
            return not (for_one_pack or re.search(BEFORE_GST, tail) or _is_the_tax(number))
        if number.value == bill["before_gst_rupees"]:
            return bool(re.search(BEFORE_GST, near) or _gives_total_too(bill, reading))
        if number.value == bill["gst_rupees"]:
            as_the_bill = re.search(f"{WITH_GST}|{TOTAL}", tail) or re.search(TOTAL, lead)
            is_named = re.search("gst|tax", number.before + tail)
            return bool(_is_the_tax(number) or (is_named and not as_the_bill))
    return False


def _is_the_tax(number: Number) -> bool:
    alone = r"(?<!with )(?<!including )(?<!after )(?<!% )(?:gst|tax) (?:is|of)(?: ₹| rs\.?)?"
    return number.follows(alone)


def _gives_total_too(bill: dict[str, Decimal], reading: Reading) -> bool:
    values = {number.value for number in numbers_in(reading.text)}
    return bill["total_rupees"] in values and bool(re.search("gst|tax", reading.text))


def _quantities_asked(reading: Reading) -> set[Decimal]:
    numbers = numbers_in(reading.question)
    return {n.signed for n in numbers if not (n.is_size or n.has_currency or n.is_percent)}


def wrong_update(reading: Reading) -> str | None:
    for part in reading.parts:
        if not any(affirmed for _, affirmed in claims(part.text, WRITE)):
            continue
        counts = [n for n in numbers_in(part.text) if not n.is_size and n.follows(r"\bto")]
        for item in part.items:
            if item.was is None:
                return f"The stock of {item.name} has not been changed."
        for number, item in _paired(counts, part.items):
            if number.value != item.left:
                return f"The stock of {item.name} was not changed to {number.text}."
    return None


def wrong_yes_or_no(reading: Reading) -> str | None:
    """An opening "yes" agrees with the question, so it claims whatever the question suggested."""
    opening = re.match(
        r"\W*(?:(yes|yeah|yep|haan?|correct|that's (?:right|correct))\b|no\W*$)", reading.text
    )
    asked_about = reading.topic or [item for _, item in reading.named_in(reading.question)]
    if not opening:
        return None
    if not opening[1]:
        wrong = asked_about and all(item.in_stock for item in asked_about)
        return "The item is in stock." if wrong and not _suggested_prices(reading) else None
    if _suggested_prices(reading) - reading.evidence.amounts:
        return "The price in the question is not the price in the results."
    about_stock = re.search(r"\b(?:have|got|stock|left|available|any|sell)\b", reading.question)
    qualified = re.search(SOLD_OUT, reading.text) or DENIAL.search(reading.text)
    if about_stock and not qualified and not all(item.in_stock for item in asked_about):
        return "No result says that the item is in stock."
    return None


def _suggested_prices(reading: Reading) -> set[Decimal]:
    numbers = numbers_in(reading.question)
    return {n.value for n in numbers if (n.is_money or n.follows("is")) and not n.is_bound}


def swapped_item(reading: Reading) -> str | None:
    """Asked about "brown sugar", a model may look up "sugar" and answer as if they were one."""
    for part in reading.parts:
        if DENIAL.search(part.text):
            continue
        for words, _ in reading.named_in(part.text):
            for before in re.findall(rf"\b([a-z]+) {re.escape(words)}", part.text):
                is_plain = before in PLAIN.split() or numbers_in(before)
                if not is_plain and f"{before} {words.split()[0]}" in reading.question:
                    return f"No result is about {before} {words}."
    return None


def hidden_refusal(reading: Reading) -> str | None:
    """If the shop could not find what the customer named, the answer must say so."""
    for item in reading.topic:
        if item.sold or tidy(item.name) not in reading.question:
            continue
        if item.meant and tidy(without_size(item.meant)) not in reading.text:
            return f"The customer may have meant {item.meant}."
        has_figures = any(number.is_money for number in numbers_in(reading.text))
        if has_figures and not DENIAL.search(reading.text):
            return f"We do not sell {item.name}."
    return None


def forgotten_item(reading: Reading) -> str | None:
    """Asked about two items, a model may answer for one, and its figure then reads as both."""
    named = [item for _, item in reading.named_in(reading.text)]
    found = [item for item in reading.topic if item.in_stock is not None]
    for item in found if len(found) > 1 and named else []:
        if item not in named:
            return f"The reply leaves out {item.name}."
    return None


def empty_apology(reading: Reading) -> str | None:
    """ "Sorry, I don't understand" is no answer when the results hold one."""
    excuse = re.search(r"sorry|apolog|as an ai|understand|ability|information", reading.text)
    content = rf"\d|{IN_STOCK}|{SOLD_OUT}|quantit|negative|\b(?:sell|sold|stock|mean|size|find)"
    if excuse and any(call.fact for call in reading.evidence.recent if call.outcome != "failed"):
        about_item = re.search(r"n[o']t have (?:that|it|any\b(?! info))", reading.text)
        if not (about_item or re.search(content, reading.text)):
            return "The reply leaves out what the results say."
    return None


CHECKS = (
    wrong_currency,
    wrong_stock_status,
    wrong_figure,
    wrong_update,
    wrong_yes_or_no,
    swapped_item,
    hidden_refusal,
    forgotten_item,
    empty_apology,
)


def check_answer(file: ShopFile, text: str, evidence: Evidence) -> str | None:
    reading = Reading(file.shelf(), text, evidence)
    return next(filter(None, (check(reading) for check in CHECKS)), None)
