"""A turn's first messages. The list of messages is the only memory that a model has."""

from collections.abc import Sequence

from ..models import Json, Reply
from ..tools import Call, Limits
from ..tools.counter import sources_in
from .turn import Turn, result_message


def opening(question: str, system: str, history: Sequence[Turn], limits: Limits) -> list[Json]:
    """The system prompt, as many whole earlier turns as fit, and the question."""
    if not question.strip():
        raise ValueError("The question is empty.")
    if len(question) > limits.question_characters:
        raise ValueError(f"The question is over {limits.question_characters} characters long.")
    earlier: list[Json] = []
    size = 0
    for turn in reversed(history):
        messages = remembered(turn)
        if (size := size + len(str(messages))) > limits.history_characters:
            break
        earlier = messages + earlier
    calls = [call for message in earlier for call in message.get("tool_calls", [])]
    results = [message for message in earlier if message["role"] == "tool"]
    used: set[str] = set()
    for n, (call, result) in enumerate(zip(calls, results, strict=True)):
        if call["id"] in used:  # two turns may have used one id
            call["id"] = result["tool_call_id"] = f"past{n:05}"
        used.add(call["id"])
    rules = [{"role": "system", "content": system}] if system else []
    return [*rules, *earlier, {"role": "user", "content": question}]


def remembered(turn: Turn) -> list[Json]:
    """A turn as a later one sees it: its calls and results, then what the person was told."""
    messages: list[Json] = [{"role": "user", "content": turn.tools.reword(turn.question)}]
    for event in turn.events:
        if isinstance(event, Reply) and event.calls:
            messages.append(event.as_message())
        elif isinstance(event, Call):
            messages.append(result_message(event))
    if turn.words and turn.answer == turn.words:
        return [*messages, turn.replies[-1].as_message()]  # with any reasoning, as it came
    return [*messages, {"role": "assistant", "content": turn.facts or turn.answer or "Sorry."}]


def heard(question: str, system: str, history: Sequence[Turn]) -> list[str]:
    """Where an argument may come from. The model's own words are no source."""
    results = sources_in([call for turn in history for call in turn.calls])
    return [system, *(turn.question for turn in history), *results, question]
