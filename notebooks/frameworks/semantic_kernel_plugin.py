# /// script
# requires-python = "==3.14.*"  # the pydantic that it needs has no build for 3.15
# dependencies = ["semantic-kernel==1.48.0", "openai==3.80.0", "pydantic==2.13.5"]
# ///
"""The kirana as a Semantic Kernel plugin. It prints, as JSON, what the framework sent and did.

`uv run` installs the packages above into an environment of their own. The script needs
LLM_BASE_URL and LLM_MODEL, and takes LLM_API_KEY and LLM_OPTIONS.
`python -m helpers.bridges.plugin_runner` runs it on the course model.
"""

import asyncio
import csv
import json
import logging
import os
from decimal import ROUND_HALF_UP, Decimal
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from openai import AsyncOpenAI, DefaultAsyncHttpxClient
from semantic_kernel import Kernel
from semantic_kernel.connectors.ai import FunctionChoiceBehavior
from semantic_kernel.connectors.ai.open_ai import (
    OpenAIChatCompletion,
    OpenAIChatPromptExecutionSettings,
)
from semantic_kernel.contents import ChatHistory, FunctionCallContent
from semantic_kernel.exceptions import ServiceResponseException
from semantic_kernel.functions import kernel_function

SYSTEM = "You work at a grocery shop. Use the tools, then answer in one short sentence."
OPTIONS = json.loads(os.environ.get("LLM_OPTIONS") or "{}")
QUESTION = "What do 4 rice 5kg cost?"
ODD_QUANTITIES = [4.7, True, -5, "four"]
SHOP_FILE = Path(__file__).resolve().parents[2] / "data" / "kirana.csv"
ROWS = {row["item"]: row for row in csv.DictReader(SHOP_FILE.read_text("utf-8").splitlines())}


class KiranaPlugin:
    @kernel_function(description="Get the total cost of some packs of an item, with GST.")
    def bill_total(
        self,
        item: Annotated[str, "Item name with its pack size, like 'besan 500g'"],
        qty: Annotated[int, "How many packs"],
    ) -> str:
        total = Decimal(ROWS[item]["price"]) * qty * Decimal("1.05")
        total = total.quantize(Decimal("0.01"), ROUND_HALF_UP)
        return json.dumps({"item": item, "qty": qty, "total_rupees": float(total)})


async def ask(client: AsyncOpenAI, model: str, question: str) -> str:
    kernel = Kernel()
    kernel.add_plugin(KiranaPlugin(), plugin_name="shop")
    chat = OpenAIChatCompletion(ai_model_id=model, async_client=client)
    settings = OpenAIChatPromptExecutionSettings(
        function_choice_behavior=FunctionChoiceBehavior.Auto(), extra_body=OPTIONS
    )
    history = ChatHistory(system_message=SYSTEM)
    history.add_user_message(question)
    return str(await chat.get_chat_message_content(history, settings, kernel=kernel))


async def forced_bill(qty: Any) -> dict[str, Any]:
    """Hand the framework a scripted call, by the path that a model's call takes."""
    kernel, history = Kernel(), ChatHistory()
    kernel.add_plugin(KiranaPlugin(), plugin_name="shop")
    arguments = json.dumps({"item": "rice 5kg", "qty": qty})
    call = FunctionCallContent(id="scripted", name="shop-bill_total", arguments=arguments)
    await kernel.invoke_function_call(call, history)
    return {"qty": qty, "result": str(history[-1].items[0].result)}


async def main() -> None:
    sent = []

    async def note(request: Any) -> None:
        sent.append(json.loads(request.content))

    async with AsyncOpenAI(
        base_url=os.environ["LLM_BASE_URL"],
        api_key=os.environ.get("LLM_API_KEY") or "not-needed",
        http_client=DefaultAsyncHttpxClient(event_hooks={"request": [note]}),
    ) as client:
        try:
            answer = await ask(client, os.environ["LLM_MODEL"], QUESTION)
        except ServiceResponseException as error:  # its own message leaves out the server's words
            said = getattr(error.__cause__, "body", None) or error.__cause__
            said = said.get("message", said) if isinstance(said, dict) else said
            raise SystemExit(" ".join(str(said).split())) from None
    logging.disable()  # the framework logs a traceback for each call that it cannot make
    report = {
        "semantic_kernel": version("semantic-kernel"),
        "question": QUESTION,
        "requests": sent,
        "answer": answer,
        "scripted_calls": [await forced_bill(qty) for qty in ODD_QUANTITIES],
    }
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    asyncio.run(main())
