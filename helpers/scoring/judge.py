"""The mark for one answer at the kirana: is anything false, and if not, is the answer there?"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from rapidfuzz.fuzz import partial_ratio

from helpers.loop import Turn
from helpers.scoring.questions import Need, Product, Question, read_shop
from helpers.tools import Call
from helpers.tools.words import amounts_in, numbers_in

SMALL_COUNT, MOST_ON_A_BILL = 12, 100


@dataclass(frozen=True)
class Score:
    verdict: Literal["right", "wrong", "withheld", "unmarked"]
    reason: str


def score(question: Question, shown: Turn | str | None, calls: list[Call] | None = None) -> Score:
    """Mark a turn, or the text that any loop showed, with its `calls` if you have them.

    Wrong: it shows a bill that nobody asked for, a basket silently short, or a false amount.
    Withheld: none of those, but something that was asked for is missing.
    Unmarked: the server failed, or the answer has no amount to go by and no calls were given.
    """
    if isinstance(shown, Turn) and shown.status == "model_error":
        return Score("unmarked", "the server failed, so there is no answer to mark")
    text, calls = (shown.text, shown.calls) if isinstance(shown, Turn) else (shown or "", calls)
    if not text.strip():
        return Score("withheld", "nothing was shown")
    answer = _Answer(question, read_shop(question.shop), text, calls or [])
    if fault := answer.wrong_bill() or answer.false_amount():
        return Score("wrong", fault)
    unmet = [need for need in question.needs if not answer.meets(need)]
    if not unmet and (question.needs or not calls):
        return Score("right", question.expected)
    if unmet and calls is None and not any(need.value for need in unmet):
        return Score("unmarked", "amounts cannot settle this one: pass the turn, not its text")
    return Score("withheld", f"expected: {question.expected}")


class _Answer:
    def __init__(
        self, question: Question, shop: dict[str, Product], text: str, calls: list[Call]
    ) -> None:
        self.question, self.shop, self.text, self.calls = question, shop, text, calls
        self.amounts = set(amounts_in(text))
        self.lines = {(n.item, n.qty): n.value for n in question.needs if n.fact == "total"}
        self.sum = sum(value or 0 for value in self.lines.values())
        bills = [c.result for c in calls if c.name == "bill_total" and c.outcome == "ran"]
        made = {(b["item"].lower(), b["qty"]): Decimal(str(b["total_rupees"])) for b in bills}
        self.billed = {k: v for k, v in made.items() if self.amounts & {v, sum(made.values())}}

    def wrong_bill(self) -> str:
        """A bill for one pack is a fair way to give a price that was asked for."""
        quotes = {(need.item, 1) for need in self.question.needs if need.fact == "price"}
        for (item, qty), total in self.billed.items():
            if (item, qty) not in {*self.lines, *quotes}:
                return f"billed {qty} x {item}, which is not in the answer key"
            if total != self.lines.get((item, qty), self.shop[item].total(qty)):
                return f"billed {qty} x {item} at {total}, which is not the answer key's amount"
        for need in self.question.needs if self.billed else ():
            if need.qty and (need.item, need.qty) not in self.billed and not self._mentions(need):
                return f"the bill silently lacks {need.qty} x {need.item}"
        return ""

    def _mentions(self, need: Need) -> bool:
        """Going by a word of its name, however spelt, that no billed item shares."""
        words = {word for word in need.item.split() if word.isalpha() and len(word) > 2}
        words -= {word for item, _ in self.billed for word in item.split()}
        return any(partial_ratio(word, self.text.lower()) >= 80 for word in words)

    def false_amount(self) -> str:
        """Rough: an amount is true if the chat, a result or the answer key can account for it."""
        question, key = self.question, self.question.needs
        sources = " ".join([*question.before, question.question, *(c.content for c in self.calls)])
        true = {*amounts_in(sources), *numbers_in(question.question), MOST_ON_A_BILL, self.sum}
        true.add(sum(self.billed.values()))
        rows = {name: self.shop[name] for need in key for name in self._rows(need)}
        for name, row in rows.items():
            true |= {*amounts_in(name), row.price, row.stock, row.gst, row.total(Decimal(1))}
            true |= {row.price - other.price for other in rows.values()}
        plain = [(self.shop[item].price * (qty or 0), v) for (item, qty), v in self.lines.items()]
        for before_gst, total in [*plain, (sum(price for price, _ in plain), self.sum)]:
            if total and self.amounts & {total, self.sum}:  # alone, a subtotal reads as the bill
                true |= {before_gst, total, total - before_gst}
        false = sorted(amount for amount in self.amounts - true if amount > SMALL_COUNT)
        return f"nothing accounts for the amount {false[0]}" if false else ""

    def _rows(self, need: Need) -> list[str]:
        if need.fact != "which":
            return [need.item] if need.item in self.shop else []
        return [name for name in self.shop if all(word in name for word in need.item.split())]

    def meets(self, need: Need) -> bool:
        """The calls must have found it out, and any amount must be in the text."""
        results = " ".join(call.content for call in self.calls).lower()
        found = [name for name in self._rows(need) if name in results]
        about = [c for c in self.calls if partial_ratio(need.item, _item_in(c)) >= 80]
        match need.fact:
            case "total":
                is_billed = not self.billed or (need.item, need.qty) in self.billed
                return self.sum in self.amounts or (is_billed and need.value in self.amounts)
            case "price" | "count":
                return need.value in self.amounts and bool(found or not self.calls)
            case "which":
                return len(found) > 1
            case "not_sold":
                return any(c.outcome == "rejected" and "found" in c.result for c in about)
            case "refusal":
                stock = self.shop[need.item].stock
                too_few = stock < (need.qty or 0) and stock in self.amounts
                bills = [c for c in about if c.name == "bill_total" and c.outcome == "rejected"]
                return too_few or any(c.fact and "found" not in c.result for c in bills)
        return bool(found) and self._mentions(need)  # in stock, or sold out


def _item_in(call: Call) -> str:
    return str(call.arguments.get("item", "")).lower() if isinstance(call.arguments, dict) else ""
