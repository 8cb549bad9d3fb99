"""Running the Semantic Kernel example, which needs an environment of its own.

`python -m helpers.bridges.plugin_runner` runs it on the course model and prints its report.
With `--save`, that report replaces the one that lesson 13 reads.
"""

import argparse
import json
import os
import subprocess
import sys
from importlib.util import find_spec

from helpers import connect
from helpers.models import Connection, Json, ModelError
from helpers.paths import course_folder

SCRIPT = course_folder() / "notebooks" / "frameworks" / "semantic_kernel_plugin.py"
REPORT = SCRIPT.with_name("semantic_kernel_report.json")


def run_plugin(llm: Connection) -> Json:
    """Run the script against a model, and return its report. The first run downloads packages."""
    uv = [sys.executable, "-m", "uv"] if find_spec("uv") else ["uv"]
    settings = {"LLM_BASE_URL": llm.base_url, "LLM_MODEL": llm.model, "LLM_API_KEY": llm.api_key}
    settings["LLM_OPTIONS"] = json.dumps(llm.options)
    ours = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    try:
        done = subprocess.run(
            [*uv, "run", "--quiet", "--script", SCRIPT], env=ours | settings, capture_output=True
        )
    except FileNotFoundError:
        raise ModelError("This needs uv. Install it with: python -m pip install uv") from None
    if done.returncode:
        lines = llm.transport.without_key(done.stderr).decode(errors="replace").strip().splitlines()
        raise ModelError(f"The Semantic Kernel script failed: {ascii(' '.join(lines[-1:])[:600])}")
    return json.loads(llm.transport.without_key(done.stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", action="store_true", help=f"write it to {REPORT.name}")
    save = parser.parse_args().save
    try:
        text = json.dumps(run_plugin(connect(course=True)), indent=1)
    except ModelError as error:
        sys.exit(str(error))
    if save:
        REPORT.write_text(text + "\n", encoding="utf-8", newline="\n")
    print(text)


if __name__ == "__main__":
    main()
