"""`connect()`: choosing a model from arguments and settings."""

import os
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

from helpers.models.client import LOOPBACK, Connection
from helpers.course import pin, server
from helpers.models.reply import ModelError


def connect(
    model: str | None = None,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    mode: str | None = None,
    course: bool = False,
    api: str | None = None,
    timeout: float | None = None,
    **sampling: Any,
) -> Connection:
    """Connect to the course model, or to the model that the arguments or settings name.

    `model`, `base_url`, `api_key`, `mode` and `timeout` default to LLM_MODEL, LLM_BASE_URL,
    LLM_API_KEY, LLM_MODE and LLM_TIMEOUT. `course=True`, or a `mode` alone, asks for the course
    model whatever the settings name. `api` is the wire format, "openai" or "ollama". Other
    arguments go to the server: `temperature` (0 unless given; None leaves it out), `seed`, ...
    """
    if not (course or (mode and not model and not base_url)):
        model = model or _setting("LLM_MODEL")
        if base_url in (None, _setting("LLM_BASE_URL")):  # a key goes only to its own server
            base_url, api_key = _setting("LLM_BASE_URL"), api_key or _setting("LLM_API_KEY")
    mode = mode or _setting("LLM_MODE") or "auto"
    _refuse_bad_choices(model, base_url, api_key or "", mode, api)
    keep_loopback_direct()
    sampling = {"temperature": 0, **sampling}
    if base_url and model:
        url = base_url.rstrip("/").removesuffix("/chat/completions")
        return Connection(model, url, api or "openai", api_key or "", sampling, _wait(timeout, 60))
    if model:
        return Connection(model, _own_ollama(), api or "ollama", "", sampling, _wait(timeout, 120))
    url = server.start(mode) + "/v1"
    return Connection(pin.NAME, url, api or "openai", "", sampling, _wait(timeout, 600))


def _setting(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def _refuse_bad_choices(
    model: str | None, base_url: str | None, api_key: str, mode: str, api: str | None
) -> None:
    if mode not in ("auto", "recorded", "live", "record"):
        raise ModelError(f"LLM_MODE is {mode!r}. Set it to recorded or live, or leave it unset.")
    if api not in (None, "openai", "ollama"):
        raise ModelError(f'api is {api!r}. It must be "openai" or "ollama".')
    if base_url and not model:
        raise ModelError("LLM_BASE_URL is set, so set LLM_MODEL to a model on that server.")
    if model and mode in ("recorded", "record"):
        raise ModelError("Only the course model has recordings. Unset LLM_MODE or LLM_MODEL.")
    if not (api_key.isascii() and api_key.isprintable()):
        raise ModelError("LLM_API_KEY holds a line break or an unusual character. Copy it again.")
    if base_url and not _is_plain_address(base_url):
        raise ModelError(
            "LLM_BASE_URL must look like https://example.com/v1. A key belongs in LLM_API_KEY."
        )


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and has_host and not (parts.query or parts.username)


def _wait(timeout: float | None, default: float) -> float:
    seconds = _setting("LLM_TIMEOUT") or str(default)
    if not seconds.replace(".", "", 1).isdecimal() or not 0 < float(seconds) <= 86400:
        raise ModelError(f"LLM_TIMEOUT is {seconds!r}. Set it to a number of seconds, such as 120.")
    return timeout or float(seconds)


def _own_ollama() -> str:
    """OLLAMA_HOST may lack a scheme or a port, or be an address to listen on, such as 0.0.0.0."""
    host = _setting("OLLAMA_HOST") or "127.0.0.1"
    url = host if "://" in host else "http://" + ("127.0.0.1" if host[0] == ":" else "") + host
    if not _is_plain_address(url):
        raise ModelError("OLLAMA_HOST must look like 127.0.0.1:11434.")
    parts = urlsplit(url)
    address = parts.netloc + ("" if parts.port or "://" in host else ":11434")
    if parts.hostname in ("0.0.0.0", "::", "localhost"):
        address = "127.0.0.1" + address.removeprefix("[::]").removeprefix(parts.hostname)
    return f"{parts.scheme}://{address}{parts.path.rstrip('/')}/v1"


def keep_loopback_direct() -> None:
    """A proxy cannot reach this computer's own ports, so tell every HTTP library to skip it."""
    if not set(getproxies()) - {"no"}:
        return
    listed = [h for name in ("no_proxy", "NO_PROXY") for h in (_setting(name) or "").split(",")]
    if "*" not in listed:
        hosts = dict.fromkeys(filter(None, [*listed, *LOOPBACK]))
        # With any proxy variable set, Python stops reading the system's proxies, so copy them.
        for scheme, proxy in getproxies().items():
            os.environ.setdefault(f"{scheme}_proxy", proxy)
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)
