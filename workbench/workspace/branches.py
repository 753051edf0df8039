"""What-if branches: named sets of values to compare. They decide nothing, so they are kept out of the audit file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import get_args

from workbench.formats import check_format
from workbench.formulas.decimals import show_exact
from workbench.json_files import reading_json, write_json
from workbench.negotiation.trial import ChangeTrial, try_changes
from workbench.solver.verdicts import optimise
from workbench.solver.watch import Watch
from workbench.study.assertions import assess, measure
from workbench.study.changes import Change, Term, TermKind, apply_changes, parse_change, term_unit
from workbench.study.doubts import require_plain_value
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Design, Study
from workbench.study.values import parse_value, with_values
from workbench.workspace.errors import WorkspaceError

FORMAT = 1
MOST_BRANCHES = 12
MOST_BYTES = 1_000_000
_KINDS: tuple[TermKind, ...] = get_args(TermKind)


@dataclass(frozen=True, slots=True)
class WhatIfBranch:
    name: str
    values: Mapping[Term, str] = field(default_factory=dict)
    """As typed, so that a branch outlives edits to the study. Empty for a waiver or a new freedom."""

    def with_value(self, term: Term, text: str) -> WhatIfBranch:
        """Blank text takes the term out of the branch, as does `no` for a waiver or a freedom."""
        if not term.has_value and text.strip().lower() == "no":
            text = ""
        values = {each: value for each, value in self.values.items() if each != term}
        return replace(self, values=values | ({term: text.strip()} if text.strip() else {}))


@dataclass(frozen=True, slots=True, kw_only=True)
class Appraisal:
    """How a branch turns out. With a `fault`, its values could not be read and there is nothing else."""

    fault: str = ""
    trial: ChangeTrial | None = None
    facts: tuple[str, ...] = ()
    """Parameters that the branch alters beyond what may be negotiated. Such a branch cannot be adopted."""
    design: Design | None = None
    """The best one found, if the study has an objective."""
    findings: Mapping[str, ConstraintFinding] = field(default_factory=dict)
    cost: float | None = None
    objective: float | None = None


def branch_of(study: Study, name: str, changes: Iterable[Change]) -> WhatIfBranch:
    return WhatIfBranch(
        name, {c.term: "" if c.value is None else show_exact(c.value, term_unit(study, c.term)) for c in changes}
    )


def appraise(study: Study, branch: WhatIfBranch, time_limit: float = 10.0, watch: Watch | None = None) -> Appraisal:
    try:
        changes, facts = _read(study, branch)
        supposed = with_values(study, facts) if facts else study
        changed = apply_changes(supposed, changes)
    except ValueError as error:
        return Appraisal(fault=str(error))
    trial = try_changes(supposed, changes, time_limit=time_limit, watch=watch)
    if trial.outcome is None:
        return Appraisal(trial=trial, facts=tuple(facts))
    design, goal = trial.outcome.design, changed.objective
    if goal:
        design = (
            optimise(changed, goal.measure, goal.sense, time_limit / 2, start=design, watch=watch, gap=1e-4).design
            or design
        )
    return Appraisal(
        trial=trial,
        facts=tuple(facts),
        design=design,
        findings=assess(changed, design).findings,
        cost=measure(changed, design, changed.cost) if changed.cost else None,
        objective=measure(changed, design, goal.measure) if goal else None,
    )


def _read(study: Study, branch: WhatIfBranch) -> tuple[list[Change], dict[str, Fraction]]:
    changes, facts = [], {}
    for term, text in branch.values.items():
        try:
            changes.append(parse_change(study, f"{term.key}={text}") if term.has_value else Change(term))
        except ValueError:
            if term.kind != "parameter" or term.target not in study.parameters:
                raise
            require_plain_value(study, term.target, text)
            facts[term.target] = parse_value(study, term.target, text)
    return changes, facts


def branches_path(study_path: Path) -> Path:
    return study_path.with_suffix(".what-if.json")


def save_branches(study_path: Path, branches: Sequence[WhatIfBranch]) -> None:
    listed = [
        {"name": branch.name, "values": [asdict(term) | {"value": text} for term, text in branch.values.items()]}
        for branch in branches
    ]
    write_json(branches_path(study_path), {"format": FORMAT, "branches": listed})


def load_branches(study_path: Path) -> tuple[WhatIfBranch, ...]:
    """Raises WorkspaceError for a file that cannot be read, which the caller must then not save over."""
    path = branches_path(study_path)
    if not path.exists():
        return ()
    if path.stat().st_size > MOST_BYTES:
        raise WorkspaceError(f"{path.name} is larger than the limit of {MOST_BYTES:,} bytes.")
    with reading_json(path, WorkspaceError) as stored:
        branches = tuple(_branch(entry["name"], entry["values"]) for entry in check_format(stored, FORMAT)["branches"])
    if len(branches) > MOST_BRANCHES:
        raise WorkspaceError(f"{path.name} has more than {MOST_BRANCHES} branches.")
    return branches


def _branch(name: object, entries: Iterable[Mapping[str, object]]) -> WhatIfBranch:
    values = {}
    for entry in entries:
        kind = next((kind for kind in _KINDS if kind == entry["kind"]), None)
        target, index, value = entry["target"], entry["index"], entry["value"]
        if not (kind and isinstance(target, str) and isinstance(index, int) and isinstance(value, str)):
            raise ValueError(f"a value of {name} is damaged")
        values[Term(kind, target, index)] = value
    if not isinstance(name, str):
        raise ValueError("a branch has no name")
    return WhatIfBranch(name, values)
