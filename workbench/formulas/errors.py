"""Faults in a formula, a number or a unit."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

from workbench.formulas.tree import Span


class FormulaError(ValueError):
    """`message` is whole sentences for the user. `span` is the place in the text, or (0, 0) if there is none."""

    def __init__(self, message: str, span: Span = (0, 0)) -> None:
        super().__init__(message)
        self.message = message
        self.span = span


class UndefinedName(FormulaError):
    """A name that nothing defines, though a study that includes this file still might."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence naming the known word closest to a misspelt one, or nothing."""
    by_case = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word[:100].casefold(), by_case, n=1, cutoff=0.7)
    return f" Did you mean '{by_case[close[0]]}'?" if close else ""


def quoted(text: str) -> str:
    """Users' text, cut to a length that suits a message."""
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"
