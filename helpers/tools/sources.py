"""Arguments come from somewhere: the person said them, or an earlier result held them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, Literal

from .words import HALF, amounts_in, numbers_in, tidy, words_in


@dataclass(frozen=True)
class Source:
    """Declares that a model may not make this argument up.

    An "id" must have been heard exactly, a "number" in digits or words, and a "name" by its words.
    `ask` is what the person reads if the model's second try is no better. `pattern` says what an
    id looks like, so that a forced call can be held to the ids that have been heard.
    """

    kind: Literal["id", "number", "name"]
    ask: str = ""
    pattern: str = ""

    def __post_init__(self) -> None:
        if self.kind not in ("id", "number", "name"):
            raise ValueError(f'A source is "id", "number" or "name", not {self.kind!r}.')

    def ids_in(self, heard: str) -> list[str]:
        text = f"{heard}\n{tidy(heard).upper()}"  # a person may type p004 for P004
        return sorted({found[0] for found in re.finditer(rf"\b(?:{self.pattern})\b", text)})

    def was_heard(self, value: Any, heard: str) -> bool:
        if isinstance(value, list):
            return all(self.was_heard(each, heard) for each in value)
        if self.kind == "id":
            return bool(re.search(rf"(?<![\w-]){re.escape(tidy(str(value)))}(?!-?\w)", tidy(heard)))
        words = set(words_in(heard))
        if self.kind == "number":
            implied = {1: {"a", "an", "another"}, 50: set(HALF)}  # "a soap", "half price"
            given = {*numbers_in(heard), *(n for n in implied if words & implied[n])}
            sent = numbers_in(str(value))
            return bool(sent) and given.issuperset(sent)
        numbers = {*amounts_in(heard), *numbers_in(heard)}
        name = words_in(str(value))
        # Short words beside longer ones are let through: a model writes "kg" for "kilo".
        telling = [word for word in name if len(word) > 2 or word[0].isdecimal()] or name
        return all(
            Decimal(word) in numbers if word[0].isdecimal() else _is_among(word, words)
            for word in telling
        )


def _is_among(word: str, words: set[str]) -> bool:
    """A model may mend a spelling, or part two words that were run together."""
    alike = [other for other in words if other[0] == word[0]]
    joined = (o for o in words if o.startswith(word) or (o.endswith(word) and o[2 : -len(word)]))
    return any(joined) or bool(get_close_matches(word, alike, 1, 0.7))
