"""Set up Kirana Lab and open it.

python start.py         open your copy of the course, ./kirana-lab/, in JupyterLab
python start.py test    run the tests
python start.py X ...   run `kirana-lab X ...` (`--help` lists them)
"""

import os
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = (3, 14)  # an older Python must still be able to read this file, to be told so
HELP = "See docs/troubleshooting.md"
HAS_PIP = find_spec("pip") is not None  # if so, .venv need not spend seconds unpacking its own
ON_EVERY_CORE = ["-n", "auto", "--maxprocesses=4", "--dist=loadfile"]  # a notebook stays whole


def is_alive() -> bool:
    """False if the Python behind .venv is too old, gone, or replaced by another version."""
    probe = f"import os, sys, sysconfig; assert sys.version_info >= {OLDEST}; "
    probe += "assert os.path.isdir(sysconfig.get_path('purelib'))"
    try:
        return subprocess.run([str(PYTHON), "-I", "-c", probe], capture_output=True).returncode == 0
    except OSError:
        return False


def set_up() -> None:
    """Make .venv and fill it, unless it already holds these requirements for this folder."""
    stamp, pins = VENV / "installed.txt", (ROOT / "requirements.txt").read_bytes()
    wanted = os.fsencode(ROOT) + b"\n" + pins
    if not is_alive():
        make_venv()
    elif stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up Kirana Lab in .venv. This happens once.", file=sys.stderr)
    # uv installs the same pinned packages as pip, several times faster. It must be the pinned uv
    # already, because Windows cannot replace a program while it runs.
    uv = next(line for line in pins.decode().splitlines() if line.startswith("uv=="))
    pip = [sys.executable if HAS_PIP else str(PYTHON), "-m", "pip", "--python", str(PYTHON)]
    install([*pip, "--disable-pip-version-check"], uv)
    install([str(PYTHON), "-m", "uv", "pip"], "pip -r requirements.txt")  # %pip needs pip there
    stamp.write_bytes(wanted)


def install(installer: list[str], packages: str) -> None:
    command = [*installer, "install", "-q", *packages.split()]
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"Set-up failed at `install {packages}`, which needs the internet. {HELP}")


def make_venv() -> None:
    ours = (VENV / "pyvenv.cfg").exists()  # a folder that is no environment is never emptied
    if ours:
        print("The Python in .venv is too old or gone, so .venv is being rebuilt.", file=sys.stderr)
    venv.create(VENV, clear=ours, with_pip=not HAS_PIP, symlinks=os.name != "nt")


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST:
        sys.exit("Kirana Lab needs Python 3.14 or newer: see https://www.python.org/downloads/")
    try:
        set_up()
    except (subprocess.CalledProcessError, OSError, ValueError) as error:
        sys.exit(f"Set-up failed: could not make {VENV}: {error}\n{HELP}")
    if arguments[:1] == ["test"]:
        options = arguments[1:] or ON_EVERY_CORE
        child = subprocess.Popen([str(PYTHON), "-m", "pytest", *options], cwd=ROOT)
    else:
        child = subprocess.Popen([str(PYTHON), "-m", "helpers.cli.main", *arguments])
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            pass  # Ctrl+C reached the child too. Let it finish in its own way.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
