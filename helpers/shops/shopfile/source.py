"""From a path to lines of text, refusing whatever is not a text file of a sensible size."""

import io
import stat
from itertools import islice
from pathlib import Path

from .errors import problem

MAX_BYTES = 32_000_000
MAX_LINES = 200_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # strictest first: nearly any bytes pass as cp1252
_SAVE_AS_CSV = 'In your spreadsheet, choose Save As and the type "CSV UTF-8".'
_SHORTEN = "Delete empty rows and whatever the shop does not need, or split the file."
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls


def read_bytes(path: Path) -> bytes:
    try:
        info = path.stat()
        if stat.S_ISDIR(info.st_mode):
            raise problem(path, "this is a folder. Give the path of the CSV file inside it.")
        if not stat.S_ISREG(info.st_mode):
            raise problem(path, "this is not an ordinary file. Give the path of a saved CSV file.")
        if info.st_size > MAX_BYTES:
            cause = f"the file has {info.st_size:,} bytes, over the limit of {MAX_BYTES:,}."
            raise problem(path, f"{cause} {_SHORTEN}")
        return path.read_bytes()
    except FileNotFoundError:
        raise problem(path, "there is no such file. Check the name and the folder.") from None
    except OSError as error:
        fix = "Check the path and its permissions, and close any program that has it open."
        raise problem(path, f"the file cannot be read ({error.strerror}). {fix}") from error


def decode(path: Path, data: bytes) -> tuple[list[str], str]:
    """The file's lines with their endings, and the name of its encoding."""
    from charset_normalizer import from_bytes

    if data.startswith(_WORKBOOKS):
        raise problem(path, f"this is a workbook or a zip file, not a CSV file. {_SAVE_AS_CSV}")
    # A table of prices is not prose, so how much it looks like prose must not count.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise problem(path, f"this is not UTF-8, UTF-16 or Windows-1252 text. {_SAVE_AS_CSV}")
    # Unlike str.splitlines, StringIO breaks lines only where CSV does.
    lines = list(islice(io.StringIO(str(match), newline=""), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise problem(path, f"the file is over the limit of {MAX_LINES:,} lines. {_SHORTEN}")
    return lines, match.encoding
