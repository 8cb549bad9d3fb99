"""One turn: ask the model, gate and run its calls, and check its answer."""

from helpers.loop.run import Guards, run_turn
from helpers.loop.turn import Note, Turn

__all__ = ["Guards", "Note", "Turn", "run_turn"]
