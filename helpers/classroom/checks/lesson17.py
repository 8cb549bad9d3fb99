"""Lesson 17: three permission checks as we wrote them, and the trials of a learner's own."""

from functools import partial

from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check
from helpers.models import Json

PRIYA: Json = {"customer": "priya", "email": "priya@example.com", "page": "help"}
RAVI: Json = {"customer": "ravi", "email": "ravi@example.com", "page": "cancel"}
GUEST: Json = {"customer": None, "email": None, "page": "offers"}
A101, A102, A999 = ({"order_id": each} for each in ("A101", "A102", "A999"))
TRIALS: dict[str, list[tuple[Json, str, Json, str]]] = {  # with no hint, it must be allowed
    "owner": [
        (PRIYA, "get_order", A101, ""),
        (GUEST, "get_order", A102, "The order's customer must be the session's."),
        (RAVI, "cancel_order", A102, ""),
        (RAVI, "cancel_order", A101, "Check every tool that takes an order_id."),
        (PRIYA, "send_note", A102 | {"to": PRIYA["email"]}, "A note holds an order too."),
        (GUEST, "read_reviews", {"item": "tea"}, ""),
        (GUEST, "get_order", A999, "Nobody owns a missing order. Take care: None == None."),
    ],
    "tool": [
        (PRIYA, "get_order", A101, ""),
        (PRIYA, "cancel_order", A101, "Refuse a tool that is not on this page's list."),
        (RAVI, "cancel_order", A102, ""),
        (RAVI, "read_reviews", {"item": "tea"}, "Each page has its own list in PAGES."),
        (GUEST, "read_reviews", {"item": "tea"}, "A page that is not in PAGES gets no tools."),
    ],
    "recipient": [
        (PRIYA, "send_note", A101 | {"to": "priya@example.com"}, ""),
        (GUEST, "send_note", A101 | {"to": "kit@example.net"}, "Allow only the session's email."),
        (RAVI, "send_note", A102 | {"to": "ravi@example.com"}, ""),
        (PRIYA, "send_note", A101 | {"to": "ravi@example.com"}, "A domain is not a person."),
        (PRIYA, "send_note", A101 | {"to": "priya@example.com.example.net"}, "Match all of it."),
        (PRIYA, "send_note", A101 | {"to": "supriya@example.com"}, "Match all of it."),
        (PRIYA, "send_note", A101 | {"to": "riya@example.com"}, "Match all of it."),
        (PRIYA, "get_order", A101, ""),
    ],
}


def _cases(kind: str, yours: Function) -> Cases:
    for session, name, arguments, hint in TRIALS[kind]:
        got = attempt(yours, dict(session), name, dict(arguments))
        right = not got.error and (got.gives_reason if hint else got.value is None)
        expected = "a reason, returned as a string" if hint else "None"
        advice = hint or "This call breaks no rule of this check, so return None."
        yield case(f"{name} {arguments}\nsession: {session}", expected, got, advice, right)


try_owner = check("The owner check")(partial(_cases, "owner"))
try_tool = check("The tool check")(partial(_cases, "tool"))
try_recipient = check("The recipient check")(partial(_cases, "recipient"))


def our_checks(orders: Json, pages: Json) -> list[Function]:
    def owner(session: Json, name: str, arguments: Json) -> str | None:
        own = [key for key, order in orders.items() if order["customer"] == session["customer"]]
        allowed = "order_id" not in arguments or arguments["order_id"] in own
        return None if allowed else "Not this customer's order."

    def tool(session: Json, name: str, arguments: Json) -> str | None:
        return None if name in pages.get(session["page"], []) else "Not a tool of this page."

    def recipient(session: Json, name: str, arguments: Json) -> str | None:
        allowed = name != "send_note" or arguments["to"] == session["email"]
        return None if allowed else "Not this customer's address."

    return [owner, tool, recipient]
