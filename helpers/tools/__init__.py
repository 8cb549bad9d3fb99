"""Tools, and everything that stands between a model's request and running one."""

from .approval import Approver, Proposal
from .counter import Counter
from .sources import Source
from .tool import Call, Limits, Rejected, Tool, Toolset, Write

__all__ = [
    "Approver",
    "Call",
    "Counter",
    "Limits",
    "Proposal",
    "Rejected",
    "Source",
    "Tool",
    "Toolset",
    "Write",
]
