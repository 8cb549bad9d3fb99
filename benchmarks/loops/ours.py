"""The course's loop, with its default settings: code speaks."""

from dataclasses import replace

from benchmarks.loops import Ask
from benchmarks.shop import SharedShop
from helpers import ModelError, Turn, connect, run_turn
from helpers.course import pin

OWN_ERRORS = (ModelError,)


def build(url: str, model: str, shop: SharedShop, speaker: str = "auto") -> Ask:
    if model == pin.NAME:  # as a learner gets it, but by way of the meter
        llm = replace(connect(mode="live"), base_url=url)
    else:
        llm = connect(model, base_url=url, mode="live")

    def ask(question: str, chat: list[Turn]) -> str:
        chat.append(turn := run_turn(llm, shop.tools, question, history=chat, speaker=speaker))
        shop.calls += turn.calls
        if turn.status == "model_error":
            raise ModelError(turn.text)
        return turn.text

    return ask
