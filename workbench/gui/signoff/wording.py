"""The words, tones and icons that the parts of Sign-off mode share."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from workbench.gui import kit
from workbench.gui.signoff.monitor import SignOffStatus
from workbench.gui.theme import Tone
from workbench.ledger.obligations import State
from workbench.study.model import Study
from workbench.study.values import show_value
from workbench.wording import capitalised, some_clauses

LOOKS: Mapping[State, tuple[Tone, str]] = {
    "satisfied": ("pass", "pass"),
    "violated": ("fail", "fail"),
    "stale": ("warn", "clock"),
    "unverified": ("neutral", "question"),
}
_OWN_OPENINGS = (
    *("the ", "there ", "it ", "its ", "what ", "nobody ", "a name ", "an override ", "release ", "you "),
    *("waiting for ", "approved by ", "rejected by ", "withdrawn by "),
)


def sentence(phrase: str) -> str:
    """It gets a capital only if it starts with our own words, and not with one of the study's names."""
    return (capitalised(phrase) if phrase.startswith(_OWN_OPENINGS) else phrase).removesuffix(".") + "."


def allow(button: QWidget, objection: str, tip: str = "") -> None:
    """A forbidden action stays in sight, and says why."""
    button.setEnabled(not objection)
    button.setAccessibleDescription(sentence(objection) if objection else "")
    kit.set_tip(button, sentence(objection) if objection else tip)


def labelled(study: Study, phrase: str) -> str:
    """What an entry changed from and to is its source, and stays as written."""
    subject, *change = phrase.partition(" changed from ")
    return study.labelled(subject) + "".join(change)


def some_of(study: Study, phrases: tuple[str, ...]) -> str:
    return some_clauses(labelled(study, phrase) for phrase in phrases)


def requirement_label(study: Study, name: str) -> str:
    return study.label(name, "constraints" if name in study.constraints else "unchecked")


def design_lines(reading: SignOffStatus) -> list[str]:
    study = reading.snapshot.study
    return [f"{study.label(name)} = {show_value(study, name, value)}" for name, value in reading.summary.design.items()]
