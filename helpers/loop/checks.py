"""The two checks on a model's own words. Any claim that is not an amount is the model's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..models import Reply
from ..tools import Call, Limits, Tool
from ..tools.counter import said_by
from ..tools.words import DIGITS, amounts_in, numbers_in, tidy

SMALL_COUNT = 12  # "both of the 2 flights" needs no source


@dataclass
class Evidence:
    """What a conversation has established. A tool's `answer_checks` get it too."""

    questions: list[str]  # oldest first
    calls: list[Call]  # from the whole conversation
    recent: list[Call]  # from this turn
    tools: Sequence[Tool] = ()
    system: str = ""

    @property
    def ran(self) -> list[Call]:
        return [call for call in self.calls if call.outcome == "ran"]

    @property
    def results(self) -> str:
        return tidy("\n".join(said_by(self.calls)))


def find_problem(reply: Reply, evidence: Evidence, limits: Limits) -> str | None:
    if problem := unusable(reply, evidence, limits) or unsupported_amount(reply.text, evidence):
        return problem
    checks = dict.fromkeys(check for tool in evidence.tools for check in tool.answer_checks)
    return next(filter(None, (check(tidy(reply.text), evidence) for check in checks)), None)


def unusable(reply: Reply, evidence: Evidence, limits: Limits) -> str | None:
    """Empty, cut-off, endless and call-shaped text is no answer."""
    if reply.cut_off:
        return "The reply was cut off."
    if not re.search(r"\w", reply.text):
        return "The reply was empty."
    if len(reply.text) > limits.answer_characters:
        return "The reply was too long."
    names = "|".join(re.escape(tool.name) for tool in evidence.tools) or "tool"
    call = rf"""\{{\s*["']\w+["']\s*:|</?(?:tool|function|think)|\[TOOL_CALLS|\b(?:{names})[({{]"""
    return "The reply was code or JSON, not an answer." if re.search(call, reply.text) else None


def unsupported_amount(text: str, evidence: Evidence) -> str | None:
    """An amount must occur in the instructions, the person's words or a result."""
    descriptions = (tool.description for tool in evidence.tools)
    sources = "\n".join([evidence.system, *descriptions, *evidence.questions, evidence.results])
    # "120,130" may be one number or two.
    known = {*amounts_in(sources), *amounts_in(sources.replace(",", " ")), *numbers_in(sources)}
    for sign, digits in re.findall(rf"([$€£₹]?) ?({DIGITS})", text):
        amount = Decimal(digits.replace(",", ""))
        is_count = not sign and amount <= SMALL_COUNT and amount == int(amount)
        if amount and not is_count and amount not in known:
            return f"The amount {digits} is in no tool result, and the user did not give it."
    return None
