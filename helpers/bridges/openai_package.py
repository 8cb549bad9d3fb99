"""The `openai` package as a model for `run_turn`. It replaces the HTTP code and nothing else."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

import openai

from helpers.models import Connection, Json, ModelError, Reply
from helpers.models.client import Wrapper
from helpers.models.formats import read_reply


def client_for(llm: Connection) -> openai.OpenAI:
    """A client for the server that `connect()` chose, sending that server's key and no other."""
    # The package adds whatever the OPENAI_ settings hold, which was meant for another server.
    custom = [
        line.split(":")[0].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").split("\n")
    ]
    headers: dict[str, Any] = dict.fromkeys(
        filter(None, ["OpenAI-Organization", "OpenAI-Project", *custom]), openai.omit
    )
    key = llm.api_key or "not-needed"
    return openai.OpenAI(
        base_url=llm.base_url,
        default_query=dict(parse_qsl(llm.query[1:])),
        api_key=key,
        timeout=llm.timeout,
        default_headers=headers | {"Authorization": f"Bearer {key}"},
    )


@contextmanager
def plain_errors(llm: Connection) -> Iterator[None]:
    """Turn the package's exceptions into a `ModelError`, which gives the cause and the fix."""
    try:
        yield
    except openai.APIStatusError as error:
        try:
            llm.transport.decode(error.response, error.response.content)  # raises: it is no 200
        except ModelError as plain:
            raise plain from None  # the package's own message may quote the key
    except openai.APIConnectionError as error:
        timed_out = isinstance(error, openai.APITimeoutError)
        raise llm.transport.unreachable(TimeoutError() if timed_out else error) from None


class OpenAIModel(Wrapper):
    """Fits `run_turn`. Retries and waiting follow the package's rules, not `Connection`'s."""

    def __init__(self, llm: Connection) -> None:
        self.connection, self.client = replace(llm, api="openai"), client_for(llm)

    def __call__(
        self, messages: list[Json], tools: list[Json] | None = None, tool_choice: str = "auto"
    ) -> Reply:
        llm = self.connection
        request = llm.request(messages, tools or [], tool_choice, frozenset({"strict"}))
        with plain_errors(llm):
            # The raw response has the header that says whether a reply was recorded or live.
            raw = self.client.chat.completions.with_raw_response
            response = raw.create(model=llm.model, messages=request["messages"], extra_body=request)
        body = llm.transport.decode(response, response.content)
        return llm.labelled(read_reply("openai", body), response, tool_choice)
