"""One turn: ask the model, gate and run its calls, and decide what the person reads."""

from .run import Guards, run_turn
from .turn import Note, Turn

__all__ = ["Guards", "Note", "Turn", "run_turn"]
