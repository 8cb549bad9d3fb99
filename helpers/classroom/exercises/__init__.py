"""What the three exercises supply: the plumbing around a learner's functions, and the checks.

`assistant` is exercise 06, `descriptions` is 07 and `dangerous` is 08. Each has a `_checks` module.
"""
