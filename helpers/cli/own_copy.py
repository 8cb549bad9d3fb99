"""The learner's own copy of the course: making it, and keeping it up to date with nothing lost."""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from helpers.cli.terminal import tell
from helpers.files import replace
from helpers.paths import BOOKKEEPING, is_checkout

FOLDERS = ("notebooks", "data", "docs", "examples")
# A manifest has a line for each version of each file that was ever handed out. A file that
# matches a line holds none of the learner's typing. Release 0.1.0 wrote none, so here is its own.
FIRST_MANIFEST = Path(__file__).with_name("manifest-0.1.0.txt")


def is_copied(name: str) -> bool:
    parts = name.split("/")
    return not any(p.startswith(".") or p in ("recordings", "__pycache__") for p in parts)


def files_in(course: Path) -> dict[str, bytes]:
    found = (path for folder in FOLDERS for path in (course / folder).rglob("*"))
    named = {path.relative_to(course).as_posix(): path for path in sorted(found)}
    return {name: p.read_bytes() for name, p in named.items() if is_copied(name) and p.is_file()}


def fingerprint(notebook: Any) -> str:
    """Changes with what a person types, but not with running cells or adding empty ones."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    typed = [(kind, source) for kind, source in cells if source.strip()]
    return sha256(json.dumps(typed).encode()).hexdigest()[:16]


def entry(name: str, data: bytes) -> str:
    """A manifest's line. Running a notebook and saving it does not change its line."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, LookupError, TypeError):
            return f"{fingerprint(json.loads(data))} {name}"
    return f"{sha256(data).hexdigest()[:16]} {name}"


def without_outputs(name: str, data: bytes) -> bytes:
    if name.endswith(".ipynb"):
        with suppress(ValueError, LookupError, TypeError):
            notebook = json.loads(data)
            for cell in notebook["cells"]:
                if cell["cell_type"] == "code":
                    cell.update(outputs=[], execution_count=None)
            return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()
    return data


def handed_out(copy: Path) -> set[str]:
    manifests = [path for path in (FIRST_MANIFEST, manifest_of(copy)) if path.exists()]
    return {line for path in manifests for line in path.read_text(encoding="utf-8").splitlines()}


def manifest_of(copy: Path) -> Path:
    return copy / BOOKKEEPING / "manifest.txt"


def copy_course(source: Path, copy: Path) -> None:
    """Add what is missing and refresh what the learner has not changed. Leave the rest alone."""
    known, shipped = handed_out(copy), files_in(source) | in_conflict(source, learners=False)
    if is_checkout(copy.parent) and not manifest_of(copy).exists():
        known |= bring_work_over(copy.parent, copy)
    offered = {name: entry(name, data) for name, data in shipped.items()}
    names = {line.split(" ", 1)[1] for line in known} | set(offered)
    theirs = {n: entry(n, (copy / n).read_bytes()) for n in sorted(names) if (copy / n).is_file()}
    differing = [name for name in theirs if theirs[name] != offered.get(name)]
    # Of the files that the course has dropped, only notebooks go: theirs may still need a figure.
    old = [n for n in differing if theirs[n] in known and (n in offered or n.endswith(".ipynb"))]
    new = [name for name in offered if name in old or not os.path.lexists(copy / name)]

    # The manifest comes first, so that a start which is cut short is finished by the next one.
    lines = sorted(known | {offered[name] for name in new})
    put(manifest_of(copy), "".join(f"{line}\n" for line in lines).encode())
    if old:  # they may hold outputs that the learner wants
        earlier = mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=copy / BOOKKEEPING)
        for name in old:
            Path(earlier, name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).rename(Path(earlier, name))
        tell(f"Updated what you had not changed. The earlier files are in {earlier}")
    for name in new:
        put(copy / name, without_outputs(name, shipped[name]))
    if kept := [name for name in differing if name in offered and offered[name] not in lines]:
        tell(f"You changed these, so they were not updated: {', '.join(kept)}")
        tell("To get the course's version of one, rename yours and start again.")


def put(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace(path, data)


def bring_work_over(checkout: Path, copy: Path) -> set[str]:
    """Put work done in the checkout itself into the copy. Returns lines for what was only run."""
    added = git_files(checkout, "ls-files", "--others", "--exclude-standard")
    found = [name for name in edited_in(checkout) + added if (checkout / name).is_file()]
    work = {name: (checkout / name).read_bytes() for name in found}
    work |= in_conflict(checkout, learners=True)
    brought = [name for name in work if not os.path.lexists(copy / name)]
    for name in brought:
        put(copy / name, work[name])
        shutil.copymode(checkout / name, copy / name)
    if brought:
        tell(f"Your work on these is now in your copy too: {', '.join(brought)}")
    if edited_in(checkout) and brought == list(work):  # an author's edits look just the same
        folders = " ".join(sorted({name.split("/")[0] for name in edited_in(checkout)}))
        tell("Unless you are editing the course itself, undo it here, so that `git pull` works:")
        tell(f"    git restore --staged --worktree {folders}")
    for path in sorted(checkout.glob("work/*")):
        if os.path.lexists(copy / "work" / path.name):
            tell(f"Your copy already has a work/{path.name}, so {path} stays where it is.")
        else:
            (copy / "work").mkdir(parents=True, exist_ok=True)
            tell(f"Moved work/{path.name} to {shutil.move(path, copy / 'work')}")
    return {
        line
        for name, data in work.items()
        if (line := entry(name, data)) == entry(name, started_from(checkout, name))
    }


def started_from(checkout: Path, name: str) -> bytes:
    """A file before the learner touched it: the base of its conflict, or else the last commit."""
    return git(checkout, "show", f":1:{name}") or git(checkout, "show", f"HEAD:{name}")


def edited_in(checkout: Path) -> list[str]:
    """The course's files that differ from the last commit. Without git, none are known."""
    return git_files(checkout, "diff", "--name-only", "HEAD")


def in_conflict(checkout: Path, learners: bool) -> dict[str, bytes]:
    """Where a pull has left a file unreadable, git still holds each side of it whole."""
    names = git_files(checkout, "diff", "--name-only", "--diff-filter=U")
    merging = bool(names and git(checkout, "rev-parse", "--verify", "MERGE_HEAD"))
    side = 2 if learners == merging else 3  # a merge has the learner's first; a stash, second
    return {name: data for name in names if (data := git(checkout, "show", f":{side}:{name}"))}


def git_files(checkout: Path, *command: str) -> list[str]:
    names = os.fsdecode(git(checkout, *command, "-z", "--", *FOLDERS)).split("\0")
    return sorted({name for name in names if name and is_copied(name)})


def git(checkout: Path, *arguments: str) -> bytes:
    if not (checkout / ".git").exists() or not shutil.which("git"):
        return b""
    done = subprocess.run(["git", *arguments], cwd=checkout, capture_output=True)
    return b"" if done.returncode else done.stdout
