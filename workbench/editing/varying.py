"""Making a variable of a parameter, so that the design chooses what was given."""

from __future__ import annotations

from fractions import Fraction

from workbench.editing import arranging, entries
from workbench.editing.entries import Fields
from workbench.editing.families import WrittenFamilies, gathered
from workbench.editing.yaml_text.document import EditError, StudyText, Value, mapping_of
from workbench.formulas.decimals import decimal_text, round_to
from workbench.study.model import Parameter, Study

_GUESSED = "The range is guessed from its value as a parameter."


def varied(known: WrittenFamilies, study: Study, key: str) -> StudyText:
    """It starts at its value, and ranges as far as it could be negotiated. Examples keep the value that they had."""
    document = known.documents[0]
    if (own := entries.entries_of(document, "parameters").get(key)) is None:
        raise EditError(f"{key} belongs to a library. Open that file to change it.")
    before = known.fields("parameters", key) or {key: own}
    if not before.keys() <= study.parameters.keys():
        raise EditError(f"Give {key} a value without an error first.")
    if case := next((name for name, each in study.cases.items() if not before.keys().isdisjoint(each.values)), ""):
        raise EditError(f"The case {case} gives {key} a value of its own. Clear that on the Cases page first.")
    after = {name: _as_variable(fields, study.parameters[name]) for name, fields in before.items()}
    fields = after.get(key) or gathered("variables", None, {name: {} for name in after}, after)
    document = entries.change_entries(entries.remove_entries(document, "parameters", [key]), "variables", {key: fields})
    examples: dict[str, dict[str, Value]] = {}
    for name, example in study.examples.items():
        family = study.family_of("examples", name)
        written = family.members[name] if family else name
        reads = study.reads(example.constraint) if example.constraint in study.constraints else before
        for each in before if document.get("examples", written) else ():
            if each in reads and each not in example.values:
                values = examples.setdefault(written, dict(mapping_of(document.get("examples", written, "values"))))
                values[each] = f"{after[each]['start']} {after[each]['unit']}".strip()
    return entries.change_entries(document, "examples", {name: {"values": each} for name, each in examples.items()})


def _as_variable(fields: Fields, parameter: Parameter) -> Fields:
    value = round_to(parameter.value, 15)
    ends = parameter.negotiable or _around(value, bool(parameter.unit.offset))
    span = [decimal_text(round_to(end, 15)) for end in (min(ends[0], value), max(ends[1], value))]
    kept = {field: each for field, each in fields.items() if field in arranging.KEPT["parameters"]}
    review = "" if parameter.negotiable else _GUESSED
    return {"unit": parameter.unit.text, "range": span, "start": decimal_text(value), **kept, "review": review}


def _around(value: Fraction, offset: bool) -> tuple[Fraction, Fraction]:
    """From half to double, or where the unit's zero is arbitrary, as far to each side."""
    if offset or not value:
        reach = max(abs(value) / 2, Fraction(10 if offset else 1))
        return value - reach, value + reach
    return min(value / 2, value * 2), max(value / 2, value * 2)
