"""Read a library alone, although its formulas may read names that only a study will define."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from workbench.editing.entries import entries_of
from workbench.editing.yaml_text.document import StudyText
from workbench.formulas.errors import FormulaError
from workbench.formulas.writing_out.expansion import MemberFormula
from workbench.study.errors import StudyError
from workbench.study.keys import split_key
from workbench.study.model import Constraint, Derived, Study
from workbench.study.parsing.assembly import scope_of
from workbench.study.parsing.sections.formulas import SEVERITIES
from workbench.study.reader import read_draft, text_of
from workbench.study.scope import StudyScope

_FORMULAS = {"derived": "formula", "constraints": "assert"}


@dataclass(frozen=True, slots=True)
class Library:
    study: Study
    """Formulas that read an undefined name are parsed, but their units are not checked."""
    qualifiers: dict[str, str]
    """The tolerance and cases, as written, of each such constraint."""
    unexpanded: dict[str, dict[str, str]]
    """By section and key, what is written for each entry that needs more of a study, such as its sets."""


def read_library(path: Path) -> Library:
    study, faults = read_draft(text_of(path), path)
    if real := [fault for fault in faults if not fault.incomplete and fault.section not in ("examples", "cases")]:
        raise StudyError(real)
    derived, constraints, qualifiers = dict(study.derived), dict(study.constraints), {}
    unexpanded: dict[str, dict[str, str]] = {}
    scope, lacking = scope_of(study), {(fault.section, fault.name) for fault in faults}
    setless = {(fault.section, fault.name) for fault in faults if not fault.field}
    for source in study.sources if faults else ():
        document = StudyText(source.text)
        for section in ("parameters", "variables", "unknowns", "derived", "constraints"):
            for key, fields in entries_of(document, section).items():
                text = str(fields.get(_FORMULAS.get(section, ""), ""))
                formulas = _formulas(study, scope, section, key, text) if text and (section, key) not in setless else {}
                if not formulas and ((section, key) in lacking or (text and key not in getattr(study, section))):
                    written = "; ".join(f"{field}: {value}" for field, value in fields.items())
                    unexpanded.setdefault(section, {})[key] = written
                for name, formula in formulas.items():
                    if section == "derived":
                        derived.setdefault(
                            name, Derived(name=name, formula=formula.text, expression=formula.expression)
                        )
                    elif name not in constraints:
                        qualifiers[name] = " ".join(str(fields.get(field, "")) for field in ("tolerance", "cases"))
                        severity = str(fields.get("severity", "")).lower()
                        constraints[name] = Constraint(
                            name=name,
                            text=str(fields.get("text", "")),
                            owner=str(fields.get("owner", "")),
                            assertion=formula.text,
                            expression=formula.expression,
                            severity=next((each for each in SEVERITIES if each == severity), "critical"),
                            stack="rss" if str(fields.get("stack", "")).lower() == "rss" else "worst",
                        )
    study = replace(study, derived=derived, constraints=constraints)
    ordered = {name: derived[name] for name in study.closure(derived) if name in derived}
    return Library(replace(study, derived=ordered), qualifiers, unexpanded)


def _formulas(study: Study, scope: StudyScope, section: str, key: str, text: str) -> dict[str, MemberFormula]:
    """An entry's formula for each member, or none if it cannot be written out without the study."""
    name, indices = split_key(key)
    family = study.families.get((section, name)) if indices else None
    members = {n: family.bindings[n] for n, own in family.members.items() if own == key} if family else {}
    try:
        return {member: scope.read(text, bound) for member, bound in (members or {key: {}}).items()}
    except FormulaError:
        return {}
