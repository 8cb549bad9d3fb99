"""`connect()`: choosing a model from arguments and settings."""

import json
import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

from .client import Connection
from .formats import FORMATS
from .reply import Json, ModelError
from .transport import LOOPBACK


def connect(
    model: str | None = None,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    api: str | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Connection:
    """Connect to a model on a server, or with no address, on your own Ollama.

    The arguments default to LLM_MODEL, LLM_BASE_URL, LLM_API_KEY, LLM_API and LLM_TIMEOUT. Other
    keywords, such as `temperature=0`, join LLM_OPTIONS as fields of every request.
    """
    model = model or setting("LLM_MODEL")
    if base_url in (None, setting("LLM_BASE_URL")):  # a key goes only to its own server
        base_url, api_key = setting("LLM_BASE_URL"), api_key or setting("LLM_API_KEY")
    api_key, options = api_key or "", options_setting() | options
    if not model:
        raise ModelError("Set LLM_MODEL to a model on the server in LLM_BASE_URL, or on Ollama.")
    if not (api_key.isascii() and api_key.isprintable()):
        raise ModelError("LLM_API_KEY holds a line break or an unusual character. Copy it again.")
    keep_loopback_direct()
    if not base_url:
        api, wait = wire_format(api, "ollama"), seconds_to_wait(timeout, 120)
        return Connection(model, _own_ollama(), api, "", options, wait, force_by_schema=True)
    if not _is_plain_address(base_url):
        raise ModelError(
            "LLM_BASE_URL must look like https://example.com/v1. A key belongs in LLM_API_KEY."
        )
    url, mark, query = base_url.partition("?")
    url = url.rstrip("/")
    implied = next((name for name, wire in FORMATS.items() if url.endswith(wire.PATH)), "openai")
    url, api = url.removesuffix(FORMATS[implied].PATH), wire_format(api, implied)
    wait, is_ollama = seconds_to_wait(timeout, 60), api == "ollama"
    return Connection(model, url, api, api_key, options, wait, is_ollama, query=mark + query)


def setting(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def wire_format(api: str | None, default: str) -> str:
    api = api or setting("LLM_API") or default
    if api not in FORMATS:
        raise ModelError(f"LLM_API is {api!r}. It must be one of: {', '.join(FORMATS)}.")
    return api


def options_setting() -> Json:
    with suppress(ValueError):
        if isinstance(options := json.loads(setting("LLM_OPTIONS") or "{}"), dict):
            return options
    raise ModelError('LLM_OPTIONS must be a JSON object, such as {"temperature": 0}.')


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and has_host and not parts.username


def seconds_to_wait(timeout: float | None, default: float) -> float:
    seconds = setting("LLM_TIMEOUT") or str(default)
    if not seconds.replace(".", "", 1).isdecimal() or not 0 < float(seconds) <= 86400:
        raise ModelError(f"LLM_TIMEOUT is {seconds!r}. Set it to a number of seconds, such as 120.")
    return timeout or float(seconds)


def _own_ollama() -> str:
    """OLLAMA_HOST may lack a scheme or a port, or be an address to listen on, such as 0.0.0.0."""
    host = setting("OLLAMA_HOST") or "127.0.0.1"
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
    listed = [h for name in ("no_proxy", "NO_PROXY") for h in (setting(name) or "").split(",")]
    if "*" not in listed:
        hosts = dict.fromkeys(filter(None, [*listed, *LOOPBACK]))
        # With any proxy variable set, Python stops reading the system's proxies, so copy them.
        for scheme, proxy in getproxies().items():
            os.environ.setdefault(f"{scheme}_proxy", proxy)
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)
