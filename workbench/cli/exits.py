"""Exit codes."""

PASSED = 0
"""Feasible, passed or converged."""
FAILED = 1
"""A paradox, or a check that failed."""
BAD_INPUT = 2
UNFINISHED = 3
"""Undecided or unfinished."""

OF_VERDICT = {"feasible": PASSED, "paradox": FAILED, "undecided": UNFINISHED}


class UsageError(ValueError):
    """Bad input: the message goes to stderr, and the exit code is 2."""
