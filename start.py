"""Set up Kirana Lab and open it.

python start.py         open the course in JupyterLab
python start.py test    run the tests
python start.py X ...   run `kirana-lab X ...` (model, doctor, ask, record)
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up() -> None:
    """Make .venv and fill it, unless it already holds these requirements for this folder."""
    stamp = VENV / "installed.txt"
    wanted = os.fsencode(ROOT) + b"\n" + (ROOT / "requirements.txt").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up Kirana Lab in .venv. This happens once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    # uv installs the same pinned packages as pip, several times faster.
    for step in ("pip install -q uv", "uv pip install -q -r requirements.txt"):
        subprocess.run([str(PYTHON), "-m", *step.split()], cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (an older Python must get this far)
        sys.exit("Kirana Lab needs Python 3.11 or newer: see https://www.python.org/downloads/")
    try:
        set_up()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"Set-up failed: {error}\nIt needs the internet once. See docs/troubleshooting.md")
    if arguments[:1] == ["test"]:
        child = subprocess.Popen([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    else:
        child = subprocess.Popen([str(PYTHON), "-m", "helpers.cli.main", *arguments])
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            pass  # Ctrl+C reached the child too. Let it finish in its own way.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
