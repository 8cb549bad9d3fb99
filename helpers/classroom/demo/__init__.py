"""The projector demo: one turn of any shop, a message at a time."""

from helpers.classroom.demo.panel import show_demo

__all__ = ["show_demo"]
