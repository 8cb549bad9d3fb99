"""The course installed outside the checkout, from a wheel and from a git URL."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
import requests

from helpers.paths import COPY_SETTING, SHIPPED, scratch_settings
from tests.test_cli import BILL, QUESTION, script

pytestmark = pytest.mark.slow
UV = [sys.executable, "-m", "uv", "-q"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def open_course(programs, folder):
    """Run `kirana-lab`, and return where its JupyterLab sends a browser."""
    runtime = folder / "jupyter"
    command = [
        programs / "kirana-lab",
        "--no-browser",
        "--allow-root",
        "--port=0",
        "--ip=127.0.0.1",
    ]
    settings = {**os.environ, "JUPYTER_RUNTIME_DIR": str(runtime)}
    server = subprocess.Popen(command, cwd=folder, env=settings)
    try:
        for _ in range(900):
            time.sleep(0.1)
            assert server.poll() is None
            for file in runtime.glob("jpserver-*.json"):
                if details := json.loads(file.read_bytes() or "{}"):
                    return requests.get(details["url"], {"token": details["token"]}, timeout=60).url
    finally:
        server.terminate()
        server.wait()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_course_opens_runs_and_keeps_edits(source, tmp_path, serve, monkeypatch):
    monkeypatch.delenv(COPY_SETTING)
    if source == "wheel":
        run(*UV, "build", "--wheel", "--out-dir", tmp_path, SHIPPED)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{SHIPPED.as_uri()}"
    pins = (SHIPPED / "requirements.txt").read_text(encoding="utf-8").replace("-e .", "")
    (tmp_path / "pins.txt").write_text(pins, encoding="utf-8")
    run(*UV, "venv", "--python", sys.executable, tmp_path / "env")
    run(*UV, "pip", "install", "-p", "env", "-c", "pins.txt", package, cwd=tmp_path)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    home = tmp_path / "my documents"
    home.mkdir()

    assert "notebooks/00_start_here.ipynb" in open_course(programs, home)
    course = home / "kirana-lab"
    assert not (course / "data/recordings").exists()
    first = json.loads((course / "notebooks/00_start_here.ipynb").read_bytes())
    assert not any(cell.get("outputs") for cell in first["cells"])

    shop = course / "data/kirana.csv"
    original = shop.read_bytes()
    shop.write_bytes(original.replace(b"rice 5kg,380", b"rice 5kg,100"))
    settings = {**os.environ, **serve(script(BILL)).settings()}
    assert "420" in run(programs / "kirana-lab", "ask", QUESTION, cwd=home, env=settings)
    shop.write_bytes(original)

    # nbval compares nothing in a cell that has no saved output, so put the outputs back.
    (shipped,) = (tmp_path / "env").glob("[Ll]ib/**/helpers/shipped/notebooks")
    shutil.copytree(shipped, course / "notebooks", dirs_exist_ok=True)
    lessons = "notebooks/**/*.ipynb" if source == "wheel" else "notebooks/02_*.ipynb"
    sanitize = f"--nbval-sanitize-with={SHIPPED / 'tests/nbval_sanitize.cfg'}"
    for n, lesson in enumerate(sorted(course.glob(lessons))):
        settings = {**os.environ, **scratch_settings(tmp_path / str(n))}
        nbval = "--nbval", "--nbval-current-env", sanitize
        run(programs / "pytest", *nbval, lesson, cwd=course, env=settings)
    assert "1596" in run(programs / "kirana-lab", "ask", QUESTION, cwd=home)

    edited = [course / "notebooks/01_one_tool_call.ipynb", course / "data/kirana.csv"]
    for file in edited:
        file.write_bytes(b"my own work")
    open_course(programs, home)
    open_course(programs, course)
    assert [file.read_bytes() for file in edited] == [b"my own work"] * 2
    assert not (course / "kirana-lab").exists()
