"""Recordings: one real exchange a file, named after everything that the model saw."""

import json
import os
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from helpers.course import pin
from helpers.files import replace
from helpers.models.reply import Json, ModelError
from helpers.paths import SHIPPED, data_file

FORMAT = 1
IDS = ("tool_call_id", "call_id", "tool_use_id", "id")
SCHEMA_FIELDS = ("format", "response_format", "text")  # each format's schema for the reply
USED_LOG = "KIRANA_LAB_USED_LOG"  # names a file in which `record` collects what was replayed
NO_REPLY = "!"  # starts a line of that file which says why a request got no reply


def being_made() -> bool:
    """True under `kirana-lab record`, when a widget should try every choice that it offers."""
    return os.environ.get("LLM_MODE") == "record"


def file_name(path: str, request: Json, identity: Json = pin.IDENTITY) -> str:
    """The first question, for people, then a hash of the request, less its ids and key order."""
    seen = {key: value for key, value in request.items() if value is not None}
    seen.pop("truncate", None)  # it changes no reply that fits
    field = "input" if path == "/v1/responses" else "messages"
    messages = request[field]
    messages = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    seen[field] = [_as_seen(message) for message in messages]
    if identity == pin.IDENTITY:  # this model writes a reply's keys in its schema's order
        seen["order"] = json.dumps(
            [seen.get("format"), seen.get("response_format", seen.get("text"))]
        )
    seen.setdefault("stream", path == "/api/chat")
    text = json.dumps([identity, path, seen], sort_keys=True)
    digest = sha256(json.dumps(json.loads(text, parse_float=_number)).encode()).hexdigest()
    asked = [str(m.get("content")) for m in messages if m.get("role") == "user"]
    words = re.findall("[a-z0-9]+", "".join(asked[:1]).lower())
    return f"{'-'.join(words)[:40].strip('-') or 'untitled'}-{digest[:16]}.json"


def _number(text: str) -> float:
    return int(float(text)) if float(text).is_integer() else float(text)  # 0.0 is 0


def _as_seen(message: Json) -> Json:
    seen = {key: value for key, value in message.items() if value and key not in IDS}
    if isinstance(seen.get("content"), list):
        seen["content"] = [{k: v for k, v in b.items() if k not in IDS} for b in seen["content"]]
    if "tool_calls" in seen:
        functions = [call["function"] for call in seen["tool_calls"]]
        seen["tool_calls"] = [(f["name"], _parsed(f["arguments"])) for f in functions]
    return seen


def _parsed(arguments: Any) -> Any:
    """Arguments as text and as an object stay apart, since each format refuses the other's."""
    try:
        return ["text", json.loads(arguments)] if isinstance(arguments, str) else arguments
    except ValueError:
        return arguments


def files(pattern: str) -> list[Path]:
    """Recordings in the learner's own copy come before those that were shipped."""
    folders = (data_file("recordings"), SHIPPED / "data" / "recordings")
    return [file for folder in folders for file in sorted(folder.glob(pattern))]


def identities(name: str) -> dict[str, list[Json]]:
    """The models that made recordings under this name or from this repository, by name."""
    found: dict[str, list[Json]] = {}
    for file in files("*.json"):
        with suppress(ValueError, LookupError, TypeError):  # `load` reports a damaged one
            recording = json.loads(file.read_bytes())
            asked, identity = recording["request"]["model"], recording["model"]
            if name in (asked, identity.get("repository")) and identity not in found.get(asked, []):
                found.setdefault(asked, []).append(identity)
    return found


def load(name: str) -> tuple[int, Any] | None:
    """A recording's status and response, if there is one."""
    if not (found := files(name)):
        return None
    note(name)
    try:
        recording = json.loads(found[0].read_bytes())
        return recording["status"], recording["response"]
    except ValueError, LookupError, TypeError:
        raise ModelError(f"The recording {name} is damaged. Restore or delete it.") from None


def save(
    name: str, path: str, request: Json, status: int, response: Any, identity: Json = pin.IDENTITY
) -> None:
    """`response` is the runtime's JSON body, or for a stream the list of its lines."""
    exchange = {"path": path, "request": request, "status": status, "response": response}
    text = json.dumps({"format": FORMAT, "model": identity, **exchange}, indent=1)
    data_file("recordings").mkdir(exist_ok=True)
    replace(data_file("recordings") / name, f"{text}\n".encode())
    note(name)


def note(line: str) -> None:
    if log := os.environ.get(USED_LOG):
        with open(log, "a", encoding="utf-8") as file:
            file.write(" ".join(line.split()) + "\n")
