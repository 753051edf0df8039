"""What a relaxation must satisfy before it becomes a decision."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.negotiation.menu import Menu
from workbench.study.changes import Change, apply_changes, describe_change, term_fingerprint, term_unit, term_value
from workbench.study.model import Design, Study
from workbench.workspace.decisions.decision import Amendment
from workbench.workspace.errors import WorkspaceError


def amendments(written: Study, study: Study, changes: Sequence[Change]) -> tuple[Amendment, ...]:
    """Each change with its value before, in the study as it now stands. Refuses what the study does not allow."""
    if not changes:
        raise WorkspaceError("A relaxation must change something.")
    if len({change.term for change in changes}) != len(changes):
        raise WorkspaceError("A relaxation gives each term one value, and this one names a term twice.")
    apply_changes(study, changes)
    return tuple(
        Amendment(
            change,
            describe_change(study, change),
            term_value(study, change.term),
            term_unit(study, change.term).text,
            term_fingerprint(written, change.term),
        )
        for change in changes
    )


def promised_design(menu: Menu | None, choice: str) -> Design | None:
    """The design on the chosen option's card, which saves the solver from finding one again."""
    chosen = (option for option in (menu.options if menu else ()) if option.id == choice)
    return next((option.recommended.design for option in chosen if option.recommended), None)


def required_reason(reason: str) -> str:
    if not reason.strip():
        raise WorkspaceError("A decision needs a reason.")
    return reason.strip()
