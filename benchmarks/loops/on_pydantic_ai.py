"""pydantic-ai. A call that can be mended raises `ModelRetry`; a final refusal is a result."""

import json
from typing import Any

from openai import OpenAIError
from pydantic_ai import Agent, AgentRunError, ModelRetry, ToolOutput
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.ollama import OllamaProvider

from benchmarks.loops import Ask, Shop, is_mendable
from benchmarks.loops.typed import typed_functions

OWN_ERRORS = (AgentRunError, OpenAIError)


def retry_if_mendable(result: str) -> str:
    if is_mendable(result):
        raise ModelRetry(json.loads(result)["error"])  # it puts the same wrapper back
    return result


def build(url: str, model: str, shop: Shop) -> Ask:
    shown: list[str] = []  # it returns one output function's result, but a basket has several

    def keep(result: str) -> str:
        shown.append(retry_if_mendable(result))
        return result

    functions = typed_functions(shop, keep)
    # With `str` it does not ask for a required call. Without, it would fail on every greeting.
    outputs = [*(ToolOutput(function, name=function.__name__) for function in functions), str]
    best: dict[str, Any] = {"output_type": outputs, "end_strategy": "exhaustive"}
    agent = Agent(
        OpenAIChatModel(model, provider=OllamaProvider(base_url=url, api_key="unused")),
        instructions=shop.instructions,
        model_settings={"temperature": 0},
        **best if shop.direct else {"tools": functions},
    )

    def ask(question: str, chat: list[Any]) -> str:
        shown.clear()
        result = agent.run_sync(question, message_history=chat or None)
        chat[:] = result.all_messages()
        return "\n".join(shown) if shop.direct and shown else result.output

    return ask
