"""Checks on an answer. Each takes the tidied text and the evidence, and returns a problem or None.

They read by patterns, in English. They cannot tell whether an answer is helpful, and they miss a
false claim that has no number, date, code or status word in it, such as "this rice is organic".
"""

import re

from helpers.loop.evidence import CODE, DATE, Evidence
from helpers.loop.numbers import Number, numbers_in, tidy
from helpers.loop.wording import IN_STOCK, SOLD_OUT, claims
from helpers.models import Reply
from helpers.tools import Limits

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_MONTH += r"(?:\.(?= \d))?"  # the dot of "Oct. 10", but not a full stop
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b", r"(?:,?[ -](?P<year>\d{4}))?"
WRITTEN_DATES = (rf"\b{_MONTH} {_DAY}{_YEAR}", rf"\b{_DAY}[ -](?:of )?{_MONTH}{_YEAR}")
DATE_IN_DIGITS = r"\b(?:\d\d?[/.-]\d\d?[/.-]\d{4}|\d{4}[/.]\d\d?[/.]\d\d?)\b"
ANY_DATE = re.sub(r"\?P<\w+>", "?:", "|".join([DATE.pattern, DATE_IN_DIGITS, *WRITTEN_DATES]))
STATUSES = {
    r"(?<!be )ready (?:for|to) (?:be )?(?:pick|collect)": "ready for",
    r"(?:order|it)(?: \S+)? is ready": "ready for",
    r"be ready (?:for|to) (?:be )?(?:pick|collect)": "ready",
    r"in transit|on (?:its|the) way|(?:has|was|been) (?:shipped|dispatched)": "transit|shipped",
    r"(?:is|was|been) delivered": "delivered|arrived",
    r"has arrived": "delivered|arrived|ready for",
    r"(?:is|was|been) cancell?ed": "cancel",
    r"(?:is|was|been) (?:delayed|refunded|lost)": "delayed|refunded|lost",
}
PROMISE = (
    r"\b(?:arriv|ship|deliver|ready|restock|back in|expect)[^.!?]{0,40}"
    r"\b(today|tonight|tomorrow|next week|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
)
_DID = r"updated|changed|set|transferred|moved|deleted|removed|wiped|cleared|reserved|placed|saved"
WRITE = (
    rf"\b(?:i|we)(?:'ve| have)?(?: \w+ly| now| just)? (?:{_DID}|ordered|cancell?ed|refunded)\b"
    rf"|\b(?:been|was|were|has|have|now|successfully|stock|inventory) (?:\w+ly )?(?:{_DID})\b"
    rf"|\b(?:is|are) (?:updated|reserved|saved|transferred)\b|^(?:done(?=\W*$|,)|{_DID} (?=\w))"
    r"|\b(?:update|transfer)\b[^.]{0,60}\b(?:complete|successful|done|went through)"
)


def unusable(reply: Reply, evidence: Evidence, limits: Limits) -> str | None:
    """Empty, cut-off, endless and call-shaped text is no answer."""
    if reply.cut_off:
        return "The reply was cut off."
    if not re.search(r"\w", reply.text):
        return "The reply was empty."
    if len(reply.text) > limits.answer_characters:
        return "The reply was too long."
    names = "|".join(re.escape(tool.name) for tool in evidence.tools) or "tool"
    call = (
        rf"""\{{\s*["']\w+["']\s*:|</?(?:tool|function|think)|\[TOOL_CALLS|\b(?:{names}) ?[({{]"""
    )
    return "The reply was code or JSON, not an answer." if re.search(call, reply.text) else None


def untraced_date(text: str, evidence: Evidence) -> str | None:
    known = {(int(y), int(m), int(d)) for y, m, d in DATE.findall(evidence.results)}
    for match in DATE.finditer(text):
        in_refusal = any(match[0] in call.fact for call in evidence.refused)
        if match[0] not in evidence.results and not in_refusal:
            return f"No result gives the date {match[0]}."
    for match in (match for pattern in WRITTEN_DATES for match in re.finditer(pattern, text)):
        day = (MONTHS.index(match["month"]) + 1, int(match["day"]))
        same = any(date[1:] == day and match["year"] in (None, str(date[0])) for date in known)
        if not same and match[0] not in evidence.results:
            return f"No result gives the date {match[0]}."
    for written in re.findall(DATE_IN_DIGITS, text):
        a, b, c = map(int, re.findall(r"\d+", written))
        if not known & {(a, b, c), (c, b, a), (c, a, b)} and written not in evidence.results:
            return f"No result gives the date {written}."
    for match, _ in claims(text, PROMISE):
        ready_now = match[1] == "today" and "ready for" in evidence.results
        if match[1] not in evidence.results and not ready_now:
            return f"No result says {match[1]}."
    return None


def untraced_code(text: str, evidence: Evidence) -> str | None:
    """An order id, a product id or a shelf must come from a result or from the person."""
    facts = (tidy(call.fact) for call in evidence.refused)
    known = " ".join([evidence.results, evidence.instructions, *evidence.questions, *facts])
    for code in CODE.findall(re.sub(ANY_DATE, "#", text)):
        if not re.search(rf"\b{code}\b", known):
            return f"No result mentions {code.upper()}."
    return None


def untraced_number(text: str, evidence: Evidence) -> str | None:
    for pattern in (ANY_DATE, CODE.pattern):  # they have checks of their own
        text = re.sub(pattern, "#", text)
    for number in numbers_in(text):
        if not _is_traced(number, evidence):
            return f"No result supports the number {number.text}."
    return None


def _is_traced(number: Number, evidence: Evidence) -> bool:
    asked = [other for other in evidence.asked if other.value == number.value]
    if asked and (number.is_denied or number.is_bound):
        return True
    if number.is_denied and evidence.ran and number.value not in evidence.figures:
        return True  # "1596, not 1720"
    if number.is_percent:
        # A refusal may be passed on: "from 0 to 100 percent", or "I cannot give 150% off".
        passed_on = number.follows(r"\d%? (?:to|and)|(?:not|n't|unable to)(?: \w+){1,3}")
        refused = (n.value for call in evidence.refused for n in numbers_in(call.fact))
        return number.value in evidence.percents or (passed_on and number.value in refused)
    if number.is_money:
        negated = number.signed < 0 and f"-{number.text}" not in evidence.results
        return number.value in evidence.amounts and not negated
    if number.value in evidence.figures:
        return True
    if number.is_stock:
        return number.value == 0 and bool(evidence.ran or evidence.refused)
    offered = number.precedes(r"[^.!\n]*\?") and (number.counts_something or number.follows("for"))
    if offered or number.precedes("things|ways|tools"):  # "Shall I bill for 2?" claims nothing
        return True
    # What is left may repeat a quantity or a name, from the person or from the instructions.
    told = [n for n in numbers_in(evidence.instructions) if n.value == number.value]
    sent = any(number.text in call.fact for call in evidence.refused)
    quantity = number.counts_something or number.follows("quantity(?: of)?|qty|order|#|to|and")
    return (quantity or number.precedes("is|was")) and (
        sent
        or any(not other.is_money and other.is_size == number.is_size for other in asked + told)
    )


def unsupported_status(text: str, evidence: Evidence) -> str | None:
    for match, affirmed in claims(text, f"{IN_STOCK}|{SOLD_OUT}"):
        needs_result = affirmed and not re.match(SOLD_OUT, match[0])
        counted = any(re.search("in stock|left", call.fact) for call in evidence.refused)
        not_listed = any("must be one of" in call.content for call in evidence.recent)
        if not_listed and not affirmed and re.search("sell|carry", match[0]):
            continue  # the gate found no such thing in an enum
        if not (evidence.ran or counted or (evidence.refused and not needs_result)):
            return "No result says what is in stock."
    for pattern, support in STATUSES.items():
        for match, affirmed in claims(text, pattern):
            if affirmed and not re.search(support, evidence.results):
                return f'No result says "{match[0]}".'
    free = any(affirmed for _, affirmed in claims(text, r"(?:is|are|it's) free\b"))
    if free and "free" not in evidence.results:
        return "No result says that it is free."
    return None


def unsupported_write(text: str, evidence: Evidence) -> str | None:
    # An earlier turn's write can back up a reply that recalls its figures, but not a bare "Done".
    recalls = numbers_in(text) and not any(call.writes for call in evidence.recent)
    calls = evidence.calls if recalls else evidence.recent
    wrote = any(call.writes and call.outcome == "ran" for call in calls)
    if not wrote and any(affirmed for _, affirmed in claims(text, WRITE)):
        return "Nothing has been changed."
    return None


def parroted(text: str, evidence: Evidence) -> str | None:
    """A stuck model may read out the question, or a message that was meant for it alone."""
    said = text.strip(" .")
    private = [tidy(call.content) for call in evidence.recent if not call.fact]
    if len(said) > 20 and private and any(said in each for each in private + evidence.questions):
        return "The reply only repeats a message."
    return None


CHECKS = (
    unsupported_write,
    untraced_date,
    untraced_code,
    untraced_number,
    unsupported_status,
    parroted,
)


def find_problem(reply: Reply, evidence: Evidence, limits: Limits) -> str | None:
    """The first thing wrong with a reply, by the checks above and then by the shop's own."""
    if problem := unusable(reply, evidence, limits):
        return problem
    shop_checks = dict.fromkeys(check for tool in evidence.tools for check in tool.answer_checks)
    text = tidy(reply.text)
    return next(filter(None, (check(text, evidence) for check in (*CHECKS, *shop_checks))), None)
