"""The state of a study as its audit records leave it. An open study and a replay both get theirs from here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from workbench.ledger.records import Record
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
from workbench.workspace.decisions import Decision, Override, lay_over
from workbench.workspace.entries import Back, Entry, FileText, Offer, Plan, Reset, Version, from_record, unreadable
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
    decisions: tuple[Decision, ...] = ()
    overrides: tuple[Override, ...] = ()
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
            decisions=self.decisions,
            overrides=self.overrides,
            timeline=tuple(reversed(moments)),
            can_go_back=self.earlier is not None,
        )

    def read(self, records: Iterable[Record]) -> History:
        history = self
        for record in records:
            if (entry := from_record(record)) is not None:
                try:
                    history = history.then(entry, record.time)
                except (LookupError, StudyError) as error:
                    raise unreadable(record, error) from error
            elif sentence := describe(record):
                history = history._noting(Moment(record.kind, (Event(sentence),), record.time))
        return history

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
            case Offer():
                return replace(self, menu=entry.menu, menu_shown=True)
            case Step():
                return self._stepped(entry, at)
            case Back():
                return self._back()
            case Reset():
                return self._restarted()._noting(Moment("reset", (Event("The run starts again."),), at))
            case Plan():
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
        since, timeline = [], self.timeline
        while timeline:
            moment, timeline = timeline
            if moment.step:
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
        if edited.study == self.study and edited.overrides == self.overrides:
            return edited
        resumable = (written.variables, written.tasks) == (self.written.variables, self.written.tasks)
        edited = edited._resumed() if resumable else edited._resumed()._restarted()
        events = [Event(f"The study was edited{'' if resumable else ', so the run starts again'}.", "info")]
        events += [
            Event(f"Decision {now.decision} is suspended until a person confirms it: its term was edited.", "warn")
            for before, now in zip(self.overrides, edited.overrides, strict=True)
            if now.standing == "suspended" != before.standing
        ]
        return edited._noting(Moment("study", tuple(dict.fromkeys(events)), version.at))

    def _decided(self, decision: Decision) -> History:
        moment = Moment("decision", (Event(decision.sentence, "info"),), decision.at, decision=decision.number)
        after = replace(self, decisions=(*self.decisions, decision), earlier=None)._noting(moment)
        if decision.action == "hand_over":
            return replace(after, run=replace(self.run, outcome="handed_over", message=decision.sentence))
        return after._laid_over()._resumed()

    def _laid_over(self) -> History:
        study, overrides = lay_over(self.written, self.decisions)
        return replace(self, study=study, overrides=overrides)._graphed()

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
