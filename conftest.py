import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from helpers.paths import WORK_SETTING
from tests.scripted_server import ScriptedServer

# Whatever the user has set, tests and the kernels that they start use recordings only.
for name in [name for name in os.environ if name.startswith(("LLM_", "KIRANA_LAB_RUNTIME"))]:
    del os.environ[name]
os.environ["LLM_MODE"] = "recorded"

# Nor do they write to anyone's work/ folder: each notebook and each test has an empty one.
SCRATCH = TemporaryDirectory(prefix="kirana-lab-", ignore_cleanup_errors=True)
os.environ[WORK_SETTING] = str(Path(SCRATCH.name, "work"))


@pytest.hookimpl(tryfirst=True)  # before nbval starts the notebook's kernel
def pytest_runtest_setup(item):
    os.environ[WORK_SETTING] = str(
        Path(SCRATCH.name, item.path.parent.name, item.path.stem, "work")
    )


def pytest_unconfigure():
    SCRATCH.cleanup()


@pytest.fixture(autouse=True)
def _own_work_folder(tmp_path, monkeypatch):
    monkeypatch.setenv(WORK_SETTING, str(tmp_path / "work"))


@pytest.fixture
def serve():
    """serve(respond) starts a loopback server; see tests/scripted_server.py."""
    servers = []

    def start(respond):
        servers.append(ScriptedServer(respond))
        return servers[-1]

    yield start
    for server in servers:
        server.close()
