"""The one way to write a file: whole, or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from secrets import token_hex


def replace(path: Path, data: bytes) -> None:
    """Make `data` the content of `path`, a new or an existing file in a folder that exists.

    The data goes to a draft beside the file, which then takes its place in one step. So a reader
    sees the old content or the new, and of several writers at once the last one wins. An existing
    file keeps its permissions, and a symbolic link is followed.
    """
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{token_hex(6)}.tmp")
    exists = path.exists()
    mode = 0o600 if exists else 0o666  # the draft of a private file must be private too
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if exists:
            _copy_permissions(path, draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(source: Path, target: Path) -> None:
    if hasattr(os, "chown"):
        info = source.stat()
        with suppress(OSError):  # anyone in the group may keep the group; only root, the owner
            os.chown(target, -1, info.st_gid)
            os.chown(target, info.st_uid, -1)
    shutil.copymode(source, target)
