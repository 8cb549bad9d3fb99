"""Where the course's files are, in a checkout and in an installed wheel alike."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_PACKAGE / "shipped").is_dir()
SHIPPED = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE / "shipped"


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


def work_file(name: str) -> Path:
    """A file under work/, the one folder that notebooks write to. Delete it to start afresh."""
    folder = course_folder() / "work"
    folder.mkdir(exist_ok=True)
    return folder / name
