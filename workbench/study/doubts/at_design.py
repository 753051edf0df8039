"""All the doubts where a design is at hand: those about the study, and those about its roots."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from workbench.formulas.decimals import decimal_text, show, simplest_between
from workbench.formulas.rigorous import reals
from workbench.study.doubts import Doubt, Remedy, Rewrite, doubts_of
from workbench.study.doubts.model import ExaminedStudy
from workbench.study.doubts.roots import root_doubts
from workbench.study.model import NOMINAL, Design, Study
from workbench.study.points import Points
from workbench.study.problem import Scenario
from workbench.study.roots.solving import value_of

_MOST_ROOTS = 3


def doubts_at(study: Study, design: Design | None) -> tuple[Doubt, ...]:
    """The study's doubts, then one for each equation with several roots or none here. A family's are told once."""
    if not design or not study.unknowns:
        return doubts_of(study)
    model, found = ExaminedStudy(study), {}
    for doubt in root_doubts(study, design):
        entry = model.entry(doubt.section, doubt.name)
        key, library = (entry.key, entry.library) if entry else (doubt.name, "")
        if (doubt.kind, key) not in found:
            mendable = doubt.kind == "roots" and not library and key == doubt.name
            remedies = tuple(_narrowings(model, design, key)) if mendable else ()
            found[doubt.kind, key] = replace(doubt, remedies=remedies, entries=(("unknowns", key),), library=library)
    return (*doubts_of(study), *found.values())


def _narrowings(model: ExaminedStudy, design: Design, name: str) -> Iterator[Remedy]:
    """For each root a range that holds it alone, if one range does that in every case."""
    study, entry = model.study, model.entry("unknowns", name)
    unknown, position, points = study.unknowns[name], study.blocks[name].unknowns.index(name), Points(study, design)
    by_case = [
        sorted(
            reals.to_float(reals.from_si(value_of(root[position]), unknown.unit))
            for root in points.roots(name, Scenario(case))
        )
        for case in (NOMINAL, *study.cases)
    ]
    ends = [scalar for scalar in entry.scalars() if scalar.field == "range"] if entry else []
    if len(ends) != 2 or len({len(roots) for roots in by_case}) != 1 or len(by_case[0]) > _MOST_ROOTS:
        return
    gaps = [(max(lower), min(upper)) for lower, upper in pairwise(zip(*by_case, strict=True))]
    if any(low >= high for low, high in gaps):
        return
    cuts = [decimal_text(simplest_between(low + (high - low) / 3, high - (high - low) / 3)) for low, high in gaps]
    for root, span in zip(by_case[0], pairwise([ends[0].text, *cuts, ends[1].text]), strict=True):
        rewrites = tuple(Rewrite(end.path, end.text, new) for end, new in zip(ends, span, strict=True))
        yield Remedy(f"Keep {show(root, unknown.unit)}", rewrites, f"the range becomes {span[0]} to {span[1]}")
