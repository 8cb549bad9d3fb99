"""Streaming: bytes become lines, lines become chunks, and chunks become one whole reply."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import requests

from .client import Wrapper
from .failures import error_in, failure_of, hide
from .formats import FORMATS, read_reply
from .formats.shared import after_thinking, text_of
from .reply import Json, ModelError, Reply

NO_END = "The stream stopped before its end marker, so none of it was used. Ask again."
UNREADABLE = "Part of the stream could not be read, so none of it was used. Ask again."


@dataclass
class Streaming(Wrapper):
    """A model that asks for a stream, and returns the reply only when it is whole.

    `on_text` gets the words as they arrive. They are a draft: no check has seen them yet.
    """

    on_text: Callable[[str], object] = lambda words: None

    def __call__(
        self, messages: list[Json], tools: list[Json] | None = None, tool_choice: str = "auto"
    ) -> Reply:
        llm = self.connection
        if llm.forces(tool_choice):  # its text would be the call's JSON, which is no draft
            return llm(messages, tools, tool_choice)
        return llm.ask(messages, tools or [], tool_choice, {"stream": True}, self._read_response)

    def _read_response(self, response: requests.Response) -> Reply:
        kind = response.headers.get("Content-Type", "").lower()
        if not kind.startswith(("application/json", "text/html")):
            return self.read(self.connection.transport.pieces(response))
        reply = self.connection.read_reply(response)  # an error, or a server that does not stream
        if reply.text:
            self.on_text(reply.text)
        return reply

    def read(self, pieces: Iterable[bytes]) -> Reply:
        """The reply in a stream, wherever its bytes were cut. Raises `ModelError` if not whole."""
        api, lines = self.connection.api, lines_in(pieces)
        draft, text, passed, held = FORMATS[api].Draft(), "", 0, ""
        for data in filter(bytes.strip, lines) if api == "ollama" else events_in(lines):
            if api == "openai" and data == b"[DONE]":
                break
            try:
                chunk = json.loads(data)
                self._raise_any_error(chunk.get("response", chunk))
                text += draft.add(chunk)
            except ValueError, LookupError, TypeError, AttributeError, RecursionError:
                raise ModelError(UNREADABLE) from None  # skipping it could turn 12 into 1
            if not "<think>".startswith(text.lstrip()):
                answer = after_thinking(text)
                held, passed = self._show(held + answer[passed:]), len(answer)
            if draft.ended:
                break
        else:
            raise ModelError(NO_END)
        if rest := held + after_thinking(text)[passed:]:
            self.on_text(text_of(self._clean(rest)))
        return read_reply(api, self._clean(draft.body()))

    def _raise_any_error(self, chunk: Json) -> None:
        if said := error_in(chunk):
            said = ascii(hide(self.connection.api_key, said)[:400])
            fix = failure_of(500, {}, chunk).fix
            raise ModelError(f"The model server broke off with {said}. {fix}")

    def _show(self, text: str) -> str:
        """Pass text on, and return any ending that may be half a character or part of the key."""
        text, key = self._clean(text), self.connection.api_key
        starts = range(max(0, len(text) - len(key)), len(text))
        ready = next((start for start in starts if key.startswith(text[start:])), len(text))
        if "\ud800" <= text[-1:] <= "\udbff":  # JSON writes an emoji as two halves
            ready = len(text) - 1
        if ready:
            self.on_text(text_of(text[:ready]))
        return text[ready:]

    def _clean(self, value: Any) -> Any:
        """Hide the key and rejoin half characters. Both show only once fragments are joined."""
        try:
            return json.loads(self.connection.transport.without_key(json.dumps(value).encode()))
        except ValueError, RecursionError:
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
