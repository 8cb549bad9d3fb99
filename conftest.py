import os

import pytest

from tests.scripted_server import ScriptedServer

# Whatever the user has set, tests and the kernels that they start use recordings only.
for name in [name for name in os.environ if name.startswith(("LLM_", "KIRANA_LAB_RUNTIME"))]:
    del os.environ[name]
os.environ["LLM_MODE"] = "recorded"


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
