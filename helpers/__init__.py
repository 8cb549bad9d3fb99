"""What the lessons share. Most programs need only `connect`, `Tool` and `run_turn`."""

from helpers.course.connecting import connect
from helpers.loop import Guards, Turn, run_turn
from helpers.models import ModelError, Reply, Scripted, ToolCall
from helpers.tools import Limits, Rejected, Source, Tool, Toolset

__all__ = [
    "Guards",
    "Limits",
    "ModelError",
    "Rejected",
    "Reply",
    "Scripted",
    "Source",
    "Tool",
    "ToolCall",
    "Toolset",
    "Turn",
    "connect",
    "run_turn",
]
