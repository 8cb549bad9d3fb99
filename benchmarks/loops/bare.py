"""The loop that one writes first: `requests`, a time-out and a limit on steps."""

import json
from typing import Any

import requests

from benchmarks.loops import Ask, Shop, is_mendable


class TooManySteps(Exception):
    pass


OWN_ERRORS = (TooManySteps, requests.RequestException)


def build(url: str, model: str, shop: Shop) -> Ask:
    session = requests.Session()

    def ask(question: str, messages: list[Any]) -> str:
        if not messages:
            messages.append({"role": "system", "content": shop.instructions})
        messages.append({"role": "user", "content": question})
        for _ in range(6):
            body = {"model": model, "temperature": 0, "messages": messages, "tools": shop.schemas}
            body |= {"tool_choice": "required"} if shop.direct else {}
            response = session.post(f"{url}/chat/completions", json=body, timeout=60)
            response.raise_for_status()
            message = response.json()["choices"][0]["message"]
            messages.append(message)
            if not message.get("tool_calls"):
                return message["content"]
            for call in message["tool_calls"]:
                function = call["function"]
                result = shop.call(function["name"], **json.loads(function["arguments"]))
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
            results = [sent["content"] for sent in messages[-len(message["tool_calls"]) :]]
            if shop.direct and not any(map(is_mendable, results)):
                return "\n".join(results)
        raise TooManySteps

    return ask
