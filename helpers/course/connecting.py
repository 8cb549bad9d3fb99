"""The course's `connect()`: the course model, unless the arguments or settings name another."""

from typing import Any

from helpers.course import pin, recordings, server
from helpers.models import Connection, ModelError, settings


def connect(
    model: str | None = None,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    mode: str | None = None,
    course: bool = False,
    api: str | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Connection:
    """Connect to the course model, or to the model that the arguments or settings name.

    `mode` defaults to LLM_MODE. `course=True`, or a `mode` alone, asks for the course model
    whatever the settings name. `helpers.models.connect` explains the other arguments.
    """
    named = model or base_url or settings.setting("LLM_MODEL") or settings.setting("LLM_BASE_URL")
    if course or (mode and not model and not base_url):
        api, base_url = api or ("openai" if named else None), None  # LLM_API was for that model
    elif not named:
        options = settings.options_setting() | options
    else:
        model = model or settings.setting("LLM_MODEL")
        if _mode(mode) not in ("recorded", "record") or not model:
            return settings.connect(
                model, base_url=base_url, api_key=api_key, api=api, timeout=timeout, **options
            )
    name = recordings.name_for(model) if model else pin.NAME
    if name != pin.NAME and _mode(mode) != "recorded":
        raise ModelError(f"{name} only has recordings. Set LLM_MODE to recorded.")
    settings.keep_loopback_direct()
    return Connection(
        name,
        server.start(_mode(mode)) + "/v1",
        settings.wire_format(api, "openai"),
        options={"temperature": 0, **options},
        timeout=settings.seconds_to_wait(timeout, 600),
        force_by_schema=name == pin.NAME,
        budget=pin.BUDGET,
        lacks=frozenset({"strict"}),
    )


def _mode(mode: str | None) -> str:
    mode = mode or settings.setting("LLM_MODE") or "auto"
    if mode not in ("auto", "recorded", "live", "record"):
        raise ModelError(f"LLM_MODE is {mode!r}. Set it to recorded or live, or leave it unset.")
    return mode
