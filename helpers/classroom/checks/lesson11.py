"""Lesson 11: a write must happen once for each key, however often it is sent."""

from helpers.classroom.exercises.verdicts import Cases, Function, attempt, case, check, crash_advice

# Each trial sends (key, quantity) in order, from 40 chargers. Then come what each one should get
# (the count on its receipt, or None for a refusal), and the count that Airport should end with.
TRIALS: list[tuple[list[tuple[str, int]], list[int | None], int, str]] = [
    ([("A", 3), ("A", 3)], [3, 3], 3, "For a retry, move nothing and return the first receipt."),
    ([("A", 3), ("B", 3)], [3, 6], 6, "A new key is a new request, even if it looks the same."),
    ([("A", 3), ("B", 4), ("A", 3)], [3, 7, 3], 7, "Keep each key's own receipt in `done`."),
    ([("A", 3), ("A", 20)], [3, None], 3, "Raise ValueError if a key's request has changed."),
    ([("A", 99), ("A", 3)], [None, 3], 3, "Let move's error out, and save the key only after it."),
]


@check("Your idempotent write")
def check_move_once(move_once: Function) -> Cases:
    for sent, counts, at_airport, advice in TRIALS:
        stock = {"RIVERSIDE": 40, "AIRPORT": 0}
        done: dict[str, object] = {}
        got = [attempt(move_once, stock, done, k, ("RIVERSIDE", "AIRPORT", n)) for k, n in sent]
        yours = ", ".join("ValueError" if each.refused else str(each) for each in got)
        wanted = ", ".join(repr(f"AIRPORT now has {n}") if n else "ValueError" for n in counts)
        yield case(
            ", then ".join(f"move {qty} under key {key}" for key, qty in sent),
            f"{wanted}; {at_airport} moved",
            f"{yours}; {stock['AIRPORT']} moved",
            next(filter(None, map(crash_advice, got)), advice),
            right=(yours, stock["AIRPORT"]) == (wanted, at_airport),
        )
