"""Reading an answer clause by clause: which products, stores and orders is each one about?"""

import re
from dataclasses import dataclass

from helpers.loop.evidence import Evidence
from helpers.loop.numbers import tidy
from helpers.loop.wording import CLAUSE_BREAK, statements
from helpers.shops.store.shop import Result

ORDER_WORDS = (
    r"\bord-?\d|\b(?:your|the|that|this|both|other|first|second)(?: \w+)? orders?\b|^\W*orders?\b"
    r"|\bshelf \w\d|parcel|package"
)
PICKUP_WORDS = r"pick|collect|transit|\bready\b|\bway\b"  # of an order, if one was looked up
MOVE_WORDS = r"\b(?:mov(?:e|ed|ing)|transfer\w*|sent)\b"
STOCK_WORDS = r"stock|sold out|\bleft\b|\bunits?\b"
EVERY_STORE = (
    r"\b(?:every|each|any|all|no|none)(?: \w+){0,3} (?:store|branch|location)|(?:any|every|no)where"
)
OTHER_STORES = r"elsewhere|\b(?:an)?other (?:\w+ )?(?:store|branch|location)|where else"
SHORT_COUNT = re.compile(r"(\w+) has (\d+) (\w+) in stock")  # in the ledger's refusal


@dataclass
class Clause:
    """A clause that names no product, store or order takes them from what came before."""

    text: str
    topic: str  # stock, order or move
    skus: list[str]
    stores: list[str]  # empty for the chain as a whole
    orders: list[str]
    store_follows: bool  # as in the first half of "we have them, but not at Central"


class Reading:
    def __init__(self, skus: list[str], stores: list[str], text: str, evidence: Evidence) -> None:
        self.all_stores, self.text, self.evidence = stores, text, evidence
        self.question = evidence.questions[-1]
        self._skus = {sku: _sku_pattern(sku) for sku in skus}
        self._stores = {store: rf"\b{re.escape(tidy(store))}\b" for store in stores}
        self.any_sku, self.any_store = ("|".join(d.values()) for d in (self._skus, self._stores))
        self.counts: dict[tuple[str, str], int] = {}  # only what the results say
        self.orders: dict[str, Result] = {}
        self.moves: list[Result] = []
        for call in evidence.calls:
            if call.outcome == "ran" and isinstance(call.result, dict):
                self._learn(call.result)
            elif call.writes and (short := SHORT_COUNT.search(call.fact)):
                self.counts[short[3], short[1]] = int(short[2])
        self.asked = self._subject_of_the_question()
        self.clauses = self._split()

    def skus_in(self, text: str) -> list[str]:
        return _in_order(self._skus, text)

    def stores_in(self, text: str) -> list[str]:
        return _in_order(self._stores, text)

    def _learn(self, result: Result) -> None:
        sku = result.get("sku", "")
        if "orderId" in result:
            self.orders[result["orderId"]] = result
        elif "available" in result and "storeId" in result:
            self.counts[sku, result["storeId"]] = result["available"]
        elif "stores" in result:
            listed = {each["storeId"]: each["available"] for each in result["stores"]}
            self.counts |= {(sku, store): listed.get(store, 0) for store in self.all_stores}
        elif result.get("status") == "transferred":  # the earlier counts are now out of date
            self.moves.append(result)
            self.counts.pop((sku, result["from"]), None)
            self.counts.pop((sku, result["to"]), None)

    def _subject_of_the_question(self) -> Clause:
        """The person's words set the subject, since the model may have looked up another."""
        asked = Clause(self.question, "stock", [], [], list(self.orders), False)
        for question in self.evidence.questions:
            anywhere = re.search(rf"\b(?:which|where)\b|{EVERY_STORE}|{OTHER_STORES}", question)
            asked.stores = self.stores_in(question) or ([] if anywhere else asked.stores)
            asked.skus = self.skus_in(question) or asked.skus
            asked.orders = _orders_in(question) or asked.orders
            asked.topic = self._topic(question) or asked.topic
        return asked

    def _topic(self, text: str) -> str:
        topics = {
            "move": MOVE_WORDS,
            "order": f"{ORDER_WORDS}|{PICKUP_WORDS}" if self.orders else ORDER_WORDS,
            "stock": f"{STOCK_WORDS}|{self.any_sku}",
        }
        return next((topic for topic, words in topics.items() if re.search(words, text)), "")

    def _split(self) -> list[Clause]:
        clauses, last = [], self.asked
        for sentence in statements(self.text):
            pieces = [p for p in CLAUSE_BREAK.split(self._tie_lists(sentence)) if p.strip()]
            for n, piece in enumerate(pieces):
                rest = " ".join(pieces[n + 1 :])
                here_so_far = " ".join(pieces[: n + 1])
                skus = self.skus_in(piece) or last.skus
                follows = bool(self.stores_in(rest)) and not self.stores_in(here_so_far)
                topic = self._topic(piece) or ("stock" if last.topic == "move" else last.topic)
                orders = _orders_in(piece) or last.orders
                last = Clause(piece, topic, skus, self._where(piece, last), orders, follows)
                clauses.append(last)
        return clauses

    def _where(self, piece: str, last: Clause) -> list[str]:
        if named := self.stores_in(piece):
            return named
        if re.search(OTHER_STORES, piece):
            return [store for store in self.all_stores if store not in last.stores]
        return self.all_stores if re.search(EVERY_STORE, piece) else last.stores

    def _tie_lists(self, sentence: str) -> str:
        """Write "Riverside and Airport" with an &, so that it stays in one clause."""
        if but := re.search(rf"(?:every|all) stores? (?:but|except) ({self.any_store})", sentence):
            others = (tidy(store) for store in self.all_stores if tidy(store) != but[1])
            sentence = sentence.replace(but[0], " & ".join(others))
        joint = r"(?:,? and|,) (?:(?:at|in|the|our|order) )*"
        starts_a_clause = r"(?: store| branch)?(?: has| is| does|:| \(?\d)"
        for kind in (self.any_store, self.any_sku, r"\bord-\d+", r"(?<![\w-])\d{1,3}\b(?!-)"):
            pair = rf"((?:{kind})(?: store| branch)?){joint}(?=(?:{kind})(?!{starts_a_clause}))"
            sentence = re.sub(pair, r"\1 & ", sentence)
        return sentence


def _sku_pattern(sku: str) -> str:
    """PHONE_CASE is "phone case", "phone cases" or just "cases", but not "in that case"."""
    *first, last = tidy(sku).removesuffix("s").split()
    return rf"\b{'[ -]?'.join([*first, last])}s?\b|\b{last}s\b"


def _in_order(patterns: dict[str, str], text: str) -> list[str]:
    found = {name: m.start() for name, words in patterns.items() if (m := re.search(words, text))}
    return sorted(found, key=found.__getitem__)


def _orders_in(text: str) -> list[str]:
    return [f"ORD-{digits}" for digits in re.findall(r"(?<!\d)\d{6}(?!\d)", text)]
