"""The files that the exercises write. None of them takes the place of a learner's work."""

import codecs
import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.classroom.exercises.shop import Shop, load_shop
from helpers.files import replace
from helpers.paths import work_file


def exercise_file(name: str) -> Path:
    """Running a worked solution must not change the learner's own files, so it has its own."""
    path, prefix = work_file(name), "solution_" if Path.cwd().name == "solutions" else ""
    return work_file(path.with_name(prefix + path.name))


def plain_csv(shop: Shop) -> bytes:
    text = io.StringIO()
    rows = ((name, f"{r['price']:.15g}", r["qty"], f"{r['gst']:g}") for name, r in shop.items())
    csv.writer(text, lineterminator="\n").writerows([("item", "price", "qty", "gst"), *rows])
    return text.getvalue().encode()


@contextmanager
def scratch_file(shop: Shop) -> Iterator[Path]:
    """A shop file that is thrown away afterwards."""
    # On Windows, a file that the learner's code left open cannot be deleted.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "shop.csv")
        path.write_bytes(plain_csv(shop))
        yield path


def working_copy(
    source: str | Path, name: str, reset: bool = False, columns: dict[str, str] | None = None
) -> Path:
    """A plain copy of a shop file, under work/. One that is there already is kept as it is."""
    copy, data = exercise_file(name), plain_csv(load_shop(source, columns))
    if copy.exists() and copy.samefile(Path(source).expanduser()):
        raise ValueError(f"{copy.name} cannot be a copy of itself. Give the copy another name.")
    if reset or not copy.exists():
        save(copy, data)
    elif not copy.read_bytes().removeprefix(codecs.BOM_UTF8).startswith(b"item,price,qty"):
        raise ValueError(f"{copy.name} is not a working copy. Use another name, or reset=True.")
    elif copy.read_bytes() != data:
        print(f"Kept work/{copy.name}, which has changes. To start again, pass reset=True.")
    return copy


def save_note(name: str, title: str, sections: dict[str, str]) -> Path:
    """Save Markdown. Each section is a code block, in which a model's words stay words."""
    lines = [f"# {title}"]
    for heading, text in sections.items():
        lines += ["", f"## {heading}", "", *(f"    {line}" for line in text.splitlines())]
    path = exercise_file(name)
    save(path, "\n".join([*lines, ""]).encode("utf-8", "replace"))
    print(f"Saved as work/{path.name}.")
    return path


def save(path: Path, data: bytes) -> None:
    """What was there before may hold the learner's edits, so it is kept under another name."""
    if path.exists() and path.read_bytes() != data:
        places = (path.with_stem(f"{path.stem}.earlier-{n}") for n in count(1))
        kept = path.rename(next(place for place in places if not place.exists()))
        print(f"The earlier file is kept as work/{kept.name}.")
    replace(path, data)
