"""models/, tools/ and loop/ work when they are copied into somebody else's program."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import helpers
from tests.scripted_server import body_for

PROGRAM = """
import dataclasses, importlib, pkgutil, sys
sys.modules["helpers"] = None  # importing it now fails
import agent
for module in pkgutil.walk_packages(agent.__path__, "agent."):
    importlib.import_module(module.name)
from agent.loop import run_turn
from agent.models import connect
from agent.tools import Tool

schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
double = Tool("double", "Doubles.", schema, lambda n: 2 * n, describe="It is {}.".format)
double = dataclasses.replace(double, final=True)
print(run_turn(connect(), [double], "Double 21").text)
print(sorted({"openai", "anthropic"} & set(sys.modules)))
"""


def test_the_core_runs_a_turn_under_another_name(tmp_path, serve):
    for part in ("models", "tools", "loop"):
        shutil.copytree(Path(helpers.__file__).with_name(part), tmp_path / "agent" / part)
    server = serve(lambda path, _: body_for(path, calls=[("double", {"n": 21})]))
    settings = os.environ | server.settings()
    said = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=settings)
    assert said.decode().splitlines() == ["It is 42.", "[]"]
