"""People's decisions, and the overrides that they lay over a study."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import Literal

from workbench.formats import stored
from workbench.ledger.times import now
from workbench.negotiation.menu import Menu
from workbench.study.changes import Change
from workbench.wording import listed, noun_for, uncapitalised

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


@stored("decision")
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
    unseen: frozenset[int] = field(default=frozenset(), compare=False, metadata={"exclude": True})
    """Decisions before it in a merged file that were made on another branch. It is worked out, and never stored."""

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
            "relax": f"decided to {' and '.join(map(uncapitalised, phrases))}",
            "hand_over": f"handed the study over{' to ' + self.to if self.to else ''}, with no design",
            "withdraw": f"withdrew decision {self.target}",
            "confirm": f"confirmed decision {self.target}",
            "expire": f"recorded that decision {self.target} has expired",
        }[self.action]
        return f"{self.by} {what}: “{self.reason}”"


@dataclass(frozen=True, slots=True)
class Override:
    decision: int
    amendment: Amendment
    standing: Standing
    rivals: tuple[int, ...] = ()
    """Decisions of other branches on the same term. It is suspended until a person picks one."""

    @property
    def why_suspended(self) -> str:
        if not self.rivals:
            return "its term was edited"
        numbers = listed([str(number) for number in self.rivals])
        return f"{noun_for(len(self.rivals), 'decision')} {numbers} changed the same term on another branch"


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
