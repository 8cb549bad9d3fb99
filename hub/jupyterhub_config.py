"""JupyterHub for a class on one Linux server. docs/classroom-server.md has the recipe."""

import os
import sys
from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821 (JupyterHub supplies it)

BIN = Path(sys.prefix) / "bin"
ROOT = Path(sys.prefix).parent  # holds venv/, node_modules/ and model/
NAME = os.environ.get("KIRANA_HUB_NAME", "kirana")
PORT = int(os.environ.get("KIRANA_HUB_PORT", "8000"))  # the next three are used too
MODEL_ADDRESS = f"127.0.0.1:{PORT + 3}"

os.umask(0o077)  # whatever the hub or a learner writes is private

# Loopback only: passwords must reach the hub through HTTPS or an SSH tunnel.
c.JupyterHub.bind_url = f"http://127.0.0.1:{PORT}"
c.JupyterHub.hub_bind_url = f"http://127.0.0.1:{PORT + 1}"
c.ConfigurableHTTPProxy.api_url = f"http://127.0.0.1:{PORT + 2}"
c.ConfigurableHTTPProxy.command = [str(ROOT / "node_modules/.bin/configurable-http-proxy")]

# A learner is a Unix account in this group, and logs in with its password.
c.PAMAuthenticator.allowed_groups = {f"{NAME}-learners"}

c.Spawner.cmd = [sys.executable, str(Path(__file__).resolve().with_name("learner.py"))]
c.Spawner.args = [
    # On TCP, any account could listen to a kernel's outputs. These sockets are private files.
    "--KernelManager.transport=ipc",
    "--LabApp.extension_manager=readonly",
]
c.Spawner.env_keep = ["LANG", "LC_ALL"]
c.Spawner.environment = {"PATH": f"{BIN}:/usr/local/bin:/usr/bin:/bin"}
c.Spawner.start_timeout = c.Spawner.http_timeout = 300  # a whole class logs in at once

if (ROOT / "model").is_dir():
    c.Spawner.environment["KIRANA_LAB_RUNTIME"] = MODEL_ADDRESS
    c.JupyterHub.services = [
        {
            "name": "model",
            "command": [str(BIN / "kirana-lab"), "model", "--serve", MODEL_ADDRESS],
            "environment": {"KIRANA_LAB_HOME": str(ROOT / "model")},
            "cwd": str(ROOT),
            # Ollama deletes or replaces a model for anyone who asks. This account can read
            # model/ but not write to it, so such a request fails.
            "user": f"{NAME}-model",
        }
    ]
