"""Tools, and everything that stands between a model's request and running one."""

from helpers.tools.approval import Approver, Proposal
from helpers.tools.counter import Counter
from helpers.tools.tool import Call, Limits, Rejected, Tool, Write

__all__ = ["Approver", "Call", "Counter", "Limits", "Proposal", "Rejected", "Tool", "Write"]
