"""What a tool returns, as JSON for a model to read: all of it, or a `TypeError`."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from itertools import islice
from pathlib import PurePath
from typing import Any
from uuid import UUID

MOST_ITEMS = 100_000  # a generator may never end


def to_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain)
    return text.encode("utf-8", "replace").decode("utf-8")  # no half characters


def _plain(value: Any) -> Any:
    """One step nearer to JSON. There is no falling back on `repr`, which hides most of the data."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID | PurePath | timedelta):
        return str(value)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if hasattr(value, "model_dump"):  # pydantic
        return value.model_dump(mode="json")
    if hasattr(value, "reset_index"):  # pandas: labels in the index are data too
        only_row_numbers = value.index.names == [None] and value.index.dtype.kind == "i"
        table = value.to_frame() if value.ndim == 1 else value
        table = table.reset_index(drop=only_row_numbers)
        return json.loads(table.to_json(orient="records", date_format="iso"))
    if hasattr(value, "tolist"):  # NumPy
        return value.tolist()
    if isinstance(value, Mapping) or hasattr(value, "keys"):  # such as a row from sqlite3
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        if len(items := list(islice(value, MOST_ITEMS + 1))) > MOST_ITEMS:
            raise TypeError(f"A tool returned over {MOST_ITEMS} items.")
        return items
    raise TypeError(f"A tool returned a {type(value).__name__}, which cannot be written as JSON.")
