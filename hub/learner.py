"""Starts one learner's JupyterLab. It runs as that learner, so root never writes in their home."""

import os
import sys
from pathlib import Path

from helpers.cli.launch import FIRST_LESSON, prepare_terminal
from helpers.cli.own_copy import copy_course
from helpers.paths import COPY, COPY_SETTING, SHIPPED

Path.home().chmod(0o700)  # some systems let everyone read a new home folder
course = Path.home() / COPY
copy_course(SHIPPED, course)
os.chdir(course)
os.environ[COPY_SETTING] = str(course)
os.environ["JUPYTERHUB_DEFAULT_URL"] = f"/lab/tree/{FIRST_LESSON}"
os.environ["JUPYTER_RUNTIME_DIR"] = str(Path.home() / ".run")  # a socket's path must be short
server = Path(sys.prefix) / "bin" / "jupyterhub-singleuser"
os.execv(server, [str(server), *prepare_terminal(), *sys.argv[1:]])
