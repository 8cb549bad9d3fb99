"""`kirana-lab model --serve`, with a stand-in for Ollama."""

import signal
import subprocess
import sys

import pytest

from helpers.cli.model import model
from helpers.course import install, keeper, runtime


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    monkeypatch.setenv("KIRANA_LAB_HOME", str(tmp_path))
    monkeypatch.setattr(runtime, "installed", lambda: True)
    monkeypatch.setattr(install, "install", lambda: pytest.fail("The folder may be read-only."))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    fails = [sys.executable, "-c", "raise SystemExit(1)"]
    monkeypatch.setattr(keeper, "launch", lambda _: subprocess.Popen(fails))


@pytest.mark.parametrize("address", ["", "8003", ":8003", "host", "host:0", "host:70000", "a:1/b"])
def test_half_an_address_is_refused(address, capsys):
    assert model(False, address) == 2
    assert "host and a port" in capsys.readouterr().err


def test_a_server_that_already_has_the_port_is_left_alone(serve, monkeypatch):
    other, stopped = serve(lambda *_: {}), []
    monkeypatch.setattr(keeper, "stop", lambda _, url: stopped.append(url))
    assert model(False, other.url.removeprefix("http://")) == 1
    assert not stopped
