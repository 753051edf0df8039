"""Bare numbers that get past the unit check: beside an angle or a percentage, or typed after the study was read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text
from workbench.formulas.dimensions import check_condition, check_value
from workbench.formulas.errors import FormulaError
from workbench.study.doubts.doubt import Doubt
from workbench.study.doubts.model import ExaminedStudy
from workbench.study.doubts.terms import FormulaPart, is_written, text_of
from workbench.study.errors import StudyError
from workbench.study.keys import names_meant
from workbench.study.model import Study
from workbench.study.parsing.assembly import scope_of
from workbench.study.values import with_values

_LARGEST_DIVISOR = 16


def of_part(part: FormulaPart, model: ExaminedStudy) -> Iterator[Doubt]:
    """A doubt for `1/2 [deg]`, which is one over two degrees. With a unit that has a dimension it is a fault."""
    for above, below in pairwise(part.factors):
        top, bottom, unit = above.node, below.node, below.unit
        if not (isinstance(top, tree.Number) and isinstance(bottom, tree.Number) and above.power == -below.power):
            continue
        if top.unit.text or unit.flavour not in ("angle", "percent") or unit.scale == 1 or bottom.value == 1:
            continue
        alone = len(part.factors) == 2 and part.target is not None and part.target.flavour == unit.flavour
        whole = top.value.denominator == bottom.value.denominator == 1
        only = sum(each.unit.flavour == unit.flavour for each in part.factors) == 1
        if above.power > 0 and (alone or (only and whole and abs(top.value) < bottom.value <= _LARGEST_DIVISOR)):
            share, divisor = f"{decimal_text(top.value)} [{unit.text}]", decimal_text(bottom.value)
            text = (
                f"In {text_of(part, part.node)} the unit belongs to the {divisor}, so it divides too. "
                f"For a fraction of a value in {unit.text}, write {share} / {divisor}."
            )
            splices = [(top.span, share), (bottom.span, divisor)] if is_written(part, part.node) else []
            remedy = model.remedy(f"Write {share} / {divisor}", part.formula, splices)
            yield from model.doubt("fraction", part.formula.section, part.formula.name, text, [remedy])


def of_settings(model: ExaminedStudy, values: Mapping[str, str]) -> Iterator[Doubt]:
    """A doubt for each number typed for a parameter with which the study's file would have been refused.

    The unit check reads the value of a parameter that has no unit: as an exponent, or as a limit on an angle or a
    percentage. It saw only the value in the file.
    """
    study = model.study
    for typed, text in values.items():
        meant = names_meant(study, typed, "parameters")
        names = {name for name in meant if name in study.parameters and not study.parameters[name].unit.text}
        if not names or not model.has_units:
            continue
        try:
            changed = with_values(study, {typed: text})
        except StudyError:
            continue
        if fault := _first_fault(changed, names):
            yield Doubt("number", "parameters", min(names), f"{typed}={text}: {fault}")


def _first_fault(study: Study, names: set[str]) -> str:
    scope = scope_of(study)
    for name, derived in study.derived.items():
        if not names.isdisjoint(study.inputs_of(name)):
            try:
                kind = check_value(derived.expression, scope)[1]
            except FormulaError as error:
                return f"In {name}: {error.message}"
            if kind.dimension != derived.unit.dimension and not kind.zero:
                return f"{name} is then in {kind.unit.text or 'no unit'}, not {derived.unit.text or 'no unit'}."
    equations = [(name, each.expression) for name, each in study.unknowns.items()]
    for name, condition in (*equations, *((name, each.expression) for name, each in study.constraints.items())):
        if not names.isdisjoint(tree.names_in(condition)):
            try:
                check_condition(condition, scope)
            except FormulaError as error:
                return f"In {name}: {error.message}"
    return ""
