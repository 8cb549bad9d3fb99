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
    `ask` is what the person reads if the model's second try is no better.
    """

    kind: Literal["id", "number", "name"]
    ask: str = ""

    def __post_init__(self) -> None:
        if self.kind not in ("id", "number", "name"):
            raise ValueError(f'A source is "id", "number" or "name", not {self.kind!r}.')

    def was_heard(self, value: Any, heard: str) -> bool:
        if isinstance(value, list):
            return all(self.was_heard(each, heard) for each in value)
        if self.kind == "id":
            return bool(re.search(rf"(?<![\w-]){re.escape(tidy(str(value)))}(?!-?\w)", tidy(heard)))
        words = set(words_in(heard))
        if self.kind == "number":
            implied = {1: {"a", "an", "another"}, 50: set(HALF)}  # "a soap", "half price"
            number = Decimal(str(value))
            return number in numbers_in(heard) or bool(words & implied.get(value, set()))
        numbers = {*amounts_in(heard), *numbers_in(heard)}
        return all(  # a model may mend a spelling, and write "kg" for "kilo"
            Decimal(word) in numbers
            if word[0].isdecimal()
            else len(word) < 3
            or any(word in other for other in words)
            or get_close_matches(word, words, 1, 0.7)
            for word in words_in(str(value))
        )
