"""From a path to text, refusing whatever is not a text file of a sensible size."""

import stat
from pathlib import Path

from .errors import problem

MAX_BYTES = 32_000_000
SAVE_AS_CSV = 'In your spreadsheet, choose Save As and the type "CSV UTF-8".'
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls


def read_bytes(path: Path) -> bytes:
    try:
        info = path.stat()
        if stat.S_ISDIR(info.st_mode):
            raise problem(path, "this is a folder. Give the path of the CSV file inside it.")
        if not stat.S_ISREG(info.st_mode):
            raise problem(path, "this is not an ordinary file. Give the path of a saved CSV file.")
        if info.st_size > MAX_BYTES:
            raise problem(
                path,
                f"the file has {info.st_size:,} bytes, and the limit is {MAX_BYTES:,}. "
                "Remove the rows or columns that the shop does not need.",
            )
        return path.read_bytes()
    except FileNotFoundError:
        raise problem(path, "there is no such file. Check the name and the folder.") from None
    except OSError as error:
        fix = "Check the path and its permissions, and close any program that has it open."
        raise problem(path, f"the file cannot be read ({error.strerror}). {fix}") from error


def decode(path: Path, data: bytes) -> tuple[str, str]:
    """The file's text, and the name of its encoding."""
    from charset_normalizer import from_bytes

    if data.startswith(_WORKBOOKS):
        raise problem(path, f"this is a workbook or a zip file, not a CSV file. {SAVE_AS_CSV}")
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise problem(path, f"this is not UTF-8, UTF-16 or Windows-1252 text. {SAVE_AS_CSV}")
    return str(match), match.encoding
