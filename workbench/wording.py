"""Verdicts, numbers, margins and lists in words, the same in the window, the terminal and reports."""

from __future__ import annotations

import math
from collections.abc import Iterable

from workbench.formulas.decimals import round_to, show
from workbench.formulas.quantity import Unit

VERDICTS = {
    "feasible": "Feasible",
    "paradox": "No design exists",
    "undecided": "Undecided: neither a design nor a proof was found",
}
PROOFS = {True: "Proof checked", False: "Not yet checked"}
"""By whether a paradox is certified. `PROOF_NOTES` says the same at length."""
PROOF_NOTES = {
    True: "The proof is checked: a checker that is independent of the solver has accepted it.",
    False: "The proof is not yet checked: the solver has found it, but the independent checker has not finished.",
}
RELATIONS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least", "==": "equal to"}
SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "="}


def listed(items: Iterable[str], most: int = 5) -> str:
    """`a, b and c`, cut short if there are many."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def first_few(items: Iterable[str], most: int) -> list[str]:
    """The first items, and then `and 3 more` if any are left out."""
    words = list(items)
    return [*words[:most], f"and {len(words) - most:,} more"] if words[most:] else words


def some_names(names: Iterable[str], most: int) -> str:
    """`a, b, c`, or `a, b, c and 3 more`."""
    words = first_few(names, most)
    return " ".join([", ".join(words[:most]), *words[most:]])


def some_clauses(clauses: Iterable[str], most: int = 3) -> str:
    """`a; b; c; and 3 more`, for items that may hold commas."""
    return "; ".join(first_few(clauses, most))


def shortened(text: str, longest: int) -> str:
    """The text, cut to so many characters with an ellipsis as the last."""
    return text if len(text) <= longest else text[: longest - 1] + "…"


def noun_for(count: int, noun: str, plural: str = "") -> str:
    return noun if count == 1 else plural or noun + "s"


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 task` or `1,200 tasks`."""
    return f"{count:,} {noun_for(count, noun, plural)}"


def capitalised(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def uncapitalised(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def margin_words(margin: float, unit: Unit) -> str:
    """Rounded down, so that it never promises more room than there is."""
    short = float(round_to(round_to(margin, 10), 3, "down")) if math.isfinite(margin) else margin
    return ("+" if short > 0 else "−" if short < 0 else "") + show(abs(short), unit, 3)


def share_words(share: float) -> str:
    """A signed share as a percentage, such as `+4.5 %`."""
    return ("+" if share > 0 else "−" if share < 0 else "") + f"{show(abs(100 * share), digits=3)} %"


def comparison_words(value: float, relation: str, limit: float, unit: Unit, link: str = ", must be") -> str:
    """Such as `48.23 m, must be below 30 m`. A near miss gets the digits that tell the two apart."""
    digits = next((n for n in range(4, 13) if f"{value:.{n}g}" != f"{limit:.{n}g}"), 4)
    return f"{show(value, unit, digits)}{link} {RELATIONS[relation]} {show(limit, unit, digits)}"
