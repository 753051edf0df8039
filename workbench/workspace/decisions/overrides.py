"""Which decisions lie over a study. Taking in one more decision costs the same however many came before it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TypeAlias

from workbench.study.changes import Term, apply_changes, term_fingerprint
from workbench.study.errors import StudyError
from workbench.study.model import Study
from workbench.workspace.decisions.decision import Amendment, Decision, Override, Standing

Current: TypeAlias = Mapping[tuple[int, Term], Override]
"""The overrides that are in force or suspended, by decision and term."""


@dataclass(frozen=True, slots=True)
class _Claim:
    made: Decision
    amendment: Amendment
    stated: Decision
    """The decision that last asked for it: the one that made it, or a confirmation."""

    @property
    def term(self) -> Term:
        return self.amendment.change.term


_Stack: TypeAlias = "tuple[_Claim, _Stack] | None"


@dataclass(frozen=True, eq=False, repr=False)
class Claims:
    """What the decisions that have not ended ask of each term, the newest first."""

    stacks: Mapping[Term, _Stack] = field(default_factory=dict)

    @classmethod
    def of(cls, decisions: Sequence[Decision], without: frozenset[int] = frozenset()) -> Claims:
        counted = (decision for decision in decisions if decision.number not in without)
        return reduce(lambda claims, decision: claims.then(decision, decisions), counted, cls())

    def then(self, decision: Decision, decisions: Sequence[Decision]) -> Claims:
        stacks = dict(self.stacks)
        if decision.action == "relax":
            for amendment in decision.amendments:
                subject = _subject(amendment)
                stacks[subject] = (_Claim(decision, amendment, decision), stacks.get(subject))
        elif 0 < decision.target <= len(decisions):
            made = decisions[decision.target - 1]
            for amendment in (decision if decision.action == "confirm" else made).amendments:
                subject = _subject(amendment)
                found, stacks[subject] = _without(stacks.get(subject), made.number, amendment.change.term)
                if found and decision.action == "confirm":
                    stacks[subject] = (_Claim(made, amendment, decision), stacks[subject])
        return Claims(stacks)

    def over(self, written: Study) -> tuple[Study, Current]:
        found = [each for subject, stack in self.stacks.items() for each in _current(written, subject, stack)]
        study, current = written, {}
        for claim, override in sorted(found, key=lambda pair: _place(pair[0])):
            key = (override.decision, claim.term)
            current[key] = override
            if override.standing == "in force":
                try:
                    study = apply_changes(study, [override.amendment.change])
                except StudyError:
                    # It rests on another decision, such as a freed parameter, that no longer applies.
                    current[key] = replace(override, standing="suspended")
        return study, current


def lay_over(study: Study, decisions: Sequence[Decision]) -> tuple[Study, tuple[Override, ...]]:
    """The study with the overrides that are in force, and the standing of every override."""
    study, current = Claims.of(decisions).over(study)
    return study, every_override(decisions, current)


def every_override(decisions: Iterable[Decision], current: Current) -> tuple[Override, ...]:
    ended: dict[int, Standing] = {}
    made: dict[tuple[int, Term], Amendment] = {}
    for decision in decisions:
        if decision.action in ("withdraw", "expire"):
            ended[decision.target] = "withdrawn" if decision.action == "withdraw" else "expired"
        made.update(((decision.target or decision.number, a.change.term), a) for a in decision.amendments)
    return tuple(
        current.get(key) or Override(key[0], amendment, ended.get(key[0], "superseded"))
        for key, amendment in made.items()
    )


def _current(written: Study, subject: Term, stack: _Stack) -> Iterator[tuple[_Claim, Override]]:
    rivals = _rivals(stack)
    for claim in rivals:
        others = sorted({each.made.number for each in rivals} - {claim.made.number})
        yield claim, Override(claim.made.number, claim.amendment, "suspended", tuple(others))
    fingerprint = term_fingerprint(written, subject)
    freed: Decision | None = None
    for claim in _claims(stack):
        # Until a person picks, the term stands where it did before the branches parted.
        if any(not _knew(rival.stated, claim.stated) for rival in rivals):
            continue
        if freed and (claim.term.kind == "free" or not (freed is claim.made or _knew(freed, claim.made))):
            continue
        in_force = claim.amendment.fingerprint == fingerprint
        yield claim, Override(claim.made.number, claim.amendment, "in force" if in_force else "suspended")
        if in_force and claim.term.kind != "free":
            return
        freed = claim.made if in_force else freed


def _rivals(stack: _Stack) -> list[_Claim]:
    """The last claim of each branch, if they were made in ignorance of each other and differ."""
    if stack is None:
        return []
    last, unseen = [stack[0]], stack[0].stated.unseen
    for claim in _claims(stack[1]):
        if not unseen:
            break
        if claim.stated.number in unseen:
            last.append(claim)
            unseen &= claim.stated.unseen
    return last if len({(claim.amendment.change, claim.amendment.unit) for claim in last}) > 1 else []


def _knew(decision: Decision, other: Decision) -> bool:
    return other.number < decision.number and other.number not in decision.unseen


def _subject(amendment: Amendment) -> Term:
    """Freeing a parameter and setting it are two answers to one question."""
    term = amendment.change.term
    return Term("parameter", term.target) if term.kind == "free" else term


def _place(claim: _Claim) -> tuple[int, int]:
    return claim.made.number, [change.term for change in claim.made.changes].index(claim.term)


def _claims(stack: _Stack) -> Iterator[_Claim]:
    while stack:
        claim, stack = stack
        yield claim


def _without(stack: _Stack, number: int, term: Term) -> tuple[bool, _Stack]:
    above, rest = list[_Claim](), stack
    while rest and rest[0].stated.number >= number:
        claim, rest = rest
        if claim.made.number == number and claim.term == term:
            for kept in reversed(above):
                rest = (kept, rest)
            return True, rest
        above.append(claim)
    return False, stack
