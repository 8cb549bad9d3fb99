"""The course's loop with the model speaking, as it does in the other libraries."""

from functools import partial

from benchmarks.loops import ours

OWN_ERRORS = ours.OWN_ERRORS
build = partial(ours.build, speaker="model")
