"""Asking at the terminal, and printing text so that a model or a file cannot drive it."""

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


def prompt(text: str) -> str:
    """A line from standard input, or "" at its end."""
    tell(text, end="")
    line = sys.stdin.readline()
    if not sys.stdin.isatty():  # nothing was echoed, so the line is still open
        tell("")
    return line


def ask_permission(question: str) -> str:
    """The reply to a question. At a terminal, keys pressed before it appeared do not count."""
    if sys.stdin.isatty():
        if sys.platform == "win32":
            import msvcrt

            while msvcrt.kbhit():
                msvcrt.getwch()
        else:
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)
    return prompt(question)
