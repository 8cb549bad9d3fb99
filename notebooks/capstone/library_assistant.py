"""A library's assistant: the capstone's worked solution. The model speaks, and code checks.

Run it with: python library_assistant.py "Where is Malgudi Days?"
"""

import json
import os
import re
import sys
from typing import Any

import requests

Json = dict[str, Any]

# Step 1: the data, the tools and their schemas. All the data is made up.

BOOKS: Json = {
    "malgudi days": {"shelf": "F27", "copies_free": 2, "rupees_a_day": 3},
    "wings of fire": {"shelf": "B14", "copies_free": 0, "rupees_a_day": 5},
    "the blue umbrella": {"shelf": "C8", "copies_free": 4, "rupees_a_day": 2},
}


def find_book(title: str) -> Json:
    book = BOOKS[title.lower()]
    return {"title": title, "shelf": book["shelf"], "copies_free": book["copies_free"]}


def late_fee(title: str, days: int) -> Json:
    return {"title": title, "days": days, "fee_rupees": BOOKS[title.lower()]["rupees_a_day"] * days}


def tool(name: str, description: str, fields: Json) -> Json:
    rules = {"properties": fields, "required": list(fields), "additionalProperties": False}
    about = {"name": name, "description": description, "parameters": {"type": "object", **rules}}
    return {"type": "function", "function": about}


TITLE = {"type": "string", "description": "The book's title"}
DAYS = {"type": "integer", "minimum": 1, "maximum": 60}
TOOLS = [
    tool("find_book", "Get a book's shelf, and how many copies are free.", {"title": TITLE}),
    tool("late_fee", "Get the fee for returning a book late.", {"title": TITLE, "days": DAYS}),
]
FIELDS = {each["function"]["name"]: each["function"]["parameters"]["properties"] for each in TOOLS}
FUNCTIONS: Json = {"find_book": find_book, "late_fee": late_fee}
SYSTEM = "You work at a library. Use the tools for facts. Answer in one short sentence."

# Steps 2 and 6: one request, and a plain message if it fails.


def ask(messages: list[Json]) -> Json:
    url = os.environ["LLM_BASE_URL"] + "/chat/completions"
    key = os.environ.get("LLM_API_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    body = {"model": os.environ["LLM_MODEL"], "messages": messages, "tools": TOOLS}
    body |= json.loads(os.environ.get("LLM_OPTIONS") or "{}")
    try:
        response = requests.post(url, headers=headers, json=body, timeout=180)
    except requests.RequestException:
        sys.exit("I could not reach the model. Check LLM_BASE_URL.")
    if not response.ok:
        said = response.text.replace(key, "(your key)") if key else response.text
        sys.exit(f"The model's server said {response.status_code}: {said[:600]!r}")
    return response.json()["choices"][0]["message"]


# Step 4: the gate. It checks the name, then the schema, then the real data.


def run_call(call: Json) -> Json:
    name = call["function"]["name"]
    if name not in FUNCTIONS:
        return {"error": f"There is no such tool. The tools are: {', '.join(FUNCTIONS)}."}
    try:
        arguments = json.loads(call["function"]["arguments"])
    except ValueError, TypeError:
        return {"error": "The arguments are not valid JSON."}
    if type(arguments) is not dict or set(arguments) != set(FIELDS[name]):
        return {"error": f"The arguments must be exactly: {', '.join(FIELDS[name])}."}
    if type(arguments["title"]) is not str:
        return {"error": "title must be a string."}
    if "days" in arguments and type(arguments["days"]) is not int:
        return {"error": "days must be a whole number."}
    if "days" in arguments and not 1 <= arguments["days"] <= 60:
        return {"error": "days must be from 1 to 60."}
    if arguments["title"].lower() not in BOOKS:
        return {"error": f"No book has that title. The titles are: {', '.join(BOOKS)}."}
    return FUNCTIONS[name](**arguments)


# Step 5: the model's words are shown only if a tool ran, and gave every number in them.


def numbers_in(text: str) -> set[float]:
    return {float(each) for each in re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))}


def checked(words: str | None, results: list[Json]) -> str:
    facts = [result for result in results if "error" not in result]
    if not facts:
        return "I have no answer to that. I can find a book by its title, or work out a late fee."
    if not words or numbers_in(words) - numbers_in(json.dumps(facts, ensure_ascii=False)):
        return "I could not check that answer. Please ask at the desk."
    return words


# Step 3: the agent loop, with a cap.


def answer(question: str) -> str:
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    results: list[Json] = []
    for _ in range(5):
        message = ask(messages)
        messages.append(message)
        if not message.get("tool_calls"):
            return checked(message.get("content"), results)
        for call in message["tool_calls"]:
            result = run_call(call)
            results.append(result)
            content = json.dumps(result)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
            print("log:", json.dumps(call["function"]["name"]), "gave", content, file=sys.stderr)
    return "That took too many steps. Please ask at the desk."


if __name__ == "__main__":
    if len(sys.argv) != 2 or not {"LLM_BASE_URL", "LLM_MODEL"} <= set(os.environ):
        sys.exit("Set LLM_BASE_URL and LLM_MODEL, and give one question, in quotes.")
    print(answer(sys.argv[1]))
