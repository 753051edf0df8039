"""What a relaxation must satisfy before it becomes a decision."""

from __future__ import annotations

import getpass
from collections.abc import Sequence

from workbench.formulas.decimals import show_exact
from workbench.negotiation.menu import Menu
from workbench.study.changes import Change, apply_changes, describe_change, term_unit, term_value
from workbench.study.model import Design, Study
from workbench.workspace.decisions import Amendment, fingerprint
from workbench.workspace.errors import WorkspaceError


def amendments(written: Study, study: Study, changes: Sequence[Change]) -> tuple[Amendment, ...]:
    """Each change with its value before, in the study as it now stands. Refuses what the study does not allow."""
    if not changes:
        raise WorkspaceError("A relaxation must change something.")
    if len({change.term for change in changes}) != len(changes):
        raise WorkspaceError("A relaxation gives each term one value, and this one names a term twice.")
    for change in changes:
        _require_allowed(study, change)
    apply_changes(study, changes)
    return tuple(_amendment(written, study, change) for change in changes)


def promised_design(menu: Menu | None, choice: str) -> Design | None:
    """The design on the chosen option's card, which saves the solver from finding one again."""
    chosen = (option for option in (menu.options if menu else ()) if option.id == choice)
    return next((option.recommended.design for option in chosen if option.recommended), None)


def person(by: str | None) -> str:
    """The person named, or else the user of this computer."""
    try:
        name = (getpass.getuser() if by is None else by).strip()
    except (OSError, KeyError):
        name = ""
    if not name:
        raise WorkspaceError("A decision needs the name of the person who makes it.")
    return name


def required_reason(reason: str) -> str:
    if not reason.strip():
        raise WorkspaceError("A decision needs a reason.")
    return reason.strip()


def _amendment(written: Study, study: Study, change: Change) -> Amendment:
    term = change.term
    valued = term.kind not in ("waive", "free")
    return Amendment(
        change,
        describe_change(study, change),
        term_value(study, term) if valued else None,
        term_unit(study, term).text if valued else "",
        fingerprint(written, term),
    )


def _require_allowed(study: Study, change: Change) -> None:
    kind, name = change.term.kind, change.term.target
    entries = {"parameter": study.parameters, "free": study.parameters, "limit": study.constraints}
    if name not in entries.get(kind, study.constraints if kind == "waive" else study.variables):
        raise WorkspaceError(f"The study has no {name} to change in that way.")
    if kind in ("limit", "waive") and study.constraints[name].severity == "fatal":
        raise WorkspaceError(f"{name} is fatal: it is never waived, and the limits written in it never move.")
    if kind not in ("parameter", "free"):
        return
    parameter = study.parameters[name]
    if parameter.negotiable is None:
        raise WorkspaceError(f"{name} is a fact, since the study gives it no negotiable range.")
    low, high = parameter.negotiable
    if kind == "parameter" and (change.value is None or not low <= change.value <= high):
        span = f"from {show_exact(low, parameter.unit)} to {show_exact(high, parameter.unit)}"
        raise WorkspaceError(f"{name} is negotiable only {span}.")
