"""The course's loop."""

from benchmarks.loops import Ask
from benchmarks.shop import SharedShop
from helpers import ModelError, connect, run_turn

OWN_ERRORS = (ModelError,)


def build(url: str, model: str, shop: SharedShop) -> Ask:
    llm = connect(model, base_url=url, mode="live")
    return lambda question: run_turn(llm, shop.tools, question).text
