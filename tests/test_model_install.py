"""`kirana-lab model` in a made-up home, with stand-ins for the downloads and for Ollama."""

import io
import json
import shutil
import sys
from types import SimpleNamespace

import huggingface_hub
import pytest
from filelock import FileLock

from helpers import ModelError
from helpers.cli import model as command
from helpers.cli.own_copy import put
from helpers.course import install, pin, runtime
from helpers.course.install import _download as real_download

OLD = {"weights:31b70e2e-q8_0": ["old"], "smollm2-1.7b:0a1b2c3d": ["old", "oldtemplate", "shared"]}
NEW = {pin.WEIGHTS: ["new"], pin.TAG: ["new", "shared"]}


def add_models(home, models):
    for name, blobs in models.items():
        layers = [{"digest": f"sha256:{blob}"} for blob in blobs]
        place = home / "models/manifests/registry.ollama.ai/library" / name.replace(":", "/")
        put(place, json.dumps({"layers": layers}).encode())
        for blob in blobs:
            put(home / "models/blobs" / f"sha256-{blob}", b"weights")


def blobs(home):
    return {file.name.removeprefix("sha256-") for file in home.glob("models/blobs/*")}


def free_space(monkeypatch, size):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    def download(folder):
        put(folder / pin.REVISION / "config.json", b"{}")

    monkeypatch.setenv("KIRANA_LAB_HOME", str(tmp_path))
    monkeypatch.setattr(install, "_install_ollama", lambda at: put(at / "ollama/bin/ollama", b""))
    monkeypatch.setattr(install, "_download", download)
    monkeypatch.setattr(install, "_convert", lambda _: add_models(tmp_path, NEW))
    free_space(monkeypatch, 100e9)
    return tmp_path


@pytest.mark.parametrize("installed", [False, True])
@pytest.mark.parametrize("typed", ["yes\n", "y\n", "\n", "", "a script's"])
def test_the_old_model_goes_only_after_a_typed_yes(home, typed, installed, monkeypatch):
    if installed:
        install.install()
    add_models(home, OLD)
    put(home / "weights-31b70e2e-q8_0.installed", b"")
    monkeypatch.setattr(sys, "stdin", io.StringIO("yes\n"))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: typed != "a script's")
    monkeypatch.setattr(command, "ask_permission", lambda _: typed)
    assert command.model(False, None) == 0
    kept = typed != "yes\n"
    assert blobs(home) == {"new", "shared", *(["old", "oldtemplate"] if kept else [])}
    assert len(install.other_models()) == 2 * kept
    assert runtime.installed() and len(list(home.glob("*.installed"))) == 1 + kept


def test_with_no_old_model_nothing_is_asked(capsys):
    assert command.model(False, None) == command.model(False, None) == 0
    assert "no longer uses" not in capsys.readouterr().err


def test_space_is_checked_before_any_download(home, monkeypatch):
    free_space(monkeypatch, 2e9)
    with pytest.raises(ModelError, match="has 2.0 GB"):
        install.install()
    assert not runtime.installed() and not (home / "download").exists()


@pytest.mark.parametrize(
    ("name", "reused"),
    [
        (f"download/{pin.REVISION}/model.safetensors", True),
        (f"download/{pin.REVISION}/.cache/huggingface/download/a.1f2e.incomplete", False),
        ("download/weights/config.json", False),
        ("models/blobs/sha256-half", False),
    ],
)
def test_only_files_that_a_second_try_can_use_count_as_space(home, name, reused, monkeypatch):
    put(home / name, bytes(1000))
    free_space(monkeypatch, install.NEEDED_GB * 1e9 - 500)
    if reused:
        install.install()
        assert runtime.installed()
    else:
        with pytest.raises(ModelError, match="Installing needs"):
            install.install()
        assert not (home / name).exists()


@pytest.mark.parametrize("step", ["_install_ollama", "_download", "_convert"])
def test_an_interrupted_install_is_finished_and_cleaned_up(home, step, monkeypatch):
    def interrupted(*_):
        put(home / "models/blobs/sha256-half", b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(install, step, interrupted)
        install.install()
    assert not runtime.installed()
    install.install()
    assert runtime.installed() and blobs(home) == {"new", "shared"}
    assert not (home / "download").exists()


@pytest.mark.parametrize("change", [install.install, install.remove_other_models])
def test_a_second_terminal_changes_nothing(home, change):
    add_models(home, OLD)
    with FileLock(home / "install.lock"), pytest.raises(ModelError, match="Another terminal"):
        change()
    assert blobs(home) == {"old", "oldtemplate", "shared"}


def test_a_mirrors_endless_timeout_is_cut_to_one_that_the_system_can_wait_for(home, monkeypatch):
    def download(*_, **__):
        waits.append(huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT)

    waits = []
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    for seconds in (1_500_000_000, 30):
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_ETAG_TIMEOUT", seconds)
        real_download(home)
    assert waits == [86_400, 30]
