"""pydantic-ai. A call that can be mended raises `ModelRetry`; a final refusal is a result."""

import json
from typing import Any

from openai import OpenAIError
from pydantic_ai import Agent, AgentRunError, ModelRetry
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.ollama import OllamaProvider

from benchmarks.loops import Ask, Shop
from benchmarks.loops.typed import typed_functions

OWN_ERRORS = (AgentRunError, OpenAIError)


def retry_if_mendable(result: str) -> str:
    if result.startswith('{"error"'):
        raise ModelRetry(json.loads(result)["error"])  # it puts the same wrapper back
    return result


def build(url: str, model: str, shop: Shop) -> Ask:
    agent = Agent(
        OpenAIChatModel(model, provider=OllamaProvider(base_url=url, api_key="unused")),
        instructions=shop.instructions,
        tools=typed_functions(shop, retry_if_mendable),
        model_settings={"temperature": 0},
    )

    def ask(question: str, chat: list[Any]) -> str:
        result = agent.run_sync(question, message_history=chat or None)
        chat[:] = result.all_messages()
        return result.output

    return ask
