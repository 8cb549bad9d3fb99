"""openai-agents. It hides an exception's message from the model, so refusals are results."""

import logging
from typing import Any

import agents
from openai import AsyncOpenAI, OpenAIError

from benchmarks.loops import Ask, Shop
from benchmarks.loops.typed import typed_functions

OWN_ERRORS = (agents.AgentsException, OpenAIError)
agents.set_tracing_disabled(True)
logging.getLogger("openai.agents").disabled = True


def build(url: str, model: str, shop: Shop) -> Ask:
    agent = agents.Agent(
        name="kirana",
        instructions=shop.instructions,
        model=agents.OpenAIChatCompletionsModel(model, AsyncOpenAI(base_url=url, api_key="unused")),
        tools=[agents.function_tool(function) for function in typed_functions(shop)],
        model_settings=agents.ModelSettings(temperature=0),
    )

    def ask(question: str, chat: list[Any]) -> str:
        result = agents.Runner.run_sync(agent, [*chat, {"role": "user", "content": question}])
        chat[:] = result.to_input_list()
        return result.final_output

    return ask
