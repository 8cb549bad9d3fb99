"""Where the course's files are, in a checkout and in an installed wheel alike."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_PACKAGE / "shipped").is_dir()
SHIPPED = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE / "shipped"
WORK_SETTING = "KIRANA_LAB_WORK"  # tests and `record` name a scratch folder to stand for work/


def course_folder() -> Path:
    """The copy of the course that we are working inside, or else the one that was shipped."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "notebooks").is_dir() and (folder / "data" / "kirana.csv").is_file():
            return folder
    return SHIPPED


def data_file(name: str) -> Path:
    """A file under data/, such as `data_file("kirana.csv")`."""
    return course_folder() / "data" / name


def work_file(name: str | Path) -> Path:
    """A file under work/, the one folder that notebooks write to. Delete it to start afresh."""
    folder = Path(os.environ.get(WORK_SETTING) or course_folder() / "work").resolve()
    path = (folder / name).resolve()
    if folder not in path.parents:
        raise ValueError(
            f"{str(name)!r} is not inside work/, the only folder that lessons write to. "
            "Give a plain name, such as 'my_shop.csv'."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
