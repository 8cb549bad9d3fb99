"""Installing the course model. Each step can be interrupted, and is skipped once it is done."""

import asyncio
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import environ
from pathlib import Path

from filelock import FileLock, Timeout

from helpers.course import pin, runtime
from helpers.models.reply import ModelError

NEEDED_GB = 11  # at the peak: the download, the converted file and Ollama's copy. 2 GB stay.
INSTEAD = (
    "Run the same command to try again. Recorded lessons work without it, and "
    "docs/models.md shows how to use your own Ollama or another server."
)


class DownloadRefused(ModelError):
    """The files could not be fetched, as opposed to a fault on this computer."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def _changing(home: Path) -> Iterator[None]:
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "install.lock", timeout=0):
            yield
    except Timeout:
        raise ModelError("Another terminal is installing the course model. Let it end.") from None
    except OSError as error:
        raise ModelError(f"Could not install in {home}: {error}\n{INSTEAD}") from None


def install() -> None:
    home = runtime.home()
    with _changing(home):
        if not runtime.installed():
            _remove_leftovers(home)
            _check_space(home)
            _install_ollama(home)
            _convert(_download(home / "download"))
            runtime.installed_marker().touch()
        if (home / "download").exists():
            _remove_unused_blobs(home / "models")
            shutil.rmtree(home / "download")
    say(f"The course model is installed in {home}. It starts when a question needs it.")


def stop() -> None:
    """Ask the keeper to stop the runtime, and wait until it has."""
    if runtime.home().exists():
        (runtime.home() / "last-used").unlink(missing_ok=True)
        with FileLock(runtime.home() / "keeper.lock", timeout=60):
            pass


def _remove_leftovers(home: Path) -> None:
    """Delete what an interrupted try left and this one cannot use. Finished files stay."""
    for weights in home.glob("download/*/config.json"):
        if weights.parent.name != pin.REVISION:
            shutil.rmtree(weights.parent)
    for part in home.glob("download/**/*.incomplete"):  # each try starts a file afresh
        part.unlink()
    _remove_unused_blobs(home / "models")


def _check_space(home: Path) -> None:
    # What an earlier try fetched is not needed twice.
    free = (shutil.disk_usage(home).free + _size(home / "download")) / 1e9
    if free < NEEDED_GB:
        raise ModelError(
            f"Installing needs {NEEDED_GB} GB for a few minutes, and {home} has {free:.1f} GB.\n"
            "Free some space, or set KIRANA_LAB_HOME to a folder on another disk."
        )


@contextmanager
def _fetching(what: str) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise
    except Exception as error:  # each library has its own family of network errors
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise DownloadRefused(f"Could not download {what}: {cause}\n{INSTEAD}") from None


def _install_ollama(home: Path) -> None:
    import rattler

    async def fetch() -> None:
        gateway = rattler.Gateway(cache_dir=home / "download" / "index")
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(
            ["conda-forge"], [pin.OLLAMA], gateway=gateway, virtual_packages=machine
        )
        await rattler.install(packages, home / "ollama", cache_dir=home / "download" / "packages")

    say("1 of 3: installing a private copy of Ollama (77 MB)")
    with _fetching("Ollama"):
        asyncio.run(fetch())


def _download(folder: Path) -> Path:
    from huggingface_hub import constants, snapshot_download

    # Behind a mirror this may be set to years, and httpcore2 fails on a wait of over 24 days.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 60 * 60)
    weights = folder / pin.REVISION
    say(f"2 of 3: downloading {pin.REPOSITORY} (6.2 GB)")
    with _fetching("the model"):
        files = ["config.json", "tokenizer.json", "model*.safetensors"]
        snapshot_download(
            pin.REPOSITORY,
            revision=pin.REVISION,
            allow_patterns=files,
            local_dir=weights,
        )
    return weights


def _convert(weights: Path) -> None:
    from helpers.course.convert import convert

    say(f"3 of 3: converting it to {pin.QUANTISATION} (a minute or two)")
    convert(weights, weights / "model.gguf")
    (weights / "Modelfile").write_text("FROM ./model.gguf\n", encoding="utf-8")
    command = [str(runtime.program()), "create", pin.WEIGHTS]
    settings = {**environ, "OLLAMA_HOST": runtime.start()}
    log = None if sys.stderr.isatty() else subprocess.PIPE  # its progress bars need a terminal
    with subprocess.Popen(command, cwd=weights, env=settings, stderr=log) as ollama:
        while ollama.returncode is None:
            runtime.keep_awake()
            try:
                said = ollama.communicate(timeout=30)[1] or b""
            except subprocess.TimeoutExpired:
                continue
    if ollama.returncode:
        cause = said.decode("utf-8", "replace").rpartition("Error:")[2].strip()[-300:]
        raise ModelError(f"Ollama could not take in the model. {cause}\n{INSTEAD}")


def other_models() -> list[Path]:
    """The manifests of an earlier course model, which nothing runs any more."""
    found = sorted((runtime.home() / "models" / "manifests").glob("*/*/*/*"))
    others = (m for m in found if m.parent.name != pin.NAME and not m.name.startswith("."))
    return [m for m in others if f"{m.parent.name}:{m.name}" != pin.WEIGHTS]


def remove_other_models() -> int:
    """Returns the number of bytes freed."""
    home = runtime.home()
    with _changing(home):
        stop()
        before = _size(home / "models")
        for file in (
            *set(home.glob("*.installed")) - {runtime.installed_marker()},
            *other_models(),
        ):
            file.unlink()
        _remove_unused_blobs(home / "models")
        return before - _size(home / "models")


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def _remove_unused_blobs(models: Path) -> None:
    """Delete the files that no model's manifest lists, such as those of an interrupted copy."""
    manifests = (file for file in (models / "manifests").rglob("*") if file.is_file())
    listed = "".join(file.read_text("utf-8", "replace") for file in manifests)
    for blob in models.glob("blobs/*"):
        if blob.is_dir():
            shutil.rmtree(blob)
        elif blob.name.replace("-", ":") not in listed:
            blob.unlink()
