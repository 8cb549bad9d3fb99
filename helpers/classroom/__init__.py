"""Drawing things in a notebook. Nothing here speaks HTTP."""

from helpers.classroom.page import View, side_by_side, source_of, table
from helpers.classroom.transcript import transcript

__all__ = ["View", "side_by_side", "source_of", "table", "transcript"]
