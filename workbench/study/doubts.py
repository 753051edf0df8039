"""Remarks that the model may not say what was meant. They stand beside a verdict, and never change it."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.study.model import Study


@dataclass(frozen=True, slots=True)
class Doubt:
    kind: str
    """What the entry lists under `meant` to set the doubt aside."""
    section: str
    name: str
    text: str


def doubts_of(study: Study) -> tuple[Doubt, ...]:
    """The doubts about a study itself, whatever the design, without those that are marked as meant."""
    return tuple(
        Doubt("remark", section, name, f"{name}: {remarks.doubt}")
        for (section, name), remarks in study.remarks.items()
        if remarks.doubt and "remark" not in remarks.meant
    )
