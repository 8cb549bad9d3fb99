"""Streaming: bytes become lines, lines become chunks, and chunks become one whole reply."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from . import wire
from .client import Connection
from .reply import Json, ModelError, Reply

PROSE = ("content", "refusal", "reasoning", "reasoning_content", "thinking")  # sent bit by bit
NO_END = "The stream stopped before its end marker, so none of it was used. Ask again."
UNREADABLE = "Part of the stream could not be read, so none of it was used. Ask again."


@dataclass
class Streaming:
    """A model that asks for a stream, and returns the reply only when it is whole.

    `on_text` gets the words as they arrive. They are a draft: no check has seen them yet.
    """

    connection: Connection
    on_text: Callable[[str], object] = lambda words: None

    @property
    def budget(self) -> Json:
        return self.connection.budget

    def __call__(
        self, messages: list[Json], tools: list[Json] | None = None, tool_choice: str = "auto"
    ) -> Reply:
        llm = self.connection
        if llm.forces(tool_choice):  # its text would be the call's JSON, which is no draft
            return llm(messages, tools, tool_choice)
        body = {**llm.request(messages, tools or [], tool_choice), "stream": True}
        with llm.post(body) as response:
            kind = response.headers.get("Content-Type", "").lower()
            if response.status_code != 200 or kind.startswith(("application/json", "text/html")):
                reply = wire.read_reply(llm.api, llm.read(response))  # an error, or no stream
                if reply.text:
                    self.on_text(reply.text)
            else:
                llm.last_source = llm.source(response)
                reply = self.read(llm.pieces(response))
            return llm.labelled(reply, response)

    def read(self, pieces: Iterable[bytes]) -> Reply:
        """The reply in a stream, wherever its bytes were cut. Raises `ModelError` if not whole."""
        api, draft, held = self.connection.api, Draft(), ""
        lines = lines_in(pieces)
        for data in filter(bytes.strip, lines) if api == "ollama" else events_in(lines):
            if api == "openai" and data == b"[DONE]":
                break
            try:
                chunk = json.loads(data)
                if said := wire.error_in(chunk):
                    said = ascii(self._clean(said)[:300])
                    raise ModelError(f"The model server broke off with {said}. Ask again.")
                held += draft.add_native(chunk) if api == "ollama" else draft.add_delta(chunk)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                raise ModelError(UNREADABLE) from None  # skipping it could turn 12 into 1
            held = self._show(held)
            if api == "ollama" and chunk.get("done") is True:
                break
        else:
            raise ModelError(NO_END)
        if held:
            self.on_text(wire.text_of(held))
        return wire.read_reply(api, self._clean(draft.body(api)))

    def _show(self, text: str) -> str:
        """Pass text on, and return any ending that may be half a character or part of the key."""
        text, key = self._clean(text), self.connection.api_key
        starts = range(max(0, len(text) - len(key)), len(text))
        ready = next((start for start in starts if key.startswith(text[start:])), len(text))
        if "\ud800" <= text[-1:] <= "\udbff":  # JSON writes an emoji as two halves
            ready = len(text) - 1
        if ready:
            self.on_text(wire.text_of(text[:ready]))
        return text[ready:]

    def _clean(self, value: Any) -> Any:
        """Hide the key and rejoin half characters. Both show only once fragments are joined."""
        try:
            return json.loads(self.connection.without_key(json.dumps(value).encode()))
        except (ValueError, RecursionError):
            raise ModelError(UNREADABLE) from None


def lines_in(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Whole lines, still as bytes: a piece may end inside a character, but a line never does."""
    rest, after_cr = bytearray(), False
    for piece in filter(None, pieces):
        for part in (piece.removeprefix(b"\n") if after_cr else piece).splitlines(keepends=True):
            rest += part
            if part.endswith((b"\n", b"\r")):
                yield bytes(rest).rstrip(b"\r\n")
                rest.clear()
        after_cr = piece.endswith(b"\r")  # CRLF is one line end, even across two pieces
    yield bytes(rest)


def events_in(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The data of each server-sent event. Comments, keep-alives and other fields are left out."""
    data: list[bytes] = []
    for line in lines:
        name, _, value = line.removeprefix(b"\xef\xbb\xbf").partition(b":")
        if name == b"data" and value.strip():
            data.append(value.strip())
        elif name == b"error":  # not in the standard, but it must not pass for a comment
            data.append(b'{"error": %s}' % value)
        elif data and not line:
            yield b"\n".join(data)
            data = []
    if data:
        yield b"\n".join(data)


class Draft:
    """A reply so far. `body` gives what the server would have sent if it had not streamed."""

    def __init__(self) -> None:
        self.outer: Json = {}  # the fields around the message, such as the token counts
        self.message: Json = {"role": "assistant", "content": ""}
        self.reason: Any = None
        self._latest: dict[tuple[Any, Any], Json] = {}  # calls, by index and by id

    def add_native(self, chunk: Json) -> str:
        """Add a chunk in Ollama's format, whose calls come whole. Returns its words."""
        self.outer |= _present(chunk)
        return self._add_fields(_present(chunk.get("message")))

    def add_delta(self, chunk: Json) -> str:
        """Add a chunk in the OpenAI-compatible format. Returns its words."""
        self.outer |= _present(chunk)
        choice: Json = next((c for c in chunk.get("choices") or [] if not c.get("index")), {})
        if self.reason not in wire.UNFINISHED:
            self.reason = choice.get("finish_reason") or self.reason
        delta = _present(choice.get("delta"))
        for fragment in delta.pop("tool_calls", []):
            self._add_fragment(_present(fragment))
        return self._add_fields(delta)

    def body(self, api: str) -> Json:
        if api == "ollama":
            return {**self.outer, "message": self.message}
        return {**self.outer, "choices": [{"message": self.message, "finish_reason": self.reason}]}

    def _add_fields(self, fields: Json) -> str:
        if isinstance(fields.get("content"), list):
            fields["content"] = wire.text_of(fields["content"])
        for key, value in fields.items():
            if key in PROSE:
                self.message[key] = self.message.get(key, "") + value
            else:
                _merge(self.message, key, value)
        return fields.get("content", "")

    def _add_fragment(self, fragment: Json) -> None:
        index, call_id = fragment.pop("index", None), fragment.pop("id", "")
        function = _present(fragment.pop("function", None))
        name, arguments = function.get("name", ""), function.get("arguments", "")
        call = self._latest.get((index, call_id)) or self._latest.get((index, ""))
        if call is None or _begins_another(call, call_id, name, arguments):
            call = {"id": "", "function": {"name": "", "arguments": ""}}
            self.message.setdefault("tool_calls", []).append(call)
        call["id"], so_far = call["id"] or call_id, call["function"]
        if name != so_far["name"]:  # some servers repeat the name in every fragment
            so_far["name"] += name
        if arguments != "":  # text to add on, or from some servers a whole object
            so_far["arguments"] += (
                arguments if isinstance(arguments, str) else json.dumps(arguments)
            )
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


def _present(fields: Json | None) -> Json:
    return {key: value for key, value in (fields or {}).items() if value is not None}


def _merge(fields: Json, key: str, value: Any) -> None:
    """Keep a field for the server to get back. Lists and objects grow; other values replace."""
    old = fields.get(key)
    if isinstance(old, list) and isinstance(value, list):
        old.extend(value)
    elif isinstance(old, dict) and isinstance(value, dict):
        old.update(value)
    elif value != "" or old is None:
        fields[key] = value
