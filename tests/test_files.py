"""A file is written whole, or not at all."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers.files import replace

posix = pytest.mark.skipif(os.name == "nt", reason="POSIX modes, links and renames")


def test_a_new_file_is_like_any_other(tmp_path):
    ordinary, new = tmp_path / "ordinary", tmp_path / "new"
    ordinary.write_bytes(b"")
    replace(new, b"data")
    assert new.read_bytes() == b"data"
    assert new.stat().st_mode == ordinary.stat().st_mode


@posix
def test_an_existing_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    replace(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o640)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    path = tmp_path / "file"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        replace(path, b"new")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@posix
def test_writers_at_once_never_mix_their_data(tmp_path):
    path = tmp_path / "file"
    versions = [bytes([n]) * 100_000 for n in range(16)]

    def write_and_read(data):
        replace(path, data)
        return path.read_bytes()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(write_and_read, versions)) <= set(versions)
    assert list(tmp_path.iterdir()) == [path]
