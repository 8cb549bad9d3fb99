"""What can go wrong with a shop file."""

from pathlib import Path


class ShopFileError(ValueError):
    """A shop file cannot be used. The message gives the file, the row, the cause and the fix."""


class RowChanged(ShopFileError):
    """The row to update is no longer what the person saw when they agreed to the update."""


def problem(path: Path, cause_and_fix: str, row: int | None = None) -> ShopFileError:
    """An error that starts with where it is. Rows count from 1, as in a spreadsheet."""
    where = f"{path}, row {row}" if row else path
    return ShopFileError(f"{where}: {cause_and_fix}")


def quoted(cell: str) -> str:
    """Text from the file, made short and safe to print in a terminal."""
    return repr(cell if len(cell) <= 60 else cell[:60] + "...")
