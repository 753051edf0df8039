"""The reader's messages that speak of the file's keys, in the words of the sheets' columns."""

from __future__ import annotations

from dataclasses import replace

from workbench.study.errors import Fault
from workbench.study.parsing.sections.data import MAX_ROWS

_WORDS = {
    "'assert' is missing": "Give it a condition. A requirement in words alone belongs under Unchecked.",
    "'formula' is missing": "Give it a formula.",
    "'equation' is missing": "Give it an equation.",
    "'range' is missing": "Give it a Min and a Max, between which to look for its value.",
    "List its members, as in": "List its members, as in suction, supply, drain, or give a range, as in 1..5.",
    "Write its name and arguments": "Name it with its arguments, as in area(d).",
    "'value' is missing": "Give it a value.",
    "'text' is missing": "State the requirement in words.",
    "'kind' is missing": "Choose its kind: golden, poison or boundary.",
    "'file' is missing": "Name the library's file.",
    "'' is not a number": "A number is missing.",
    "Give exactly one of 'range": "Give it a Min and a Max, or Choices, or a Catalogue, and only one of those.",
    "'points' must list": f"A table needs from 2 to {MAX_ROWS:,} points.",
    "'items' must list": f"A catalogue needs from 1 to {MAX_ROWS:,} items.",
    "'units' must give": "List its attributes, as in density [kg/m^3], rank.",
}


def in_authors_words(fault: Fault) -> Fault:
    words = next((words for start, words in _WORDS.items() if fault.cause.startswith(start)), None)
    if fault.cycle:
        words = fault.cause.partition(" If that is meant")[0]
    cause = words or fault.cause.replace("under 'sets'", "on the Sets page").replace("'values' lists", "Value lists")
    return replace(fault, cause=cause)
