"""Set up .venv-peers and run the benchmarks in it. `python benchmarks/run.py --help` lists them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / ".venv-peers"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def main() -> int:
    uv = shutil.which("uv", path=ROOT / ".venv" / PROGRAMS) or shutil.which("uv")
    if not uv:
        sys.exit("Set the course up first: python start.py doctor")
    if not (PEERS / "pyvenv.cfg").exists():
        subprocess.run([uv, "venv", "-q", "--python", sys.executable, str(PEERS)], check=True)
    pins = ["-r", "requirements.txt", "-r", "benchmarks/peers.txt"]
    pins += ["--override", "benchmarks/peers.txt"]  # smolagents needs an older Pygments than ours
    subprocess.run([uv, "pip", "install", "-q", "--python", PEERS, *pins], cwd=ROOT, check=True)
    command = [str(PEERS / PROGRAMS / "python"), "-m", "benchmarks.main", *sys.argv[1:]]
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
