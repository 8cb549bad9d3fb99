import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from helpers.paths import COPY, scratch_settings
from tests.scripted_server import ScriptedServer

# Whatever the user has set, tests and the kernels that they start use recordings only.
for name in [name for name in os.environ if name.startswith(("LLM_", "KIRANA_LAB_RUNTIME"))]:
    del os.environ[name]
os.environ["LLM_MODE"] = "recorded"

# Nor do they see a learner's copy or work/ folder: each notebook and test has an empty one.
collect_ignore = [COPY, "work"]
SCRATCH = TemporaryDirectory(prefix="kirana-lab-", ignore_cleanup_errors=True)
os.environ.update(scratch_settings(SCRATCH.name))


@pytest.hookimpl(tryfirst=True)  # before nbval starts the notebook's kernel
def pytest_runtest_setup(item):
    os.environ.update(scratch_settings(Path(SCRATCH.name, item.path.parent.name, item.path.stem)))


def pytest_unconfigure():
    SCRATCH.cleanup()


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    for setting in scratch_settings(tmp_path).items():
        monkeypatch.setenv(*setting)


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
