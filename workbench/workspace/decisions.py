"""People's decisions, and the overrides that they lay over a study."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from typing import Literal

from workbench.ledger.times import now
from workbench.negotiation.menu import Menu
from workbench.study.changes import Change, Term, apply_changes, term_fingerprint
from workbench.study.errors import StudyError
from workbench.study.model import Study

Action = Literal["relax", "hand_over", "withdraw", "confirm", "expire"]
Standing = Literal["in force", "suspended", "superseded", "withdrawn", "expired"]


@dataclass(frozen=True, slots=True)
class Amendment:
    """One term, before and after."""

    change: Change
    description: str
    before: Fraction | None
    unit: str
    fingerprint: str
    """Of the term in the study's file. The override is suspended while the file says something else."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    number: int
    """From 1, in the order of the audit file."""
    action: Action
    by: str
    at: str
    reason: str
    study: str
    """The hash of the study's files."""
    amendments: tuple[Amendment, ...] = ()
    conflicts: tuple[tuple[str, ...], ...] = ()
    menu: Menu | None = None
    choice: str = ""
    verdict: str = ""
    """What the solver said of the relaxed study."""
    certified: bool = False
    """That it is a paradox, and that the proof checker accepted the proof."""
    to: str = ""
    """Who takes over."""
    target: int = 0
    """The decision that this one withdraws, confirms or expires."""
    expires: str = ""
    """A time in ISO 8601, with its zone."""
    approvals: Mapping[str, str] = field(default_factory=dict)
    """Who approved it in a governed study, each with their signed approval."""

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(amendment.change for amendment in self.amendments)

    @property
    def sentence(self) -> str:
        return self.told(str)

    def told(self, labelled: Callable[[str], str]) -> str:
        """The sentence, with `labelled` applied to its changes alone: the rest is people's own words."""
        phrases = (labelled(amendment.description) for amendment in self.amendments)
        what = {
            "relax": f"decided to {' and '.join(phrase[0].lower() + phrase[1:] for phrase in phrases)}",
            "hand_over": f"handed the study over{' to ' + self.to if self.to else ''}, with no design",
            "withdraw": f"withdrew decision {self.target}",
            "confirm": f"confirmed decision {self.target} for the edited study",
            "expire": f"recorded that decision {self.target} has expired",
        }[self.action]
        return f"{self.by} {what}: “{self.reason}”"


@dataclass(frozen=True, slots=True)
class Override:
    decision: int
    amendment: Amendment
    standing: Standing


def lay_over(study: Study, decisions: Sequence[Decision]) -> tuple[Study, tuple[Override, ...]]:
    """The study with the overrides that are in force, and the standing of every override."""
    ended: dict[int, Standing] = {}
    confirmed: dict[tuple[int, Term], Amendment] = {}
    for decision in decisions:
        if decision.action in ("withdraw", "expire"):
            ended[decision.target] = "withdrawn" if decision.action == "withdraw" else "expired"
        elif decision.action == "confirm":
            confirmed.update(((decision.target, a.change.term), a) for a in decision.amendments)
    overrides: list[Override] = []
    in_force: set[Term] = set()
    for decision in reversed([decision for decision in decisions if decision.action == "relax"]):
        for made in reversed(decision.amendments):
            term = made.change.term
            amendment = confirmed.get((decision.number, term), made)
            standing = ended.get(decision.number, "superseded" if term in in_force else "in force")
            if standing == "in force" and term_fingerprint(study, term) != amendment.fingerprint:
                standing = "suspended"
            if standing == "in force":
                in_force.add(term)
            overrides.append(Override(decision.number, amendment, standing))
    overrides.reverse()
    for index, override in enumerate(overrides):
        if override.standing == "in force":
            try:
                study = apply_changes(study, [override.amendment.change])
            except StudyError:
                # It rests on another decision, such as a freed parameter, that no longer applies.
                overrides[index] = replace(override, standing="suspended")
    return study, tuple(overrides)


def expiries(decisions: Sequence[Decision], study: str) -> list[Decision]:
    """A record for each relaxation whose time is up and that has not yet been ended."""
    ended = {decision.target for decision in decisions if decision.action in ("withdraw", "expire")}
    due = [d for d in decisions if d.expires and datetime.fromisoformat(d.expires) <= now()]
    last = {(d.target or d.number): d.expires for d in due if (d.target or d.number) not in ended}
    reason = "It was granted for a limited time."
    return [
        Decision(number=number, action="expire", by="Workbench", at=at, reason=reason, study=study, target=target)
        for number, (target, at) in enumerate(last.items(), start=len(decisions) + 1)
    ]
