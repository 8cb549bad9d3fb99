"""Read an answer as a list of claims. Nothing here knows whether they are true."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

_NUMBER = r"(?:(?<![\w.])-)?(?<![\d.])\d{1,12}(?:\.\d+)?"
_PACKS = r"(?:@|x\b|(?:unit|pack|packet|bag|bottle|piece|bar|jar|item|tube)s?\b|box(?:es)?\b)"
_FILLER = rf"(?: *(?:{_PACKS}|(?:of|the|are|is|more|still|currently)\b))* *"
_ON_SHELF = r"(?:in (?:our )?stock|available|left|remaining|on (?:the |our )?shel|stock m)"
_NOT = r"\b(?:not|no longer|never) (?:currently |presently )?"
_NO_CLAIM = (  # offers and conditions; the limits of a bill; times
    r"\b(?:if|whether|when|once|until|will be|be back)\b[^\d₹]*$"
    r"|between 1 and 100|\b1 ?(?:to|-) ?100\b|\d[\d:]* ?(?:[ap]m|hours?|days?|minutes?|seconds?)\b"
)

# The first that matches a clause is its status.
_STATUSES = {
    "too_few": rf"{_NOT}(?:have )?(?:enough|sufficient|that many)|insufficient",
    "not_found": rf"{_NOT}(?:be )?(?:find|found|listed)|no (?:such|match|item)|unknown item",
    "not_sold": rf"{_NOT}(?:sell|sold(?! out)|carry|stock|keep|offer|an item|something)"
    rf"|{_NOT}in (?:our|the) (?:shop|store|inventory|list|catalog)|nahi\w* bech",
    "none_left": rf"(?<!not )(?:sold[ -]out|out[ -]of[ -]stock|r[ua]n out)|\b(?:are|is|re) out of"
    rf"|unavailable|{_NOT}(?:have|got|back|{_ON_SHELF}|@)|\bno (?:more )?(?:@|stock)|none left"
    r"|@ (?:is|are) not[ .]*$"
    r"|nahi\w* (?:hai|mil)|khatam",
    "in_stock": rf"{_ON_SHELF}|not (?:sold out|out of stock)|\bmilega|mil jayega|@ +hai\b"
    r"|\b(?:have|has|got) (?:both |the )?(?:@|it\b|them|that|some\b|plenty|both)|we do *$",
    "sold": r"\b(?:we|shop) (?:do |also )?(?:sell|carry|stock|keep)s? (?:@|it\b|them|that)",
}


@dataclass(frozen=True)
class Claim:
    kind: str  # a status above, or "money", "count", "qty", "percent" or "number"
    item: str | None
    clause: str
    value: Decimal = Decimal(0)
    qty: Decimal | None = None  # the quantity last stated for the item


def read_claims(text: str, named: list[str], topic: list[str]) -> list[Claim]:
    """The claims in a tidied text, where each @ is the next of `named`.

    A clause that names no item is about the last ones named, and at first about `topic`.
    """
    claims: list[Claim] = []
    names = iter(named)
    for sentence in re.split(r"(?<=[.!?;])\s+|\n", text):
        found, topic = _read_sentence(sentence, [next(names) for c in sentence if c == "@"], topic)
        claims += found
    stated: dict[str | None, Decimal] = {}
    for n, claim in enumerate(claims):
        if claim.kind == "qty":
            stated[claim.item] = claim.value
        claims[n] = replace(claim, qty=stated.get(claim.item))
    return claims


def _read_sentence(
    sentence: str, named: list[str], topic: list[str]
) -> tuple[list[Claim], list[str]]:
    claims: list[Claim] = []
    names = iter(named)
    waiting: list[str] = []  # items with nothing said of them yet: "@ and @ are in stock"
    status = None
    joints = r",|\band\b(?! 100\b)|\b(?:but|while|whereas|although|because|so|however)\b"
    for clause in re.split(joints, sentence):
        here = [next(names) for c in clause if c == "@"]
        clause = re.sub(_NO_CLAIM, lambda words: "@" * words[0].count("@"), clause)
        figures = [(_role(clause, n), n) for n in re.finditer(_NUMBER, clause)]
        ends_a_list = (
            re.fullmatch(r"[ @.]*(?:too|as well|in stock)?[ .!]*", clause) and "@" in clause
        )
        if not (ends_a_list and status):  # "we have @ and @" keeps its status
            status = _status(clause, {role for role, _ in figures})
        topic = list(dict.fromkeys(waiting + here)) or topic
        says_more = status or any(role != "qty" for role, _ in figures)
        waiting = [] if says_more else waiting + here
        everyone: list[str | None] = [*topic] or [None]
        for role, n in figures:
            own = role == "qty" or len(here) > 1
            about = [_nearest(clause, n, here)] if own and here else everyone
            claims += [Claim(role, item, clause, Decimal(n[0])) for item in about]
        if status:
            claims += [Claim(status, item, clause) for item in everyone]
    in_order = list(dict.fromkeys(named))
    if "respectively" in sentence and in_order and in_order != topic:  # the list came earlier
        figures_at = [n for n, c in enumerate(claims) if c.kind in ("money", "number", "count")]
        for at, name in zip(figures_at[-len(in_order) :], in_order, strict=False):
            claims[at] = replace(claims[at], item=name)
    return _respectively(claims, topic), topic


def _respectively(claims: list[Claim], topic: list[str]) -> list[Claim]:
    """In "@ and @ cost 48 and 130", each item keeps only its own figure."""
    shared = [c for c in claims if c.kind in ("money", "number", "count")]
    size = len(topic)
    if size > 1 and [c.item for c in shared] == topic * size:
        return [c for c in claims if c not in shared] + shared[:: size + 1]
    return claims


def _nearest(clause: str, number: re.Match[str], here: list[str]) -> str:
    passed = clause[: number.start()].count("@")
    leads = re.match(rf"(?: ?₹)?(?: for)?{_FILLER}@", clause[number.end() :])
    return here[passed if leads else max(passed - 1, 0)]


def _status(clause: str, roles: set[str]) -> str | None:
    asks = re.search(r"\?|did you mean|would you like", clause)
    elsewhere = "@" not in clause and re.search(
        r"\b(?:other|else|alternative|similar|inform)", clause
    )
    if asks or elsewhere or "count" in roles:
        return None
    status = next((name for name, words in _STATUSES.items() if re.search(words, clause)), None)
    return "too_few" if status == "none_left" and "qty" in roles else status


def _role(clause: str, number: re.Match[str]) -> str:
    """What a number is, going by the words on either side."""
    before, after = clause[: number.start()], clause[number.end() :]
    if re.match(r" ?%", after):
        return "percent"
    if re.search(r"[₹$] ?$", before) or re.match(r" ?[₹$](?! ?\d)", after):
        return "money"
    if re.search(r"\d +x +$", before):  # the price in "4 x 380"
        return "number"
    has = (
        r"\b(?:have|has|got|there (?:are|is)|only|stock(?: count| level)?[ @a-z]*(?:is|of)|stock:)"
    )
    if re.match(_FILLER + _ON_SHELF, after) or re.search(rf"{has} (?:just )?$", before):
        denied = re.search(rf"{_NOT}(?:have|got) $", before) or re.search(r"\bnot\b", after)
        return "qty" if denied else "count"
    if re.match(rf" *(?:of )?{_PACKS}", after) or re.search(
        r"(?:\bx|\bfor|qty|quantity|bill)(?: of|:)? $", before
    ):
        return "qty"
    return "number"
