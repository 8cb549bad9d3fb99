"""Printing text that came from a model or a file, so that it cannot drive the terminal."""

import re
import sys
from typing import TextIO

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def show(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    stream = stream or sys.stdout
    text = CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))
    encoding = stream.encoding or "utf-8"
    print(
        text.encode(encoding, "backslashreplace").decode(encoding), file=stream, end=end, flush=True
    )


def tell(text: str, end: str = "\n") -> None:
    """Prompts, progress and errors go to standard error, so that standard output can be piped."""
    show(text, sys.stderr, end)
