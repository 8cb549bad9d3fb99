"""Joining the streamed fragments of a Chat Completions message."""

import json
from contextlib import suppress
from typing import Any

from ..reply import Json
from .shared import present, text_of

REASONING = ("reasoning", "reasoning_content", "thinking")


class Fragments:
    def __init__(self) -> None:
        self.message: Json = {"role": "assistant", "content": ""}
        self._thoughts: list[Json] = []  # parts of the content that are not text
        self._latest: dict[tuple[Any, Any], Json] = {}  # calls, by index and by id

    def whole(self) -> Json:
        text = {"type": "text", "text": self.message["content"]}
        parts = [*self._thoughts, text] if text["text"] else self._thoughts
        return self.message | ({"content": parts} if self._thoughts else {})

    def add_fields(self, fields: Json) -> str:
        """Returns the words that were added."""
        if isinstance(parts := fields.get("content"), list):
            self._thoughts += [part for part in parts if part["type"] != "text"]
            fields["content"] = text_of(parts)
        for key, value in fields.items():
            if key in ("content", "refusal", *REASONING):  # sent bit by bit
                self.message[key] = self.message.get(key, "") + value
            else:
                _merge(self.message, key, value)
        return fields.get("content", "")

    def add_call(self, fragment: Json) -> None:
        index, call_id = fragment.pop("index", None), fragment.pop("id", "")
        function = present(fragment.pop("function", None))
        name, arguments = function.get("name", ""), function.get("arguments", "")
        call = self._latest.get((index, call_id)) or self._latest.get((index, ""))
        if call is None or _begins_another(call, call_id, name, arguments):
            call = {"id": "", "function": {"name": "", "arguments": ""}}
            self.message.setdefault("tool_calls", []).append(call)
        call["id"], so_far = call["id"] or call_id, call["function"]
        if name != so_far["name"]:  # some servers repeat the name in every fragment
            so_far["name"] += name
        # Text to add on, or from some servers a whole object.
        so_far["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
        for key, value in fragment.items():
            _merge(call, key, value)
        for place in ((index, call["id"]), (index, ""), (None, call["id"]), (None, "")):
            self._latest[place] = call


def _begins_another(call: Json, call_id: str, name: str, arguments: Any) -> bool:
    """Some servers give every call the same index, or none, so the index cannot settle this."""
    so_far = call["function"]
    if not (name and so_far["name"]):
        return False
    if call_id and call["id"] and call_id != call["id"]:
        return True
    if name != so_far["name"]:
        return bool(so_far["arguments"])  # before any arguments, it is the rest of the name
    with suppress(ValueError):
        json.loads(so_far["arguments"])  # that call is whole, so this is a new one or an echo
        return arguments != "" or not call_id
    return False


def _merge(fields: Json, key: str, value: Any) -> None:
    """Keep a field for the server to get back. Lists and objects grow; other values replace."""
    old = fields.get(key)
    if isinstance(old, list) and isinstance(value, list):
        old.extend(value)
    elif isinstance(old, dict) and isinstance(value, dict):
        old.update(value)
    elif value != "" or old is None:
        fields[key] = value
