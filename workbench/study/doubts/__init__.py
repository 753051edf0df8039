"""Remarks that the model may not say what was meant. They stand beside a verdict, and never change it.

Each rests on a sign that correct studies seldom show, and lasts until the study is mended or marks it as meant.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from workbench.formulas.quantity import Unit
from workbench.study.doubts import bare_numbers, conversions, scales, spellings, two_pi
from workbench.study.doubts.doubt import Doubt, Remedy, Rewrite
from workbench.study.doubts.model import ExaminedStudy
from workbench.study.doubts.terms import parts_of
from workbench.study.errors import refusal
from workbench.study.model import Study

__all__ = ["Doubt", "Remedy", "Rewrite", "doubts_of", "require_plain_value", "setting_doubts", "unit_doubts"]


def doubts_of(study: Study) -> tuple[Doubt, ...]:
    """The doubts about a study itself, whatever the design, without those that are marked as meant."""
    return study.remembered(_doubts)


def setting_doubts(study: Study, values: Mapping[str, str]) -> tuple[Doubt, ...]:
    """The doubts about values that are given as text from outside the study, as by `--set`."""
    model = ExaminedStudy(study)
    return (*spellings.of_settings(model, values), *bare_numbers.of_settings(model, values))


def require_plain_value(study: Study, name: str, text: str, unit: Unit | None = None) -> None:
    """Refuse a doubted value where only its number will be kept, so that no doubt could be raised later.

    With a `unit`, the value is not the name's own but one of its limits or its tolerance. Raises StudyError.
    """
    if unit is None and (doubts := setting_doubts(study, {name: text})):
        raise refusal("", doubts[0].text)
    if unit is not None and (question := spellings.about_typed(text, unit, name)):
        raise refusal(f"{name}={text}", str(question))


def unit_doubts(study: Study) -> tuple[Doubt, ...]:
    """Only those about how units are spelt. In a study with faults, one of them is often the cause."""
    return tuple(spellings.of_study(ExaminedStudy(study)))


def _doubts(study: Study) -> tuple[Doubt, ...]:
    found: dict[tuple[str, ...], Doubt] = {}
    for doubt in _all(ExaminedStudy(study)):
        # The members of a family differ only in their brackets, and one doubt does for all.
        key = doubt.entries[0] if doubt.entries else (doubt.section, doubt.name)
        found.setdefault((doubt.kind, *key, re.sub(r"\[[^\]]*\]", "", doubt.text)), doubt)
    return tuple(found.values())


def _all(model: ExaminedStudy) -> Iterator[Doubt]:
    for (section, name), remarks in model.study.remarks.items():
        if remarks.doubt:
            yield from model.doubt("remark", section, name, remarks.doubt)
    if not model.has_units:
        return
    yield from spellings.of_study(model)
    yield from scales.of_names(model)
    for formula in model.formulas:
        yield from scales.of_signs(formula, model)
        for part in parts_of(formula, model):
            yield from bare_numbers.of_part(part, model)
            yield from conversions.of_part(part, model)
            yield from two_pi.of_part(part, model)
            yield from scales.of_part(part, model)
