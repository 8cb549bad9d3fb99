"""`kirana-lab record`: record the replies that notebooks lack, then refresh their outputs."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from helpers.cli.starters import with_starters
from helpers.cli.terminal import tell
from helpers.course import pin
from helpers.course.recordings import NO_REPLY, USED_LOG
from helpers.files import replace
from helpers.models.settings import setting
from helpers.paths import course_folder, data_file, scratch_settings

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def all_notebooks() -> list[Path]:
    found = (course_folder() / "notebooks").rglob("*.ipynb")
    return sorted(path for path in found if ".ipynb_checkpoints" not in path.parts)


def execute(path: Path, **settings: str) -> Any:
    """Run a notebook with these settings and no other LLM_ ones, and return it with outputs."""
    notebook = nbformat.read(path, as_version=4)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("LLM_")} | settings
    client = NotebookClient(
        notebook, timeout=None, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        return client.execute(cwd=str(path.parent), env=environment | scratch_settings(scratch))


def save(notebook: Any, path: Path) -> None:
    """Save without what differs between machines, or shows as broken before a notebook is run."""
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    replace(path, f"{nbformat.writes(nbformat.from_dict(notebook))}\n".encode())


def is_course_models(recording: Path) -> bool:
    """Only these are pruned: another model's may be the user's own, and cannot be made again."""
    try:
        return json.loads(recording.read_bytes())["model"] == pin.IDENTITY
    except ValueError, LookupError, TypeError:
        return False


def record(notebooks: list[str], prune: bool) -> int:
    paths = [Path(name).resolve() for name in notebooks] or all_notebooks()
    if prune and notebooks:
        tell("--prune must see every notebook to know what is unused, so name none.")
        return 2
    model = setting("LLM_MODEL")
    if model and not notebooks:
        tell(f"Name the notebooks to record with {model}, or unset LLM_MODEL for the course's own.")
        return 2
    if missing := [path for path in paths if not path.is_file() or path.suffix != ".ipynb"]:
        tell(f"There is no notebook at {missing[0]}")
        return 2
    try:
        paths = with_starters(paths)
    except ValueError as error:
        tell(str(error))
        return 2
    reach = {k: v for k, v in os.environ.items() if k.startswith("LLM_")} if model else {}
    with TemporaryDirectory() as scratch:
        log = Path(scratch) / "used.txt"
        log.touch()
        for path in paths:
            tell(f"Recording {path.name} with {model or pin.NAME}")
            try:
                execute(path, **reach | {"LLM_MODE": "record", USED_LOG: str(log)})
                for line in log.read_text(encoding="utf-8").splitlines():
                    if line.startswith(NO_REPLY):
                        tell(f"{path.name} is unchanged: {line.removeprefix(NO_REPLY)}")
                        return 1
                save(execute(path, LLM_MODE="recorded", LLM_MODEL=model or ""), path)
            except CellExecutionError as error:
                tell(f"{path.name} is unchanged: a cell raised {error.ename}: {error.evalue}")
                return 1
        used = set(log.read_text(encoding="utf-8").split())
    if not notebooks:
        idle = [file for file in data_file("recordings").glob("*.json") if file.name not in used]
        unused = list(filter(is_course_models, idle))
        for file in unused if prune else []:
            file.unlink()
        tell(f"{len(used)} recordings in use; {len(unused)} {'deleted' if prune else 'unused'}.")
        if others := len(idle) - len(unused):
            tell(f"{others} more are not this model's, and are kept.")
    return 0
