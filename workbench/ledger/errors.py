"""Why the ledger turns a request down. The text of each error is the whole message for the user."""

from __future__ import annotations


class LedgerError(Exception):
    """Bad input: a file that cannot be read, or a name that means nothing."""


class Refused(LedgerError):
    """The request is understood, and the evidence or the team's rules forbid it."""
