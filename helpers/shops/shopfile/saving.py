"""Replace a file safely: one writer at a time, and all of the change or none of it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import problem

LOCK_WAIT_SECONDS = 20


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Hold the right to change `path`, and put any refusal by the system into plain words."""
    from filelock import FileLock, Timeout

    try:
        _check_writable(path)
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_WAIT_SECONDS):
            yield
    except Timeout:
        cause = f"another program has been updating it for {LOCK_WAIT_SECONDS} seconds."
        raise problem(path, f"{cause} Nothing was changed. Try again.") from None
    except PermissionError as error:  # which is also how Windows says "open in Excel"
        cause = "the file is open in Excel or another program, or you may not write to its folder."
        fix = "Close it there, or work on a copy in a folder of your own."
        raise problem(path, f"{cause} Nothing was changed. {fix}") from error
    except OSError as error:
        fix = "Check that the disk has room and can be written to."
        raise problem(path, f"it could not be saved ({error.strerror}). {fix}") from error


def replace(path: Path, data: bytes) -> None:
    """Write a whole new file beside the old one, then swap them. Call this inside `writing`."""
    draft = path.with_name(f".{path.name}.tmp")
    draft.unlink(missing_ok=True)  # left by a writer that was killed
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _copy_permissions(path, draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _check_writable(path: Path) -> None:
    # Swapping files would get past a read-only flag, and os.access alone lets root through.
    if not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK):
        fix = "Allow writing to it, or work on a copy."
        raise problem(path, f"the file is read-only. Nothing was changed. {fix}")
    for program, marker in (("Excel", f"~${path.name}"), ("LibreOffice", f".~lock.{path.name}#")):
        if path.with_name(marker).exists():
            raise problem(
                path,
                f"the file is open in {program}, and saving it there would undo this update. "
                f"Nothing was changed. Close it and try again. If it is closed, delete {marker}.",
            )


def _copy_permissions(source: Path, target: Path) -> None:
    if hasattr(os, "chown"):
        info = source.stat()
        with suppress(OSError):  # anyone in the group may keep the group; only root, the owner
            os.chown(target, -1, info.st_gid)
            os.chown(target, info.st_uid, -1)
    shutil.copymode(source, target)
