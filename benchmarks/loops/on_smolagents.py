"""smolagents' ToolCallingAgent. A call that can be mended raises; a final refusal is a result."""

from typing import Any

from openai import OpenAIError
from smolagents import ActionStep, AgentError, LogLevel, OpenAIModel, Tool, ToolCallingAgent

from benchmarks.loops import Ask, Shop, is_mendable

OWN_ERRORS = (AgentError, OpenAIError)


class ShopTool(Tool):
    output_type = "string"

    def __init__(self, shop: Shop, function: dict[str, Any]) -> None:
        self.shop, self.name, self.description = shop, function["name"], function["description"]
        self.inputs = function["parameters"]["properties"]
        super().__init__()

    def serve(self, **arguments: Any) -> str:
        result = self.shop.call(self.name, **arguments)
        if is_mendable(result):
            raise ValueError(result)
        return result


class Lookup(ShopTool):
    def forward(self, item: str) -> str:
        return self.serve(item=item)


class Bill(ShopTool):
    def forward(self, item: str, qty: int) -> str:
        return self.serve(item=item, qty=qty)


def build(url: str, model: str, shop: Shop) -> Ask:
    lookup, bill = (schema["function"] for schema in shop.schemas)
    agent = ToolCallingAgent(
        [Lookup(shop, lookup), Bill(shop, bill)],
        OpenAIModel(model, api_base=url, api_key="unused", temperature=0),
        instructions=shop.instructions,
        verbosity_level=LogLevel.OFF,
    )
    agent.logger.console.quiet = True

    def ask(question: str, chat: list[Any]) -> str:
        chat.append(question)  # the agent itself holds the history
        if not shop.direct:
            return str(agent.run(question, reset=len(chat) == 1))
        for step in agent.run(question, reset=len(chat) == 1, stream=True):  # it requires calls
            if isinstance(step, ActionStep) and step.observations and not step.error:
                return step.observations
        return str(step.output)

    return ask
