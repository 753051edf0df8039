"""The state of a study as its audit records leave it. An open study and a replay both get theirs from here."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import TypeAlias

from workbench.ledger.audit_file.records import BRANCH, MERGE, START, Record
from workbench.ledger.sentences import describe
from workbench.loop.graph import PlanError, TaskGraph, adopt, build_graph
from workbench.loop.schedule import begin, carry_over
from workbench.loop.state import Analysis, Event, RunState, Step, apply
from workbench.loop.wording import proposer_name
from workbench.negotiation.menu import Menu
from workbench.study.errors import StudyError
from workbench.study.model import SourceFile, Study, Task
from workbench.study.reader import read_sources
from workbench.wording import counted
from workbench.workspace.decisions.decision import Decision
from workbench.workspace.decisions.overrides import Claims, Current, every_override
from workbench.workspace.history.entries import (
    Back,
    Entry,
    FileText,
    MenuOffer,
    PlanChange,
    Reset,
    Version,
    from_record,
    unreadable,
)
from workbench.workspace.history.growing import GrowingList
from workbench.workspace.history.numbering import DecisionsAtMerge, merge_events, renumbered, turning_points
from workbench.workspace.snapshot import Moment, Snapshot

# Linked lists, newest first: each record adds to them in constant time, and earlier states stay valid.
Timeline: TypeAlias = "tuple[Moment, Timeline] | None"
Earlier: TypeAlias = "tuple[RunState, Earlier] | None"


@dataclass(frozen=True, eq=False, repr=False)
class History:
    texts: Mapping[str, str] = field(default_factory=dict)
    loaded: Mapping[str, Study] = field(default_factory=dict)
    """Versions that need not be parsed again, by digest."""
    digest: str = ""
    written: Study = field(default_factory=Study)
    study: Study = field(default_factory=Study)
    plan: Mapping[str, Task] = field(default_factory=dict)
    graph: TaskGraph = field(default_factory=lambda: TaskGraph({}, (), False))
    plan_faults: tuple[str, ...] = ()
    run: RunState = field(default_factory=lambda: RunState({}, {}))
    earlier: Earlier = None
    analysis: Analysis | None = None
    menu: Menu | None = None
    menu_shown: bool = False
    decisions: GrowingList[Decision] = field(default_factory=GrowingList)
    claims: Claims = field(default_factory=Claims)
    current: Current = field(default_factory=dict)
    timeline: Timeline = None

    def snapshot(self) -> Snapshot:
        moments, link = [], self.timeline
        while link:
            moment, link = link
            moments.append(moment)
        return Snapshot(
            study=self.study,
            written=self.written,
            digest=self.digest,
            graph=self.graph,
            plan_faults=self.plan_faults,
            run=self.run,
            analysis=self.analysis,
            menu=self.menu if self.menu_shown else None,
            decisions=tuple(self.decisions),
            overrides=every_override(self.decisions, self.current),
            timeline=tuple(reversed(moments)),
            can_go_back=self.earlier is not None,
        )

    def read(self, records: Sequence[Record]) -> History:
        """Take in a whole file, or records that were just added to one."""
        return next(iter(deque(self.states(records), maxlen=1)), self)

    def states(self, records: Sequence[Record]) -> Iterator[History]:
        """The state after each record. A record from another branch gives the state that its writer saw."""
        wanted = turning_points(records)
        numbered = {record.number: found for record, found in renumbered(records)} if wanted else {}
        history, moved = self, 0
        saved = {START: (self, 0)}
        for record, following in zip_longest(records, records[1:]):
            before = history
            if isinstance(found := numbered.get(record.number), DecisionsAtMerge):
                (ours, moved), (theirs, they_moved) = (saved[parent] for parent in record.parents)
                history = history._merged(ours, theirs, they_moved > moved, found, record)
            else:
                history = history._taking(record, found or from_record(record))
            if history.run is not before.run:
                moved = record.number
            if record.hash in wanted:
                saved[record.hash] = history, moved
            if following and following.previous != record.hash and following.kind != MERGE:
                fork, moved = saved[following.previous]
                history = history._on(fork)
            yield history

    def _taking(self, record: Record, entry: Entry | None) -> History:
        if entry is None:
            sentence = describe(record)
            return self._noting(Moment(record.kind, (Event(sentence),), record.time)) if sentence else self
        try:
            return self.then(entry, record.time)
        except (LookupError, StudyError) as error:
            raise unreadable(record, error) from error

    def _on(self, branch: History) -> History:
        """The study and the run of a branch, with all that the file has told so far."""
        return replace(branch, texts=self.texts, decisions=self.decisions, timeline=self.timeline)

    def _merged(
        self, ours: History, theirs: History, they_moved: bool, joining: DecisionsAtMerge, record: Record
    ) -> History:
        # One run goes on: the other side's if it has moved, unless only this side's has found a design.
        ours_is_better = ours.run.outcome == "converged" != theirs.run.outcome
        kept = theirs if (they_moved and not ours_is_better) or not ours.digest else ours
        after = replace(self._on(kept), claims=Claims.of(self.decisions, joining.unseen), earlier=None)._laid_over()
        if after.study != kept.study or kept.run.outcome == "handed_over":
            after = after._resumed()
        # A hand-over stands unless the other side has taken the study up again.
        only_ours, only_theirs = (
            {self.decisions[number - 1].action for number in set(known).difference(others)}
            for known, others in ((joining.ours, joining.theirs), (joining.theirs, joining.ours))
        )
        for side, own, other, news in ((ours, only_ours, theirs, only_theirs), (theirs, only_theirs, ours, only_ours)):
            unanswered = "hand_over" in own or other.run.outcome == "handed_over"
            if side.run.outcome == "handed_over" and unanswered and news <= {"hand_over"}:
                after = replace(after, run=replace(after.run, outcome="handed_over", message=side.run.message))
        return after._noting(
            Moment(MERGE, merge_events(record.by, joining, self.decisions, after.current), record.time)
        )

    def then(self, entry: Entry, at: str) -> History:
        match entry:
            case FileText():
                return replace(self, texts={**self.texts, entry.sha256: entry.text})
            case Version():
                return self._edited(entry)
            case Analysis() if (
                entry.optimum and self.analysis and self.analysis.verdict == "feasible" and not entry.samples
            ):
                # Locks taken before the best design was known are looked at again.
                locked = not self.run.ended and any(not lock.manual for lock in self.run.locks.values())
                return replace(self, analysis=entry, run=replace(self.run, stale=self.run.stale or locked))
            case Analysis() if self.analysis and self.analysis.unchecked and (entry.certified or entry.rejected):
                # The checker has had its say. A run that ended on a rejected proof goes on.
                goes_on = entry.rejected and self.run.outcome != "handed_over"
                after = self._resumed() if goes_on else self
                return replace(after, analysis=entry, menu=None if entry.rejected else self.menu)
            case Analysis():
                # A run that went on without a verdict can do better with one.
                better = self.analysis and entry.verdict != "undecided" and self.run.outcome != "handed_over"
                return replace(self._resumed() if better else self, analysis=entry)
            case MenuOffer():
                return replace(self, menu=entry.menu, menu_shown=True)
            case Step():
                return self._stepped(entry, at)
            case Back():
                return self._back()
            case Reset():
                return self._restarted()._noting(Moment("reset", (Event("The run starts again."),), at))
            case PlanChange():
                count = counted(len(entry.tasks), "task")
                plan = f"a plan of {count} from {proposer_name(entry.by).replace('The ', 'the ')}"
                event = Event(f"The run starts again on {plan if entry.tasks else 'the tasks of the study'}.", "info")
                return replace(self, plan=entry.tasks)._graphed()._restarted()._noting(Moment("plan", (event,), at))
            case Decision():
                return self._decided(entry)

    def _noting(self, moment: Moment) -> History:
        return replace(self, timeline=(moment, self.timeline))

    def _stepped(self, step: Step, at: str) -> History:
        run, analysis = apply(self.run, step), self.analysis
        if run.outcome == "converged" and analysis and analysis.verdict == "undecided":
            analysis = Analysis("feasible", run.design)
        return replace(
            self,
            run=run,
            earlier=(self.run, self.earlier),
            analysis=analysis,
            menu_shown=self.menu_shown or run.outcome == "paradox",
            timeline=(Moment(step.kind, step.events, at, step.task, run.steps), self.timeline),
        )

    def _back(self) -> History:
        if self.earlier is None:
            return self
        run, earlier = self.earlier
        since, timeline = list[Moment](), self.timeline
        while timeline:
            moment, timeline = timeline
            if moment.step:
                break
            if moment.kind == BRANCH:  # The step was taken before the branches parted, and the other side kept it.
                since, timeline = [], self.timeline
                break
            since.append(moment)
        for moment in reversed(since):
            timeline = (moment, timeline)
        return replace(self, run=run, earlier=earlier, timeline=timeline, menu_shown=run.outcome == "paradox")

    def _restarted(self) -> History:
        # An undecided verdict is worth another try.
        analysis = self.analysis if self.analysis and self.analysis.verdict != "undecided" else None
        return replace(self, run=begin(self.study, self.graph), earlier=None, analysis=analysis, menu_shown=False)

    def _edited(self, version: Version) -> History:
        written = self.loaded.get(version.digest)
        if written is None:
            written = read_sources(tuple(SourceFile(name, self.texts[key]) for name, key in version.files.items()))
        edited = replace(self, digest=version.digest, written=written)._laid_over()
        if not self.digest:
            return edited._restarted()
        if edited.study == self.study and edited.current == self.current:
            return edited
        resumable = (written.variables, written.tasks) == (self.written.variables, self.written.tasks)
        edited = edited._resumed() if resumable else edited._resumed()._restarted()
        events = [Event(f"The study was edited{'' if resumable else ', so the run starts again'}.", "info")]
        events += [
            Event(f"Decision {now.decision} is suspended until a person confirms it: {now.why_suspended}.", "warn")
            for key, now in edited.current.items()
            if now.standing == "suspended" and not (key in self.current and self.current[key].standing == "suspended")
        ]
        return edited._noting(Moment("study", tuple(dict.fromkeys(events)), version.at))

    def _decided(self, decision: Decision) -> History:
        moment = Moment("decision", (Event(decision.sentence, "info"),), decision.at, decision=decision.number)
        claims = self.claims.then(decision, self.decisions)
        after = replace(self, decisions=self.decisions.plus(decision), claims=claims, earlier=None)._noting(moment)
        if decision.action == "hand_over":
            return replace(after, run=replace(self.run, outcome="handed_over", message=decision.sentence))
        return after._laid_over()._resumed()

    def _laid_over(self) -> History:
        study, current = self.claims.over(self.written)
        return replace(self, study=study, current=current)._graphed()

    def _resumed(self) -> History:
        run = carry_over(self.run, self.study, self.graph)
        return replace(self, run=run, earlier=None, analysis=None, menu=None, menu_shown=False)

    def _graphed(self) -> History:
        freed = [name for name in self.study.variables if name not in self.written.variables]
        study = replace(self.study, tasks=self.plan) if self.plan else self.study
        try:
            return replace(self, graph=build_graph(adopt(study, freed)), plan_faults=())
        except PlanError as error:
            if self.plan:
                return replace(self, plan={})._graphed()
            return replace(self, graph=build_graph(replace(study, tasks={})), plan_faults=error.reasons)
