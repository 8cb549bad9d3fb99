"""The course's `connect()`: the course model, unless the arguments or settings name another."""

from typing import Any

from helpers.course import pin, recorder, recordings, server
from helpers.models import Connection, Json, ModelError, settings

# How a course model is asked, this release's or an earlier one's.
STEADY: Json = {
    "api": "openai",
    "options": {"temperature": 0},
    "force_by_schema": False,
    "budget": pin.BUDGET,
    "lacks": ["strict"],
}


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
    settings.keep_loopback_direct()
    wait = settings.seconds_to_wait(timeout, 600)
    if not model or model in (pin.NAME, pin.REPOSITORY):
        name, url, made = pin.NAME, server.start(_mode(mode)), {**STEADY, "force_by_schema": True}
    elif recordings.being_made() and model == settings.setting("LLM_MODEL"):
        real = settings.connect(model, base_url=base_url, api_key=api_key, timeout=timeout)
        name, url, made = model, recorder.start(real), recorder.identity_of(real)
    elif _mode(mode) == "recorded":
        if not (found := recordings.identities(model)):
            raise ModelError(f"data/recordings has none of {model}. Unset LLM_MODE or LLM_MODEL.")
        name, url = next(iter(found)), server.start("recorded")
        made = STEADY if "repository" in found[name][0] else found[name][0]
    else:
        raise ModelError(f"To record {model}, name it in LLM_MODEL. To replay it, set LLM_MODE.")
    return Connection(
        name,
        url + "/v1",
        settings.wire_format(api, made["api"]),
        options=made["options"] | options,
        timeout=wait,
        force_by_schema=made["force_by_schema"],
        budget=made.get("budget", {}),
        lacks=frozenset(made.get("lacks", ())),
    )


def _mode(mode: str | None) -> str:
    mode = mode or settings.setting("LLM_MODE") or "auto"
    if mode not in ("auto", "recorded", "live", "record"):
        raise ModelError(f"LLM_MODE is {mode!r}. Set it to recorded or live, or leave it unset.")
    return mode
