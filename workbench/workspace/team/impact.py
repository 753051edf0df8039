"""What approving a proposal or a request would do: the changes by meaning, the examples and the verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.ledger.items import Items, differences
from workbench.ledger.teams.team_documents import VersionProposal
from workbench.loop.search import VERDICT_SECONDS, DesignSearch
from workbench.loop.state import Analysis
from workbench.quality.comparison import DifferenceKind, compare_studies
from workbench.solver.watch import Watch
from workbench.study.assertions import Measured
from workbench.study.changes import Change, apply_changes
from workbench.study.examples import ExampleResult, run_examples
from workbench.study.model import Study
from workbench.study.parsing.documents import NOUNS
from workbench.study.reader import read_sources
from workbench.wording import PROOFS, VERDICTS, counted, listed, some_clauses
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.team.governance import proposed_files, require_open
from workbench.workspace.team.standing import Governance, Submission

_ORDER: tuple[DifferenceKind, ...] = ("loosened", "removed", "tightened", "changed", "added", "reworded")
_NOT_COMPARED = ("example:", "task:", "study:", "file:")
_UNWATCHED = Watch()


@dataclass(frozen=True, slots=True)
class SolvedVersion:
    study: Study
    analysis: Analysis

    @property
    def detail(self) -> str:
        analysis = self.analysis
        if analysis.verdict != "paradox":
            return analysis.note
        names = [listed(self.study.label(name, "constraints") for name in each) for each in analysis.conflicts]
        return f"In conflict: {some_clauses(names)}. {PROOFS[analysis.certified]}."

    @property
    def verdict(self) -> str:
        return VERDICTS[self.analysis.verdict]


@dataclass(frozen=True, slots=True)
class Alteration:
    kind: DifferenceKind
    subject: str
    detail: str


@dataclass(frozen=True, slots=True)
class ApprovalImpact:
    before: SolvedVersion | None
    """None before the first release."""
    after: SolvedVersion
    alterations: tuple[Alteration, ...]
    """What was loosened or removed comes first."""
    examples: tuple[ExampleResult, ...] | None
    """None for a request, since examples judge the study's files and a relaxation leaves those alone."""

    @property
    def failing(self) -> tuple[ExampleResult, ...]:
        return tuple(result for result in self.examples or () if not result.passed)

    @property
    def examples_note(self) -> str:
        if not self.examples:
            return "The study has no examples."
        if self.failing:
            return f"Examples that do not pass: {len(self.failing):,} of {len(self.examples):,}."
        return f"All pass: {counted(len(self.examples), 'example')}."


def impact_of(
    governance: Governance,
    submission: Submission,
    in_force: Sequence[Change] = (),
    measured: Measured | None = None,
    time_limit: float = VERDICT_SECONDS,
    watch: Watch = _UNWATCHED,
) -> ApprovalImpact:
    """Worked out here from the study on disk, and never taken from the author. It records nothing.

    A proposal is set against the release, file against file. A request lies over the relaxations in force.
    """
    require_open(governance, submission)
    written, released = governance.written, governance.dossier.latest.proposal
    before: Study | None
    if isinstance(submission.subject.body, VersionProposal):
        before = read_sources(proposed_files(released.body), written.path) if released else None
        after, examples = written, run_examples(written, measured)
        others = tuple(_other_alterations(released.body.contents, governance.contents)) if released else ()
    else:
        terms = {change.term for change in submission.relaxes}
        # The range of a freed parameter can be changed only once it is free.
        freed = {term.target for term in terms if term.kind == "free"}
        ranges = [c for c in in_force if c.term.target in freed and c.term.kind in ("range_low", "range_high")]
        earlier = [change for change in in_force if change not in (*submission.relaxes, *ranges)]
        later = [*(c for c in in_force if c.term not in terms), *submission.relaxes]
        before = apply_changes(written, earlier)
        after = apply_changes(written, sorted(later, key=lambda change: change.term.kind != "free"))
        waived = (written.label(c.term.target, "constraints") for c in submission.relaxes if c.term.kind == "waive")
        examples, others = None, tuple(Alteration("loosened", f"{name} (constraint)", "waived") for name in waived)

    def solved(study: Study) -> SolvedVersion:
        return SolvedVersion(study, DesignSearch(study, time_limit=time_limit / 3, watch=watch).analyse())

    compared = watch.compute(compare_studies, before, after, time_limit / 3, watch=watch).differences if before else ()
    found = []
    for each in compared:
        named = before if before and each.kind == "removed" else after
        subject = f"{named.label(each.name, each.section)} ({NOUNS[each.section]})"
        found.append(Alteration(each.kind, subject, each.detail))
    ordered = sorted([*found, *others], key=lambda each: _ORDER.index(each.kind))
    return ApprovalImpact(solved(before) if before else None, solved(after), tuple(ordered), examples)


def changes_in_force(snapshot: Snapshot) -> tuple[Change, ...]:
    return tuple(each.amendment.change for each in snapshot.overrides if each.standing == "in force")


def _other_alterations(before: Items, after: Items) -> Iterator[Alteration]:
    """What a release freezes besides the requirements. An example that is taken away can no longer fail."""
    for key in {**before, **after}:
        if key.startswith(_NOT_COMPARED):
            old, new = ({key: items[key]} if key in items else {} for items in (before, after))
            kind: DifferenceKind = "changed" if old and new else "added" if new else "removed"
            noun, _, name = key.partition(":")
            if differences(old, new):
                shown = (items[key].shown for items in (old, new) if items)
                yield Alteration(kind, f"{name} ({noun})", " → ".join(filter(None, shown)))
