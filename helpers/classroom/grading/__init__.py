"""Marking hand-ins. `hand_ins` finds them, and `process` gives each a `worker` of its own."""
