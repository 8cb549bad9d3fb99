"""My assistant. Lesson 19 has the contract and the steps.

Run it with: python my_assistant.py "a question"
"""

import sys

# Step 1: your data, two or three functions, their schemas, and a system prompt.


def ask(messages: list) -> dict:
    """Steps 2 and 6: send one request, and return the model's message."""
    raise NotImplementedError


def run_call(call: dict) -> dict:
    """Steps 3 and 4: return the tool's result, or {"error": reason} if the gate refuses."""
    raise NotImplementedError


def answer(question: str) -> str:
    """Steps 3 and 5: run the agent loop, and return the words for the person."""
    raise NotImplementedError


if __name__ == "__main__":
    print(answer(sys.argv[1]))
