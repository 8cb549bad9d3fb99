"""Where the course's files are, in a checkout and in an installed wheel alike."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_PACKAGE / "shipped").is_dir()
SHIPPED = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE / "shipped"
COPY = "kirana-lab"  # the name of a learner's own copy
BOOKKEEPING = ".kirana-lab"  # a folder in that copy
WORK_SETTING, COPY_SETTING = "KIRANA_LAB_WORK", "KIRANA_LAB_COPY"


def scratch_settings(folder: str | Path) -> dict[str, str]:
    """The environment variables that keep tests and `record` away from a learner's files."""
    return {WORK_SETTING: str(Path(folder, "work")), COPY_SETTING: str(Path(folder, COPY))}


def is_course(folder: Path) -> bool:
    marks = ("data/kirana.csv", BOOKKEEPING)  # either one, since a learner may delete a file
    has_mark = any(os.path.exists(folder / mark) for mark in marks)
    return has_mark and os.path.isdir(folder / "notebooks")


def is_checkout(folder: Path) -> bool:
    return (folder / "start.py").is_file() and (folder / "helpers" / "paths.py").is_file()


def course_folder() -> Path:
    """The copy of the course that we are working inside, or else the one that was shipped."""
    here = Path.cwd()
    return next(filter(is_course, (here, *here.parents)), SHIPPED)


def learners_copy() -> Path:
    """Where the learner's own copy is, or will be. It is never a checkout's own notebooks."""
    folder = course_folder()
    if folder == SHIPPED or is_checkout(folder):
        beside = folder if is_checkout(folder) else Path.cwd()
        folder = Path(os.environ.get(COPY_SETTING) or beside / COPY).resolve()
    return folder / COPY if is_checkout(folder) else folder  # a clone may have the copy's name


def learners_course() -> Path:
    """The learner's copy, once there is one. Commands read it from wherever they are run."""
    return learners_copy() if is_course(learners_copy()) else course_folder()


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
