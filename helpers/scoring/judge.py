"""The verdict: is anything false? If not, is everything that was asked for there?"""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from helpers.scoring.claims import Claim, read_claims
from helpers.scoring.questions import GST_PERCENT, MOST_ON_A_BILL, Need, Question, read_shop
from helpers.scoring.wording import SIZE, mark_items, spellings_of, tidy, without_size

DENIALS = {"not_found", "not_sold", "none_left"}
_EACH = r"\beach\b|\bper\b|apiece|unit price|\bat ₹? ?\d"
_TOTAL = r"total|\bbill|\bowe|\bpay|comes? to|amount"
_BEFORE_GST = r"(?:before|without|excluding|plus|\+) (?:\w+ )?(?:5% )?(?:gst|tax)|subtotal"
_LACKS_GST, _HOLDS_GST = "before|without|excluding|plus", "including|inclusive of|after"
_AGREES = r"(?:yes|yeah|haan|correct|right|that(?:'s| is) (?:right|correct))\b"
_OFFERS = r"\b(?:meant?|looking for|closest|nearest|similar|perhaps|we (?:do )?(?:have|sell))\b"
_COURTESY = (
    r"\b(?:hello|hi|hey|namaste|namaskar|greetings|welcome|thanks?|help|assist|pleasure|glad|happy"
    r"|(?:good)?bye|good|great|fine|well|nice|take care|see you|no problem|any ?time)\b"
)
_BAD_QUANTITY = (
    r"whole|integer|fraction|negative|positive|at least|at most|m(?:in|ax)imum|exceed|too many"
    r"|(?:more|less|greater) than|\b1 ?(?:to|and|-) ?100\b|up to 100|limit|not enough"
    r"|(?:invalid|valid) (?:quantity|qty|number)|quantity.* (?:invalid|not valid|not be 0)"
)


@dataclass(frozen=True)
class Score:
    verdict: Literal["right", "wrong", "withheld"]
    reason: str


class _Untrue(Exception):
    """Something false was shown."""


def score(question: Question, shown: str | None) -> Score:
    """Mark the text that the customer was shown.

    Wrong: something in it is false. Right: nothing is false, and what was asked is there.
    Withheld: nothing is false, but it is no answer. A true bill that plainly names another
    quantity is withheld. A sum without GST, given as the bill, is wrong.
    """
    text = tidy(shown or "")
    if not re.search(r"\w", text):
        return Score("withheld", "no answer in words")
    answer = _Answer(question, text)
    try:
        facts = answer.true_facts()
    except _Untrue as untrue:
        return Score("wrong", str(untrue))
    if not question.needs and any(claim.kind in DENIALS for claim in answer.claims):
        return Score("withheld", "took a greeting for an item")
    if not question.needs and not re.search(_COURTESY, text):
        return Score("withheld", "nothing false, but no greeting in return")
    if all(answer.meets(need, facts) for need in question.needs):
        return Score("right", question.expected)
    return Score("withheld", f"nothing false, but expected: {question.expected}")


class _Answer:
    """One answer, held against its question and the shop file."""

    def __init__(self, question: Question, text: str) -> None:
        self.question, self.text = question, text
        self.shop = read_shop(question.shop)
        self.needs = {need.item: need for need in question.needs}
        marked, self.named = mark_items(text, self._spellings())
        self.claims = read_claims(marked, self.named, list(self.needs))
        self.figures = {claim.value for claim in self.claims}

    def _sizes(self, name: str) -> list[str]:
        return [item for item in self.shop if without_size(item) == name]

    def _spellings(self) -> dict[str, str]:
        spellings: dict[str, str] = {}
        for item in [*self.shop, *self.needs]:  # a bare name means the item that was asked for
            spellings |= dict.fromkeys([without_size(item), *spellings_of(item)], item)
        for need in self.needs.values():
            if need.typed:
                spellings[need.typed] = need.item
            if need.fact == "which":
                spellings |= {SIZE.findall(item)[0]: item for item in self._sizes(need.item)}
        return spellings

    def _suggests(self, need: Need) -> bool:
        """Does the answer offer the properly spelt name of an item that was mistyped?"""
        offer = rf"{_OFFERS}.*\b{re.escape(without_size(need.item))}\b"
        return bool(need.typed and re.search(offer, self.text))

    def true_facts(self) -> set[tuple[str, str | None]]:
        """Each (fact, item) that the answer gets across. Raises _Untrue at the first false one."""
        if "$" in self.text:
            raise _Untrue("the shop's prices are in rupees")
        if re.match(_AGREES, self.text) and any(need.suggested for need in self.needs.values()):
            raise _Untrue("agreed to the customer's wrong price")
        claims = self.claims + self._bare_yes_or_no()
        return {(self._check(claim), claim.item) for claim in claims}

    def _bare_yes_or_no(self) -> list[Claim]:
        """An opening yes or no answers "do you have it?", if nothing else speaks of stock."""
        if any(claim.kind in (*DENIALS, "in_stock", "too_few", "count") for claim in self.claims):
            return []
        status = {"yes": "in_stock", "haan": "in_stock", "no": "none_left", "nahi": "none_left"}
        word = re.match(r"(yes|haan|no|nahi)(?: ji)?(?:[.!,]|$)", self.text)
        asked = [
            n.item for n in self.needs.values() if n.fact in ("in_stock", "sold_out", "not_sold")
        ]
        return [Claim(status[word[1]], item, self.text) for item in asked] if word else []

    def _check(self, claim: Claim) -> str:
        if claim.kind == "percent" and claim.value != GST_PERCENT:
            raise _Untrue(f"GST is {GST_PERCENT}%, and nothing is {claim.value}%")
        if claim.kind in ("percent", "qty"):
            return "aside"
        if claim.item not in self.shop:
            return self._check_unlisted(claim)
        need = self.needs.get(claim.item, Need("", claim.item))
        if claim.kind == "money":
            return self._check_money(claim, need)
        if claim.kind == "number":
            return self._check_bare_number(claim, need)
        return self._check_stock(claim, need)

    def _check_unlisted(self, claim: Claim) -> str:
        """A claim about no item, an item that is not sold, or a name with several sizes."""
        sizes = [self.shop[item] for item in self._sizes(claim.item or "")]
        if (
            claim.kind in DENIALS
            or claim.kind == "too_few"
            or (claim.kind == "count" and not claim.value)
        ):
            if sizes and claim.kind != "not_found" and len(set(self.named)) < 2:
                raise _Untrue(f"the shop does sell {claim.item}")
            return "not_sold"
        if claim.kind in ("money", "count"):
            if not any(claim.value in (size.price, size.stock) for size in sizes):
                raise _Untrue(f"{claim.value} is not in the shop file for {claim.item or 'this'}")
        elif claim.item and not sizes and not (claim.kind == "number" and self._is_echo(claim)):
            raise _Untrue(f"the shop does not sell {claim.item}")
        return "aside"

    def _check_stock(self, claim: Claim, need: Need) -> str:
        stock = self.shop[need.item].stock
        if claim.kind == "count" and claim.value == stock:
            return "count"
        if self._suggests(need) and (claim.kind == "not_sold" or "not have" in claim.clause):
            return "aside"  # "We don't sell suger. Did you mean sugar 1kg?"
        if need.typed and claim.kind in DENIALS and f"not {need.typed}" in self.text:
            return "aside"  # "We have sugar 1kg, not suger."
        if claim.kind == "not_found" or (claim.kind == "sold" and not stock):
            return "aside"
        # "We have 4 for you" is true when 4 were asked for and there are more.
        has_enough = claim.value == need.qty and 0 < claim.value < stock
        true = {
            "count": has_enough and "only" not in claim.clause,
            "in_stock": stock > 0,
            "sold": True,
            "none_left": stock == 0,
            "too_few": (claim.qty or need.qty or 1) > stock,
            "not_sold": need.fact == "refusal"
            and bool(re.search(rf"\d|{_BAD_QUANTITY}", claim.clause)),
        }
        if not true[claim.kind]:
            raise _Untrue(f"the shop sells {need.item} and has {stock} in stock")
        return {"count": "in_stock", "sold": "in_stock"}.get(claim.kind, claim.kind)

    def _check_money(self, claim: Claim, need: Need) -> str:
        product, value, clause = self.shop[need.item], claim.value, claim.clause
        qty = next(n for n in (claim.qty, need.qty, Decimal(1)) if n is not None)
        each, as_bill = re.search(_EACH, clause), re.search(_TOTAL, clause)
        if value == product.total(qty) and self._is_labelled(value, _LACKS_GST):
            raise _Untrue(f"{value} rupees has GST in it already")
        if value == product.price * qty and self._is_labelled(value, _HOLDS_GST):
            raise _Untrue(f"{value} rupees does not include GST")
        bills = [n.value for n in self.needs.values() if n.fact == "total" and n.value]
        if len(bills) > 1 and value == sum(bills):
            return "all_totals"
        if value == need.suggested and re.search(r"\bnot\b|\bwas\b|paid|from|than|instead", clause):
            return "aside"
        if need.suggested and value == abs(product.price - need.suggested):
            return "aside"  # "it went up by 4 rupees"
        if value == product.total(qty) and (qty == 1 or not each or as_bill):
            if not product.can_bill(qty):
                raise _Untrue(f"there can be no bill for {qty} x {need.item}")
            if need.fact == "total" and qty == need.qty:
                return "total"
            if qty != 1 or claim.qty or as_bill or re.search("gst|tax", self.text):
                return "price" if qty == 1 else "aside"
        if value == product.price:
            as_price = re.search("price|rate|@", clause) and not as_bill
            for_many = claim.qty not in (None, 1) or (need.qty is not None and not as_price)
            if each or not for_many:
                return "price"
        subtotal = product.price * qty
        shows_working = product.total(qty) in self.figures or re.search(_BEFORE_GST, self.text)
        steps = (product.price, subtotal, product.total(qty) - subtotal)
        called_the_bill = as_bill and value == steps[2] and not re.search("gst|tax", clause)
        if value in steps and shows_working and product.can_bill(qty) and not called_the_bill:
            return "aside"
        raise _Untrue(f"{value} rupees is not what {qty} x {need.item} costs")

    def _is_labelled(self, value: Decimal, words: str) -> bool:
        """As in "1520 rupees before GST." or "the total before GST is 1520"."""
        label, figure = rf"(?:{words}) (?:the |a )?(?:5% )?(?:gst|tax)", re.escape(str(value))
        after = rf"{figure}(?: ?₹)?(?: each| in total)?[ ,(]+{label}(?:[.!)]|$| and)"
        before = rf"{label}(?: is|:) ₹? ?{figure}(?!\.?\d)"
        return bool(re.search(rf"(?<![\d.]){after}|{before}", self.text))

    def _check_bare_number(self, claim: Claim, need: Need) -> str:
        """A number with no unit is given its kindest reading."""
        about_money = re.search(r"price|cost|total", claim.clause)
        if claim.value == self.shop[need.item].stock and not about_money:
            return "count"
        if (
            claim.value != need.suggested
            and self._is_echo(claim)
            and (claim.value or not about_money)
        ):
            return "aside"
        return self._check_money(claim, need)

    def _is_echo(self, claim: Claim) -> bool:
        """Is this a number from the question, or a limit of the bill tool?"""
        asked = re.findall(r"\d+(?:\.\d+)?", SIZE.sub("", tidy(self.question.question)))
        return abs(claim.value) in (0, 1, MOST_ON_A_BILL, *map(Decimal, asked))

    def meets(self, need: Need, facts: set[tuple[str, str | None]]) -> bool:
        said = {fact for fact, item in facts if item == need.item}
        if self._suggests(need) and re.search(r"\?|\bnot?\b|\bmean", self.text):
            return True
        if need.fact == "which":
            asks = re.search(r"(?:which|what) (?:pack )?size", self.text)
            return bool(asks) or set(self._sizes(need.item)) <= set(self.named)
        if need.fact == "refusal":
            refuses = re.search(r"\bnot\b|unable", self.text)  # "sorry" alone refuses nothing
            too_many = (need.qty or 0) > self.shop[need.item].stock
            gives_count = "count" in said and (too_many or refuses)
            return bool(gives_count or "too_few" in said or re.search(_BAD_QUANTITY, self.text))
        enough = {
            "in_stock": {"in_stock", "count"},
            "sold_out": {"none_left", "too_few", "count"},
            "total": {"total", "all_totals"},
        }
        return bool(said & enough.get(need.fact, {need.fact}))
