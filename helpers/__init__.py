"""What the lessons share. Most programs need only `connect`, `Tool` and `run_turn`."""

from helpers.loop import Guards, Turn, run_turn
from helpers.models import ModelError, Reply, Scripted, ToolCall, connect
from helpers.tools import Limits, Rejected, Tool

__all__ = [
    "Guards",
    "Limits",
    "ModelError",
    "Rejected",
    "Reply",
    "Scripted",
    "Tool",
    "ToolCall",
    "Turn",
    "connect",
    "run_turn",
]
