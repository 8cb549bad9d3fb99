"""`kirana-lab site`: build the course as a static web site, and put it in a folder."""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.cli.own_copy import FOLDERS, put
from helpers.cli.terminal import tell
from helpers.paths import SHIPPED, course_folder, is_checkout

BUILDER = Path(__file__).resolve().parent.parent / "site"
MANIFEST = ".kirana-site.txt"  # a line, a hash and a path, for each file that a build put there


def build(course: Path) -> dict[str, bytes]:
    """The site's files. Sphinx runs in an environment of its own, so learners never install it."""
    uv = [sys.executable, "-m", "uv", "run", "--quiet", "--no-project", "--isolated"]
    uv += ["--python", sys.executable, "--with-requirements", "requirements.txt"]
    with TemporaryDirectory() as scratch:
        command = [*uv, "python", "-X", "utf8", "build.py", str(course), scratch]
        done = subprocess.run(command, cwd=BUILDER, capture_output=True)
        if done.returncode:
            problems = done.stderr.decode(errors="replace").strip()
            raise ValueError(problems.replace(f"{Path(scratch, 'pages').resolve()}{os.sep}", ""))
        html = Path(scratch, "html")
        unused = {*html.glob("_static/*.html"), *html.glob("_static/**/*.map")}  # theme's sources
        found = (path for path in html.rglob("*") if path.is_file() and path not in unused)
        return {path.relative_to(html).as_posix(): path.read_bytes() for path in found}


def publish(files: dict[str, bytes], out: Path) -> None:
    """Only a file that an earlier build wrote, and nobody has changed, is replaced or deleted."""

    def line(name: str, data: bytes) -> str:
        return f"{sha256(data).hexdigest()} {name}\n"

    def is_ours(name: str) -> bool:
        path = out / name
        return path.is_file() and not path.is_symlink() and line(name, path.read_bytes()) in before

    manifest = out / MANIFEST
    before = set(manifest.read_text("utf-8").splitlines(True)) if manifest.exists() else set()
    after = {line(name, data) for name, data in files.items()}
    if theirs := sorted(n for n in files if os.path.lexists(out / n) and not is_ours(n)):
        raise ValueError(
            f"It would overwrite files in {out} that it did not make, or that were changed since: "
            f"{', '.join(theirs)}. Move them, or choose another folder with --out."
        )
    put(manifest, "".join(sorted(before | after)).encode())  # so a build cut short can be redone
    for name in filter(is_ours, {entry[:-1].partition(" ")[2] for entry in before} - set(files)):
        (out / name).unlink()
    for name, data in files.items():
        put(out / name, data)
    put(manifest, "".join(sorted(after)).encode())


def site(out: str | None) -> int:
    course = course_folder() if is_checkout(course_folder()) else SHIPPED  # never a learner's work
    folder = Path(out or "site").resolve()
    if folder == course or any(folder.is_relative_to(course / n) for n in (*FOLDERS, "helpers")):
        tell(f"{folder} is part of the course itself. Choose another folder with --out.")
        return 2
    tell(f"Building the course in {course}. The first build downloads Sphinx.")
    try:
        publish(build(course), folder)
    except (ValueError, OSError) as error:
        tell(f"Could not build the site. {error}")
        return 1
    tell(f"Done. Open {folder / 'index.html'}")
    return 0
