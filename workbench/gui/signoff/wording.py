"""The words, tones and icons that the parts of Sign-off mode share."""

from __future__ import annotations

from collections.abc import Mapping

from workbench.gui.signoff.feed import Reading
from workbench.gui.theme import Tone
from workbench.ledger.obligations import State
from workbench.study.values import show_value

LOOKS: Mapping[State, tuple[Tone, str]] = {
    "satisfied": ("pass", "pass"),
    "violated": ("fail", "fail"),
    "stale": ("warn", "clock"),
    "unverified": ("neutral", "question"),
}
_OWN_OPENINGS = (
    *("the ", "there ", "it ", "its ", "what ", "nobody ", "a name ", "an override ", "release "),
    *("waiting for ", "approved by ", "rejected by ", "withdrawn by "),
)


def capitalised(phrase: str) -> str:
    """Give a phrase a capital, unless it starts with one of the study's names."""
    return phrase[:1].upper() + phrase[1:] if phrase.startswith(_OWN_OPENINGS) else phrase


def sentence(phrase: str) -> str:
    return capitalised(phrase).removesuffix(".") + "."


def design_lines(reading: Reading) -> list[str]:
    study = reading.snapshot.study
    return [f"{name} = {show_value(study, name, value)}" for name, value in reading.summary.design.items()]
