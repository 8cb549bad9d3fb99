"""Measurements of the loop, its peers and what learners wait for. Start at run.py."""
