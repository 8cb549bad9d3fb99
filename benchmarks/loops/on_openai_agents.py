"""openai-agents. It hides an exception's message from the model, so refusals are results."""

import logging
from typing import Any

import agents
from openai import AsyncOpenAI, OpenAIError

from benchmarks.loops import Ask, Shop, is_mendable
from benchmarks.loops.typed import typed_functions

OWN_ERRORS = (agents.AgentsException, OpenAIError)
agents.set_tracing_disabled(True)
logging.getLogger("openai.agents").disabled = True


def show_results(_: Any, ran: list[agents.FunctionToolResult]) -> Any:
    """Its own "stop_on_first_tool" would show only the first line of a basket."""
    results = [each.output for each in ran]
    mendable = any(is_mendable(each) or each.startswith("An error occurred") for each in results)
    return agents.ToolsToFinalOutputResult(not mendable, "\n".join(results))


def build(url: str, model: str, shop: Shop) -> Ask:
    agent = agents.Agent(
        name="kirana",
        instructions=shop.instructions,
        model=agents.OpenAIChatCompletionsModel(model, AsyncOpenAI(base_url=url, api_key="unused")),
        tools=[agents.function_tool(function) for function in typed_functions(shop)],
        model_settings=agents.ModelSettings(
            temperature=0, tool_choice="required" if shop.direct else None
        ),
        tool_use_behavior=show_results if shop.direct else "run_llm_again",
    )

    def ask(question: str, chat: list[Any]) -> str:
        result = agents.Runner.run_sync(agent, [*chat, {"role": "user", "content": question}])
        chat[:] = result.to_input_list()
        return result.final_output

    return ask
