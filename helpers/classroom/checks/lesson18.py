"""Lesson 18: a tool search and a history trimmer as we wrote them, and trials of a learner's."""

from helpers.classroom.exercises.verdicts import Cases, Function, Outcome, attempt, case, check
from helpers.models import Json


def our_search(question: str, about: dict[str, str], k: int, words: Function) -> list[str]:
    def score(name: str) -> int:
        return len(words(question) & words(f"{name} {about[name]}"))

    return sorted(filter(score, about), key=score, reverse=True)[:k]


def our_trim(messages: list[Json], fits: Function) -> list[Json]:
    for n, message in enumerate(messages):
        if message["role"] == "user" and fits(kept := [messages[0], *messages[n:]]):
            return kept
    raise ValueError("Even the newest turn does not fit.")


ABOUT = {"tea_price": "", "milk_stock": "", "sugar_price": "", "milk_price": "Rupees a litre"}
SEARCHES = [  # the question, k, the names expected, and a hint
    ("milk price", 1, "milk_price", "Put the highest score first, and return at most k names."),
    ("litre", 3, "milk_price", "Search the descriptions too. Leave out a tool that scores 0."),
    ("Stock?", 3, "milk_stock", "Search the names too, with words(). Leave out scores of 0."),
    ("milk price", 4, "milk_price tea_price milk_stock sugar_price", "Ties keep their order."),
    ("ice", 3, "", "Compare whole words. If no tool shares one, return an empty list."),
]
ROLES = {"system": "system", "user": "user", "result": "tool"}  # the rest are the assistant's
TRIMS = [  # the chat after its system prompt, how many messages fit, what is kept, and a hint
    ("user1 call1 result1 answer1 user2", 5, "user2", "Keep the system prompt and whole turns."),
    ("user1 answer1 user2", 4, "user1 answer1 user2", "A chat that fits stays whole."),
    ("user1 answer1 user2 answer2 user3", 5, "user2 answer2 user3", "Keep every turn that fits."),
    ("user1 answer1 user2", 3, "user2", "The system prompt takes room too: give it to fits()."),
    ("user1 call1 result1 result1 answer1 user2", 6, "user2", "Cut only before a user message."),
    ("user1 answer1 user2 call2 result2", 4, "user2 call2 result2", "Keep the newest turn whole."),
    ("user1 answer1 user2 call2 result2", 3, "", "Raise ValueError if the newest turn cannot fit."),
]


@check("The tool search")
def try_search(yours: Function) -> Cases:
    for question, k, names, hint in SEARCHES:
        got = attempt(yours, question, dict(ABOUT), k)
        yield case(f"{question!r}, k={k}, in {ABOUT}", names.split(), got, hint)


def _chat(labels: str) -> list[Json]:
    every = ["system", *labels.split()]
    return [{"role": ROLES.get(each.rstrip("123"), "assistant"), "content": each} for each in every]


@check("The trimmer")
def try_trim(yours: Function) -> Cases:
    for labels, room, kept, hint in TRIMS:
        messages = _chat(labels)
        got = attempt(yours, messages, lambda some, room=room: len(some) <= room)
        right = got.value == _chat(kept) if kept else got.refused
        if messages != _chat(labels):
            right, hint = False, "Return a new list. Do not change the one that you were given."
        if isinstance(got.value, list) and all(isinstance(each, dict) for each in got.value):
            got = Outcome(" ".join(str(each.get("content")) for each in got.value))
        expected = repr(f"system {kept}") if kept else "raised ValueError"
        yield case(f"system {labels}\n{room} messages fit", expected, got, hint, right)
