"""The capstone's checker: it runs a learner's file as a program, against scripted faults."""

from helpers.classroom.capstone.report import check_program

__all__ = ["check_program"]
