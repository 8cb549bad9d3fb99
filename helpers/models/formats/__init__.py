"""The wire formats. Each module translates, and has the same five names.

PATH                                            where a request goes, below /v1
request(model, messages, tools, choice, options)  the body to post
schema_field(schema)                            the fields that make a reply fit a JSON Schema
reply(body)                                     the `Reply` in a response
Draft                                           joins a stream's chunks into such a response

Messages and tools come in the shape of Chat Completions. `choice` is "auto", "none", "required"
or a tool's name.
"""

from typing import Any

from ..reply import ModelError, Reply
from . import anthropic, chat, ollama, responses

FORMATS: dict[str, Any] = {
    "openai": chat,
    "responses": responses,
    "anthropic": anthropic,
    "ollama": ollama,
}


def read_reply(api: str, body: Any) -> Reply:
    """The reply in a response's body. Raises `ModelError` if there is none."""
    try:
        reply: Reply = FORMATS[api].reply(body)
    except LookupError, TypeError, AttributeError:
        raise ModelError(
            f"The server's response holds no readable reply in the {api} format. Try again, and "
            "check LLM_API and LLM_BASE_URL (most addresses end in /v1)."
        ) from None
    if reply.cut_off and reply.thought and not (reply.text.strip() or reply.calls):
        raise ModelError(
            "The model spent its whole token limit on thinking. In LLM_OPTIONS, raise max_tokens "
            "(on some servers, max_completion_tokens), or ask for less thinking."
        )
    reply.raw = body
    return reply
