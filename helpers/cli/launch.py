"""`kirana-lab` with no command: open the course in JupyterLab."""

import os
import shlex
import sys
import sysconfig

from helpers.cli.own_copy import copy_course
from helpers.cli.terminal import tell
from helpers.paths import SHIPPED, course_folder, is_checkout, learners_copy

FIRST_LESSON = "notebooks/00_start_here.ipynb"


def prepare_terminal() -> list[str]:
    """Let JupyterLab's terminal find `kirana-lab` and this Python. Returns the server's flags."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if os.name == "nt":
        return []
    # Unless it is told the shell, the server may start a login shell, which resets PATH.
    shell = shlex.quote(os.environ.get("SHELL") or "sh")
    return [f"--ServerApp.terminado_settings=shell_command={shell}"]


def launch(flags: list[str]) -> int:
    if "--author" in flags:
        folder = next(filter(is_checkout, (course_folder(), SHIPPED)), None)
        if folder is None:
            tell("--author opens a checkout's own notebooks. Run it in a clone of the course.")
            return 2
    else:
        folder = learners_copy()
        try:
            copy_course(SHIPPED, folder)
        except OSError as error:
            tell(f"Could not copy the course to {folder}: {error}")
            tell("To keep your copy somewhere else, set KIRANA_LAB_COPY to a folder.")
            return 2
        tell(f"Your copy of the course is in {folder}")
    # Two things that JupyterLab would spend seconds on, and the course never uses: a grammar for
    # checking web addresses (jsonschema does without it), and a search for language servers.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    ours = ["--LanguageServerManager.autodetect=False", *prepare_terminal()]
    ours.append(f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}")
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    LabApp.launch_instance([*ours, *(flag for flag in flags if flag != "--author")])
    return 0
