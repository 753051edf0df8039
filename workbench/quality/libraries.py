"""Read a library alone, although its formulas may read names that only a study will define."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from workbench.formulas.parser import parse
from workbench.study.editing.document import Document
from workbench.study.editing.entries import entries_of
from workbench.study.errors import StudyError
from workbench.study.model import Constraint, Derived, Study
from workbench.study.reader import read_draft, text_of
from workbench.study.sections.formulas import SEVERITIES


@dataclass(frozen=True, slots=True)
class Library:
    study: Study
    """Formulas that read an undefined name are parsed, but their units are not checked."""
    qualifiers: dict[str, str]
    """The tolerance and cases, as written, of each such constraint."""


def read_library(path: Path) -> Library:
    study, faults = read_draft(text_of(path), path)
    if real := [fault for fault in faults if not fault.incomplete and fault.section not in ("examples", "cases")]:
        raise StudyError(real)
    derived, constraints, qualifiers = dict(study.derived), dict(study.constraints), {}
    for source in study.sources if faults else ():
        document = Document(source.text)
        for name, fields in entries_of(document, "derived").items():
            formula = str(fields["formula"])
            derived.setdefault(name, Derived(name=name, formula=formula, expression=parse(formula, study.tables)))
        for name, fields in entries_of(document, "constraints").items():
            if name not in constraints:
                written = str(fields.get("severity", "")).lower()
                qualifiers[name] = f"{fields.get('tolerance', '')} {fields.get('cases', '')}"
                constraints[name] = Constraint(
                    name=name,
                    text=str(fields.get("text", "")),
                    owner=str(fields.get("owner", "")),
                    assertion=str(fields["assert"]),
                    expression=parse(str(fields["assert"]), study.tables),
                    severity=next((severity for severity in SEVERITIES if severity == written), "critical"),
                )
    study = replace(study, derived=derived, constraints=constraints)
    return Library(replace(study, derived={n: derived[n] for n in study.closure(derived) if n in derived}), qualifiers)
