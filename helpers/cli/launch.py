"""`kirana-lab` with no command: open the course in JupyterLab."""

import os
import shutil
import sys
from pathlib import Path

from helpers.cli.terminal import tell
from helpers.paths import IN_CHECKOUT, SHIPPED, course_folder

FIRST_LESSON = "notebooks/00_start_here.ipynb"


def copy_course(source: Path, target: Path) -> None:
    """Copy what a learner edits, never over a file that is there. Recordings stay behind."""
    for folder in ("notebooks", "data", "docs"):
        for file in sorted((source / folder).rglob("*")):
            place = target / file.relative_to(source)
            left_behind = {"recordings", "__pycache__"} & set(file.relative_to(source).parts)
            if file.is_file() and not left_behind and not os.path.lexists(place):
                place.parent.mkdir(parents=True, exist_ok=True)
                half_way = place.with_name(place.name + ".copying")
                shutil.copyfile(file, half_way)
                half_way.replace(place)


def launch(flags: list[str]) -> int:
    folder = course_folder()
    if not IN_CHECKOUT:
        folder = Path.cwd() / "kirana-lab" if folder == SHIPPED else folder
        try:
            copy_course(SHIPPED, folder)
        except OSError as error:
            tell(f"Could not copy the course to {folder}: {error}\nRun this in another folder.")
            return 2
        tell(f"Your copy of the course is in {folder}")
    # Two things that JupyterLab would spend seconds on, and the course never uses: a grammar for
    # checking web addresses (jsonschema does without it), and a search for language servers.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    quick = "--LanguageServerManager.autodetect=False"
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", quick, *flags])
    return 0
