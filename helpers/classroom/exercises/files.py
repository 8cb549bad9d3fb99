"""The files that the exercises write. All of them are under work/."""

import csv
import io
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from helpers.paths import work_file
from helpers.shops.shopfile import Item, read_shelf

Shop = dict[str, dict[str, float | int]]


def exercise_file(name: str) -> Path:
    """Running a worked solution must not replace the learner's own files, so it has its own."""
    return work_file(f"solution_{name}" if Path.cwd().name == "solutions" else name)


def write_shop(path: Path, items: Iterable[Item]) -> Path:
    """A plain shop file: UTF-8, commas, and the header item,price,qty."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("item", "price", "qty"), *items])
    path.write_bytes(text.getvalue().encode())
    return path


def as_shop(items: Iterable[Item]) -> Shop:
    """Items in the shape that the learner's functions take."""
    return {item.name: {"price": float(item.price), "qty": item.qty} for item in items}


def working_copy(source: str | Path, name: str) -> Path:
    """A fresh, plain copy of a shop file, with names in lower case. It replaces the last one."""
    source, copy = Path(source).expanduser(), exercise_file(name)
    items = read_shelf(source).items
    if copy.exists() and copy.samefile(source):
        raise ValueError(f"{copy.name} is the working copy. Give your own file another name.")
    return write_shop(copy, [item._replace(name=item.name.lower()) for item in items])


def save_note(name: str, text: str) -> Path:
    """Save Markdown. An earlier note that differs may hold the learner's edits, so it is kept."""
    path, data = exercise_file(name), text.encode("utf-8", "replace")
    if path.exists() and path.read_bytes() != data:
        places = (path.with_stem(f"{path.stem}.earlier-{n}") for n in count(1))
        path.rename(next(place for place in places if not place.exists()))
    path.write_bytes(data)
    print(f"Saved as work/{path.name}. Any earlier version is kept beside it, with a number.")
    return path


def verbatim(text: str) -> str:
    """A Markdown code block, in which a model's words stay words."""
    return "\n".join(f"    {line}" for line in text.splitlines())
