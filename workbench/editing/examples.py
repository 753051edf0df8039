"""Examples captured from a point of the design space."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Literal

from workbench.editing import entries
from workbench.editing.entries import Fields, plain_name
from workbench.editing.yaml_text.document import EditError, StudyText, mapping_of
from workbench.formulas.decimals import decimal_text
from workbench.formulas.quantity import Quantity
from workbench.study.assertions import assess
from workbench.study.model import Example, Study
from workbench.study.values import with_values

Kind = Literal["golden", "poison", "boundary"]


def capture(study: Study, kind: Kind, point: Mapping[str, Fraction], preferred: Iterable[str] = ()) -> Example:
    """The example that a click asks for, on the first preferred constraint that suits it."""
    parameters = {name: value for name, value in point.items() if name in study.parameters}
    design = {name: value for name, value in point.items() if name in study.variables}
    checkable = [name for name in study.constraints if not study.needs_simulator(name)]
    findings = assess(with_values(study, parameters), design, checkable).findings
    chosen = [name for name in preferred if name in findings]
    if kind == "poison":
        failing = [name for name in (*chosen, *findings) if findings[name].status == "fail"]
        if not failing and not chosen:
            raise EditError("No constraint fails there. Select the constraint that should, then click again.")
        constraint = (failing or chosen)[0]
    elif kind == "golden":
        whole = len(checkable) == len(study.constraints) and all(
            finding.status == "pass" for finding in findings.values() if finding.blocking
        )
        passing = [name for name, finding in findings.items() if finding.status == "pass"]
        if not whole and not chosen and len(passing) != 1:
            raise EditError("Not every constraint passes there. Select the one that this example is for.")
        constraint = "" if whole else (chosen or passing)[0]
    elif chosen:
        constraint = chosen[0]
    else:
        raise EditError("Click on or beside a boundary, or select its constraint first.")
    fails = kind == "poison" or (kind == "boundary" and findings[constraint].status != "pass")
    needed = study.reads(constraint) if constraint else point
    return Example(
        name=f"{plain_name(constraint) or 'design'}_{kind}",
        kind=kind,
        constraint=constraint,
        values={name: Quantity(value, study.unit_of(name)) for name, value in point.items() if name in needed},
        expect="fail" if fails else "pass",
    )


def add_examples(document: StudyText, study: Study, examples: Iterable[Example]) -> StudyText:
    """Add examples, numbering any whose names are taken."""
    taken = {*study.examples, *mapping_of(document.get("examples"))}
    added: dict[str, Fields] = {}
    for example in examples:
        taken.add(name := entries.unused(plain_name(example.name), taken))
        added[name] = {
            "kind": example.kind,
            "constraint": example.constraint,
            "values": {key: _written(study, key, value) for key, value in example.values.items()},
            "expect": example.expect if example.kind == "boundary" else "",
            "text": example.text,
        }
    return entries.add_entries(document, "examples", added)


def _written(study: Study, name: str, value: Quantity) -> str:
    if name in study.variables and (labels := study.variables[name].labels):
        return labels[int(value.number)]
    return f"{decimal_text(value.number)} {value.unit.text}".strip()
