"""What a server's refusal means: its own words, the real cause, the fix, and whether to wait."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

FIXES = {
    "key": "Check LLM_API_KEY.",
    "credit": "The account has no credit or quota left. Waiting will not help: add some.",
    "permission": "Check that LLM_API_KEY may use this model.",
    "missing": "Check LLM_MODEL, LLM_API and the address. On Ollama, `ollama pull` the model.",
    "context": "Send less, or give the server a larger context.",
    "request": "Check that this model supports tools and the settings that were sent. "
    "LLM_OPTIONS adds or changes a field, and LLM_API chooses the API.",
    "rate": "The server is limiting requests. Wait a little and ask again.",
    "busy": "The server is busy, failing, or still loading its model. Wait a little and ask again.",
    "unknown": "Check the address in LLM_BASE_URL, or try again later.",
}
BY_STATUS = {401: "key", 402: "credit", 403: "permission", 404: "missing", 413: "context"}
BY_STATUS |= {400: "request", 422: "request", 429: "rate"}
BY_STATUS |= dict.fromkeys((408, 500, 502, 503, 504, 529), "busy")
BY_SUBJECT = {  # servers disagree on the status for these, but each must name its subject
    "context": r"context[ _](size|length|window)|too long|too many tokens",
    "credit": r"credit|balance|billing|insufficient[ _]quota",
    "key": r"api[ _-]?key|authenticat",
}
SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


@dataclass
class Failure:
    status: int
    said: str
    cause: str
    wait: float | None  # the seconds that the server asked for

    @property
    def fix(self) -> str:
        return FIXES[self.cause]

    def message(self, key: str) -> str:
        said = ascii(hide(key, self.said)[:400]) if self.said else "no explanation in JSON"
        wait = f" It asks for a wait of {self.wait:g} seconds." if self.wait else ""
        return f"The model server sent status {self.status}, with {said}.{wait} {self.fix}"


def failure_of(status: int, headers: Mapping[str, str], body: Any) -> Failure:
    said, text = error_in(body) or "", json.dumps(body)
    # A gateway passes on its provider's error, with the status that it really had.
    inner = re.findall(r'"(?:code|status|status_code)\\*": ?\\*"?([45]\d\d)\b', text)
    cause = BY_STATUS.get(int(inner[-1]) if inner else status, "unknown")
    wait = _wait(headers, text) if cause in ("rate", "busy") else None
    subjects = BY_SUBJECT if wait is None and cause not in ("key", "credit") else {}
    for subject, pattern in subjects.items():
        if re.search(pattern, text if said else "", re.I) and (cause, subject) != ("rate", "key"):
            return Failure(status, said, subject, wait)
    return Failure(status, said, cause, wait)


def error_in(body: Any, depth: int = 0) -> str | None:
    """The server's own words for what went wrong, wherever it put them."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict) or depth > 3:
        return None
    error = body.get("error") or body.get("detail")
    if not error and isinstance(body.get("message"), str):
        error = body["message"]
    if not isinstance(error, dict):
        return str(error) if error else None
    wrapped = error["metadata"].get("raw") if isinstance(error.get("metadata"), dict) else None
    with suppress(ValueError, TypeError, RecursionError):
        wrapped = error_in(json.loads(wrapped or ""), depth + 1) or wrapped
    return ": ".join(str(words) for words in (error.get("message") or error, wrapped) if words)


def _wait(headers: Mapping[str, str], text: str) -> float | None:
    """From the Retry-After header, or from words such as "try again in 1m30s"."""
    if re.fullmatch(r"\d+(\.\d+)?", header := headers.get("Retry-After", "")):
        return float(header)
    amount = r"(\d+(?:\.\d+)?) ?(ms|milli|s|m|h)?"
    if found := re.search(rf"(?i)(?:try|wait)[a-z_ ]{{0,20}}[\\\": ]*((?:{amount})+)", text):
        parts = re.findall(amount, found[1].lower())
        return sum(float(n) * SECONDS[unit.replace("milli", "ms") or "s"] for n, unit in parts)
    return None


def hide(key: str, text: str) -> str:
    """Servers quote a wrong key back. A short key is hidden only where it stands as a word."""
    pattern = re.escape(key) if len(key) > 7 else rf"(?<![^\W_]){re.escape(key)}(?![^\W_])"
    return re.sub(pattern, "(hidden)", text) if key else text
