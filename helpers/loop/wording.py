"""Finding what an answer asserts, as opposed to what it asks, offers or denies."""

import re
from collections.abc import Iterator

SENTENCE = re.compile(r"(?:\brs\.|\bincl\.|\.(?=\d)|[^.!?\n।])+[.!?।]*")
CLAUSE_BREAK = re.compile(
    r";|, |: $| - |—|\b(?:but|while|whereas|however|although|though|and|so)\b"
)
DENIAL = re.compile(r"\b(?:not|no|none|nothing|never|neither|nor|cannot|unable|nahin?)\b|n't|\b0 ")
SUPPOSING = re.compile(
    r"\b(?:if|whether|once|when|until|to (?:check|see|know|find)|(?:i can|i will|me|i'll) "
    r"(?:\w+ )?(?:check|look|tell|help|find|see)|ask (?:me|about)|would you|do you|should i)\b"
)
IN_STOCK = (
    r"\b(?:in[ -]stock|(?<!i am )(?<!i'm )(?<!tools )available(?! tools)|on the shel\w+|plenty"
    r"|(?:we(?: [\w']+){0,2}|i don't|i do not)(?: have|'ve got| carry| sell| stock)"
    r"(?! (?:to|been|run|sold|\w+ed)\b|(?: [\w-]+){0,3} (?:info|access|ability|data|details))"
    r"(?!(?: \w+){0,2} (?:range|variety|selection))"
    r"|(?:can't|cannot|couldn't|could not|unable to) find(?!(?: \w+){0,2} info)"
    r"|(?:some|any|none|nothing|packs?|\d+) left|no (?:\w+ ){1,4}left|we do(?:n't| not)?(?=\W*$)"
    r"|you can (?:buy|purchase)|ready to buy|mil (?:jayega|gaya)|milega|hai stock)\b"
)
SOLD_OUT = r"\b(?:sold[ -]out|out[ -]of[ -]stock|unavailable|(?:r[ua]n|we're|we are) out|khatam)\b"


def statements(text: str) -> list[str]:
    """The sentences of a tidied text, less its questions. "It is 5, ok?" still states "it is 5"."""
    sentences = (sentence.strip() for sentence in SENTENCE.findall(text))
    return [s.rpartition(", ")[0] if s.endswith("?") else s for s in sentences]


def claims(text: str, pattern: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Each place where a statement uses `pattern`, with True to affirm it or False to deny it."""
    for sentence in statements(text):
        for match in re.finditer(pattern, sentence):
            lead = CLAUSE_BREAK.split(sentence[: match.start()])[-1] + match[0]
            if not SUPPOSING.search(lead):
                emptied = re.match(
                    r" (?:no|none|nothing|zero|0|nahin?)\b|: (?:no|false|0)\b",
                    sentence[match.end() :],
                )
                yield match, not (DENIAL.search(lead) or emptied)
