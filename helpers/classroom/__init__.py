"""What a notebook shows: transcripts, tables, charts, widgets and the exercises' checks."""

from helpers.classroom.page import View, side_by_side, source_of, table
from helpers.classroom.responses import read_json
from helpers.classroom.transcript import transcript

__all__ = ["View", "read_json", "side_by_side", "source_of", "table", "transcript"]
