"""What only the store can check: that each true fact is on the right product, store and order."""

import re
from itertools import product

from helpers.loop.checks import ANY_DATE
from helpers.loop.evidence import CODE, Evidence
from helpers.loop.numbers import numbers_in
from helpers.loop.wording import DENIAL, IN_STOCK, SOLD_OUT, SUPPOSING, claims
from helpers.shops.store.reading import OTHER_STORES, Clause, Reading
from helpers.shops.store.shop import Result

ORDER_STATUSES = {
    "READY_FOR_PICKUP": r"(?<!be )(?<!estimated )\bready\b(?! (?:date|on|by)\b)|\bwaiting\b"
    r"|(?:pick|collect)\w*(?: \w+){0,2} now",
    "IN_TRANSIT": r"in transit|on (?:its|the|their) way",
    "PREPARING": r"being (?:processed|packed|prepared)",
    "COLLECTED": r"(?:already|been|was) (?:picked|collected)",
}
# Roundabout ways to speak of stock, each with the plain words that it amounts to.
PLAINLY = {
    r"you(?: can| will|'ll) (?:find|get|buy|pick)|can be (?:found|bought)": "in stock",
    r"^\W*(?:try|visit|go to|head to) (?!again|a\b|an)|\b(?:stores?|one) with": "in stock ",
    r"\b(?:is|are) (?:all )?out of|\blacks?\b": "sold out",
    r"no (?:\w+ (?:store|branch)|(?:store|branch) (?:called|named))": "#",  # not about stock
}
FILLER = r"\b(?:at|in|the|our|also|too|not|just|only|or|nor|stores?|branch(?:es)?)\b|\W"
NOT_A_PLACE = r"(?:the|our|a|an|any|all|every|this|that|least|present|moment|store|stock)\b"


def wrong_stock(reading: Reading) -> str | None:
    # A bare name carries on the claim before it, or answers "which stores have them?"
    there_is = (
        True if re.match(r"(?:which|where)\b(?!.*(?:\bout\b|\bno|n't))", reading.question) else None
    )
    for clause in reading.clauses:
        only_names = not re.sub(f"{reading.any_store}|{reading.any_sku}|{FILLER}", "", clause.text)
        if clause.topic != "stock" or not only_names:
            there_is = _says_there_is(clause, reading) if clause.topic == "stock" else None
        elif there_is and DENIAL.search(clause.text):  # "..., but not at Central"
            there_is = False
        if there_is is not None and not _stock_holds(clause, there_is, reading):
            return f"The results do not say that about the stock of {_subject(clause)}."
    return None


def _says_there_is(clause: Clause, reading: Reading) -> bool | None:
    """True for "in stock", False for "sold out", None if the clause says neither."""
    if counts := _counts_in(clause):
        return any(counts) if len(set(map(bool, counts))) == 1 else None
    if any(number.is_denied or number.is_bound for number in numbers_in(clause.text)):
        return None
    text = clause.text
    for words, plainly in PLAINLY.items():
        text = re.sub(words, plainly, text)
    thing = rf"(?:the )?(?:{reading.any_sku})|(?:them|it|any|some|no|none|stock|one)\b|\W*$"
    has = rf"\b(?:ha(?:s|ve)|carr(?:y|ies)|stocks?|there (?:is|are))(?= ?(?:{thing}))"
    for _, affirmed in claims(text, SOLD_OUT):
        return not affirmed
    said = claims(text, rf"{IN_STOCK}|{has}|\bnone\b|\bdoes(?: not|n't)?\W*$")
    return None if "enough" in text else next((affirmed for _, affirmed in said), None)


def _stock_holds(clause: Clause, there_is: bool, reading: Reading) -> bool:
    if not there_is and re.search(r"we (?:do not|don't) (?:sell|carry)(?!.* at )", clause.text):
        named = re.search(rf"{reading.any_sku}|\b(?:them|those|it)\b", clause.text)
        return not (named and clause.skus)
    if not clause.skus:  # about something that the chain does not sell
        return not (there_is or reading.counts or re.search(rf"{SOLD_OUT}|\d", clause.text))
    loosely = there_is and (clause.store_follows or re.search(OTHER_STORES, clause.text))
    stores = reading.all_stores if clause.store_follows and there_is else clause.stores
    for sku in clause.skus:
        counts = [reading.counts.get((sku, store)) for store in stores or reading.all_stores]
        if there_is and (loosely or not stores):
            holds = any(counts)
        else:
            holds = all(count is not None and bool(count) == there_is for count in counts)
        others = [store for store in reading.all_stores if store not in stores]
        sole = rf"\bonly (?:\D* )?(?:at|in) |\bonly (?:the )?(?:{reading.any_store})|only store"
        if there_is and stores and re.search(sole, clause.text):
            holds = holds and all(reading.counts.get((sku, store)) == 0 for store in others)
        if not holds:
            return False
    return True


def wrong_count(reading: Reading) -> str | None:
    for clause in reading.clauses:
        said = _counts_in(clause) if clause.topic == "stock" else []
        stores = reading.all_stores if clause.store_follows or not clause.stores else clause.stores
        true = [reading.counts.get(pair) for pair in product(clause.skus, stores)]
        if stores is reading.all_stores and any(said):  # no one store is named
            some = [count for count in true if count]
            holds = said in (some, [sum(some)]) or (clause.store_follows and {*said} <= {*some})
        else:
            holds = said == true or all(count == each for count in said for each in true)
        if said and not holds:
            return f"The results do not give that count for {_subject(clause)}."
    return None


def _counts_in(clause: Clause) -> list[int]:
    text = re.sub(rf"{ANY_DATE}|{CODE.pattern}", "#", clause.text)
    text = re.sub(r"\b(?:only|just|has|have|is) one\b", "1", text)
    if SUPPOSING.search(text):
        return []
    not_stock = r"(?:of (?:our|the) (?:\d )?)?(?:other )?(?:stores?|branch|location)"
    numbers = (n for n in numbers_in(text) if not (n.is_denied or n.is_bound))
    return [int(number.value) for number in numbers if not number.precedes(not_stock)]


def _subject(clause: Clause) -> str:
    where = f" at {', '.join(clause.stores)}" if clause.stores else ""
    return f"{', '.join(clause.skus) or 'that product'}{where}"


def unknown_store(reading: Reading) -> str | None:
    """Asked about "Downtown", a model may look up a real store and answer as if they were one."""
    place = rf"\bat (?:the |our |your )?(?!{NOT_A_PLACE}|your|{reading.any_store})([a-z]+)"
    for name in re.findall(place, reading.question):
        denied = re.search(
            rf"\b(?:no|a|any)(?: store| branch)?(?: \w+)? {name}|not a store", reading.text
        )
        instead = name not in reading.text and reading.stores_in(reading.text)
        if reading.counts and not (denied or instead or reading.asked.stores):
            return f"No result is about a store called {name}."
    return None


def wrong_yes_or_no(reading: Reading) -> str | None:
    """An opening "yes" claims whatever the question asked."""
    opening = re.match(r"\W*(yes|no)(?:\W*$|[,.!])", reading.text)
    truth = _true_reply(reading.asked, reading)
    if opening and truth not in (None, opening[1]):
        return f'The results do not support "{opening[1]}".'
    return None


def _true_reply(asked: Clause, reading: Reading) -> str | None:
    """One of yes, no and unknown; or None if the question is not a plain one about one thing."""
    if re.search(rf"{SOLD_OUT}|{DENIAL.pattern}|\b(?:can|could) you|\b(?:or|and)\b", asked.text):
        return None
    if asked.topic == "order" and len(asked.orders) == 1:
        order = reading.orders.get(asked.orders[0], {})
        suggested = {s for s, words in ORDER_STATUSES.items() if re.search(words, asked.text)}
        if suggested := suggested | set(reading.stores_in(asked.text)):
            return "yes" if suggested <= {order.get("status"), order.get("storeId")} else "no"
    if asked.topic == "stock" and not asked.skus:
        return "no" if re.search(r"\b(?:have|stock|sell)\b", asked.text) else None
    if asked.topic == "stock" and not re.search(OTHER_STORES, asked.text):
        wanted = max((number.value for number in numbers_in(asked.text)), default=1)
        pairs = list(product(asked.skus, asked.stores or reading.all_stores))
        if sum(reading.counts.get(pair, 0) for pair in pairs) >= wanted:
            return "yes"
        return "no" if all(pair in reading.counts for pair in pairs) else "unknown"
    return None


def wrong_order(reading: Reading) -> str | None:
    for clause in reading.clauses:
        orders = clause.orders if clause.topic == "order" else []
        wrong = [
            o for o in orders if not _order_holds(clause.text, reading.orders.get(o, {}), reading)
        ]
        just_one = re.search(r"\b(?:one|other|first|second)\b", clause.text)
        if wrong and (wrong == orders or not just_one):
            return f"The results do not say that about {wrong[0]}."
    return None


def _order_holds(text: str, order: Result, reading: Reading) -> bool:
    for status, words in ORDER_STATUSES.items():
        for _, affirmed in claims(text, words):
            if not order or affirmed != (order["status"] == status):
                return False
    details = {
        r"(?<=shelf )[a-z]\d*\b|\b[a-z]\d+\b": order.get("shelf", ""),
        reading.any_store: order.get("storeId", ""),
    }
    for words, true in details.items():
        if any(affirmed and match[0] != true.lower() for match, affirmed in claims(text, words)):
            return False
    # Which dates are real is checked by the loop. Here: does this order have a date at all?
    return "estimatedReady" in order or not any(yes for _, yes in claims(text, ANY_DATE))


def wrong_move(reading: Reading) -> str | None:
    for clause in reading.clauses:
        if clause.topic != "move" or not reading.moves:
            continue
        ends = re.findall(rf"\b(from|to) (?:the |our )?({reading.any_store})", clause.text)
        fits = any(
            all(move[end].lower() == store for end, store in ends)
            and {move["qty"]} >= set(_counts_in(clause))
            and move["sku"] in (clause.skus or [move["sku"]])
            for move in reading.moves
        )
        if not fits and not (DENIAL.search(clause.text) or SUPPOSING.search(clause.text)):
            return "That is not the transfer that was made."
    return None


CHECKS = (unknown_store, wrong_stock, wrong_count, wrong_order, wrong_move, wrong_yes_or_no)


def check_answer(skus: list[str], stores: list[str], text: str, evidence: Evidence) -> str | None:
    reading = Reading(skus, stores, text, evidence)
    return next(filter(None, (check(reading) for check in CHECKS)), None)
