"""start.py's set-up, with a real .venv and a stand-in for the package installs."""

import subprocess
import sys

import pytest

import start


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """The install commands that were run. Set-up has already run once."""
    ran, run = [], subprocess.run

    def record_installs(command, **options):
        if "install" not in command:
            return run(command, **options)
        ran.append(" ".join(command))
        return subprocess.CompletedProcess(command, int("offline" in ran))

    monkeypatch.setattr(start, "PYTHON", tmp_path / start.PYTHON.relative_to(start.ROOT))
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(start, "HAS_PIP", True)
    monkeypatch.setattr(subprocess, "run", record_installs)
    (tmp_path / "requirements.txt").write_bytes(b"-e .\r\nuv==1.0\r\n")
    start.set_up()
    assert ran[0].startswith(f"{sys.executable} -m pip --python {start.PYTHON} ")
    assert ran[0].endswith(" install -q uv==1.0")
    assert ran[1:] == [f"{start.PYTHON} -m uv pip install -q pip -r requirements.txt"]
    (start.VENV / "extra").touch()
    ran.clear()
    return ran


def test_set_up_happens_once(installs):
    start.set_up()
    assert not installs


def test_new_pins_go_into_the_same_environment(installs):
    (start.ROOT / "requirements.txt").write_bytes(b"uv==2.0\n")
    start.set_up()
    assert len(installs) == 2 and (start.VENV / "extra").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="a .venv there holds no links")
@pytest.mark.parametrize("python", ["removed", "another version"])
def test_a_dead_environment_is_rebuilt(installs, python, capsys):
    if python == "removed":
        start.PYTHON.unlink()
        start.PYTHON.symlink_to(start.ROOT / "gone")
    else:
        (packages,) = start.VENV.glob("lib/python*")
        packages.rename(packages.with_name("python3.9"))
    assert not start.is_alive()
    start.set_up()
    assert start.is_alive() and len(installs) == 2 and not (start.VENV / "extra").exists()
    assert "being rebuilt" in capsys.readouterr().err


def test_an_environment_whose_python_is_too_old_is_rebuilt(installs, monkeypatch):
    monkeypatch.setattr(start, "OLDEST", (3, sys.version_info.minor + 1))
    start.set_up()
    assert len(installs) == 2 and not (start.VENV / "extra").exists()


def test_a_python_that_is_too_old_is_told_so_and_changes_nothing(installs, monkeypatch):
    monkeypatch.setattr(start, "OLDEST", (3, sys.version_info.minor + 1))
    with pytest.raises(SystemExit, match="needs Python"):
        start.main([])
    assert not installs and (start.VENV / "extra").exists()


def test_a_failed_install_names_its_step_and_is_tried_again(installs):
    (start.ROOT / "requirements.txt").write_bytes(b"uv==2.0\n")
    installs.append("offline")
    with pytest.raises(SystemExit, match="install uv==2.0"):
        start.set_up()
    installs.clear()
    start.set_up()
    assert len(installs) == 2


def test_a_python_with_no_pip_gets_one_in_the_environment(installs, monkeypatch):
    made = []
    monkeypatch.setattr(start, "HAS_PIP", False)
    monkeypatch.setattr(start.venv, "create", lambda _, with_pip, **__: made.append(with_pip))
    start.PYTHON.unlink()
    start.set_up()
    assert made == [True] and installs[0].startswith(f"{start.PYTHON} -m pip ")
