"""An open study, and every command that changes it."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Self

from workbench.ledger.audit_file.audit import AuditError, AuditUnwritable, audit_path
from workbench.ledger.audit_file.records import Json, NewRecord, Record
from workbench.ledger.evidence import record_evidence
from workbench.ledger.times import now, stamp
from workbench.loop import asserting, endings, locking, runner
from workbench.loop.graph import adopt, build_graph
from workbench.loop.proposers import Budget, Interruption, Proposer
from workbench.loop.search import VERDICT_SECONDS, DesignSearch
from workbench.loop.situation import Situation
from workbench.loop.state import ENDINGS, ENGINEER, Analysis, DesignProposal, Outcome, Step
from workbench.loop.tool_search import MAX_RUNS, ToolSearch
from workbench.negotiation.builder import build_menu
from workbench.negotiation.menu import Menu
from workbench.negotiation.trial import try_changes
from workbench.solver.analysis.room import RoomyDesign, most_room
from workbench.solver.results import Optimum
from workbench.solver.watch import Abandoned, Progress, Watch
from workbench.study.changes import Change
from workbench.study.doubts import require_plain_value
from workbench.study.errors import StudyError
from workbench.study.model import Design, Study, Task
from workbench.study.reader import load, text_of
from workbench.study.values import parse_value
from workbench.workspace.decisions.decision import Action, Decision, expiries
from workbench.workspace.decisions.relaxing import amendments, promised_design, required_reason
from workbench.workspace.errors import ParadoxRemains, WorkspaceError
from workbench.workspace.history.entries import KINDS, Back, MenuOffer, PlanChange, Reset
from workbench.workspace.history.journal import Journal
from workbench.workspace.history.renaming import bring_along
from workbench.workspace.person import person
from workbench.workspace.shared_results import SharedResult
from workbench.workspace.simulators import attestations, tool_runner_for
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.team.policy import admit

_UNWATCHED = Watch()
_DEFAULT_BUDGET = Budget()


class _SharingSearch(DesignSearch):
    """A run aims for the very design that the window has shown as the best."""

    def __init__(self, workspace: Workspace, study: Study, watch: Watch) -> None:
        super().__init__(study, None, workspace.time_limit, watch)
        self._workspace = workspace

    def find_best(self, start: Design) -> Optimum:
        return self._workspace.best(self.study, start, self.watch)


class Workspace:
    """Commands take turns, and each returns the snapshot that it leaves. `snapshot` is safe to read on any thread."""

    snapshot: Snapshot

    def __init__(self, study: Study, path: Path | None, read_only: bool = False) -> None:
        self.path = path
        self.audit_path = audit_path(path) if path else None
        self.on_change: Callable[[Snapshot], None] | None = None
        """Called on the commanding thread after each change."""
        self.time_limit = VERDICT_SECONDS
        """Seconds that the solver may spend on a verdict."""
        self.max_runs = MAX_RUNS
        """Simulator runs that one command may spend on searching."""
        self._turn = threading.RLock()
        self._best, self._menu = SharedResult[Optimum](), SharedResult[Menu]()
        self._journal = Journal(study, self.audit_path, read_only, self._show)

    @classmethod
    def open(cls, path: Path, read_only: bool = False, watch: Watch = _UNWATCHED) -> Self:
        """Open a study where its audit file left it."""
        return cls(watch.compute(load, path), path.absolute(), read_only)

    @classmethod
    def in_memory(cls, study: Study) -> Self:
        return cls(study, None)

    def close(self) -> None:
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The study's files

    def changed_on_disk(self) -> bool:
        """Whether a file of the study now has another text. It parses nothing, so it is cheap to poll."""
        if self.path is None:
            return False
        sources = self.snapshot.written.sources
        paths = [self.path, *(self.path.parent / source.name for source in sources[1:])]
        try:
            return any(text_of(path) != source.text for path, source in zip(paths, sources, strict=True))
        except StudyError:
            return True

    def reload(self, watch: Watch = _UNWATCHED) -> Snapshot:
        """Read the study and its audit file again. After an error, everything is as it was."""
        with self._turn:
            self._journal.load(watch.compute(load, self.path) if self.path else self.snapshot.written)
            return self.snapshot

    def bring_along(self, record: Path) -> str:
        """Go on from the record that the study had under another name, and say what was done."""
        assert self.path
        with self._turn:
            self._journal.step_down()
            told = bring_along(record, self.path)
            self._journal.load(self.snapshot.written)
        return told

    # The run

    def search_for(self, study: Study, watch: Watch) -> DesignSearch:
        if not study.simulators:
            return _SharingSearch(self, study, watch)
        attested = attestations(study, self.records)
        return ToolSearch(study, tool_runner_for(study, watch), attested, self.time_limit, watch, self.max_runs)

    def solve(self, menu: bool = False, watch: Watch = _UNWATCHED, again: bool = False) -> Snapshot:
        """Find the verdict, and a paradox's menu if it is asked for or the run has reached it. Writes nothing.

        With `again`, an undecided verdict is tried anew, as after raising `time_limit`, and through simulators too.
        """
        with self._turn, contextlib.suppress(Interruption):
            self._expire()
            self._analysis(search := self.search_for(self.snapshot.study, watch), again)
            if again:
                self._search_again(search)
            if menu or self.snapshot.run.outcome == "paradox":
                self._offer_menu(watch)
        return self.snapshot

    def check_proof(self, seconds: float, watch: Watch = _UNWATCHED) -> Snapshot:
        """Go on checking a paradox that is not yet certified. Other commands need not wait, and it writes nothing."""
        before = self.snapshot
        if before.analysis and before.analysis.unchecked:
            with contextlib.suppress(Interruption):
                analysis = DesignSearch(before.study, watch=watch).check_proof(before.analysis, seconds)
                with self._turn:
                    now = self.snapshot
                    if not analysis.unchecked and (now.study, now.analysis) == (before.study, before.analysis):
                        self._journal.note(analysis)
        return self.snapshot

    def keep_verdict(self) -> None:
        """Write what has been worked out since the last record, such as a proof's check."""
        with self._command():
            self._journal.flush()

    def best(self, study: Study, start: Design, watch: Watch = _UNWATCHED) -> Optimum:
        """The best design of a feasible study, looked for once. It waits for no command, and writes nothing."""
        found = self._best.get(study, watch, lambda: DesignSearch(study, None, self.time_limit, watch).find_best(start))
        return found or Optimum("feasible", start)

    def ways_out(
        self, study: Study, watch: Watch = _UNWATCHED, on_menu: Callable[[Menu], None] | None = None
    ) -> Menu | None:
        """A paradox's menu, built once. It waits for no command, and writes nothing."""
        history = self._journal.history
        if history.study is study and history.menu:
            return history.menu
        try:
            return self._menu.get(study, watch, lambda: watch.compute(build_menu, study, watch=watch, on_menu=on_menu))
        except Abandoned:
            return None

    def step(
        self, proposer: Proposer | None = None, budget: Budget = _DEFAULT_BUDGET, watch: Watch = _UNWATCHED
    ) -> Snapshot:
        return self._drive(lambda situation: runner.advance(situation, proposer, budget), watch)

    def run(
        self, proposer: Proposer | None = None, budget: Budget = _DEFAULT_BUDGET, watch: Watch = _UNWATCHED
    ) -> Snapshot:
        """Step until the run ends or needs a person. A run that has ended is left as it is."""
        return self._drive(lambda situation: runner.steps(situation, proposer, budget), watch)

    def stop(self, outcome: Outcome, sentence: str) -> Snapshot:
        """Stop a run that is under way, so that it can be resumed."""
        if outcome in ENDINGS:
            raise WorkspaceError(f"A run cannot be declared {outcome}.")
        return self._drive(lambda at: [endings.stop(at.state, at.analysis, outcome, sentence)], _UNWATCHED)

    def back(self) -> Snapshot:
        with self._command():
            if not self.snapshot.can_go_back:
                raise WorkspaceError("There is no step to take back. A decision is undone by withdrawing it.")
            self._journal.commit(Back())
        return self.snapshot

    def reset(self) -> Snapshot:
        """Start the run again. Decisions stay in force."""
        with self._turn:
            if self.snapshot.run.steps or self.snapshot.run.outcome:
                with self._command():
                    self._journal.commit(Reset())
        return self.snapshot

    def plan(self, tasks: Mapping[str, Task] | None, by: str = "model") -> Snapshot:
        """Start the run again on these tasks, or on the study's own. Raises PlanError."""
        with self._command():
            study, written = self.snapshot.study, self.snapshot.written
            if tasks:
                build_graph(adopt(replace(study, tasks=tasks), study.variables.keys() - written.variables.keys()))
            self._journal.commit(PlanChange(dict(tasks or {}), by))
        return self.snapshot

    def propose(self, values: Mapping[str, Fraction | str], watch: Watch = _UNWATCHED) -> Snapshot:
        """The engineer's values. If they break a held constraint, that is recorded and `run.rejected` is set."""
        with self._command(), contextlib.suppress(Interruption):
            study = self._require_variables(values)
            for name, typed in values.items():
                if isinstance(typed, str):
                    require_plain_value(study, name, typed)
            design = {n: parse_value(study, n, v) if isinstance(v, str) else Fraction(v) for n, v in values.items()}
            situation = self._surveyed(watch)
            if refusal := asserting.objection(situation, DesignProposal("", design, ENGINEER)):
                raise WorkspaceError(f"{refusal}.")
            if free := {name: value for name, value in design.items() if name not in situation.state.locks}:
                self._journal.commit(asserting.engineer_proposes(situation, free))
        return self.snapshot

    def adopt(self, design: Design, instead: Mapping[str, Fraction | str], watch: Watch = _UNWATCHED) -> Snapshot:
        """Propose a whole design, with some other values in it. A run that holds or locks anything starts again."""
        with self._command():
            if self.snapshot.run.locks or self.snapshot.run.held:
                self.reset()
            return self.propose({**instead, **{n: v for n, v in design.items() if n not in instead}}, watch)

    def take_most_room(self, watch: Watch = _UNWATCHED) -> RoomyDesign | None:
        """Start the run again from the design whose least margin is largest. None if that was cancelled."""
        with self._command():
            analysis = self.solve(watch=watch).analysis
            if analysis is None or analysis.verdict != "feasible" or analysis.design is None:
                raise WorkspaceError("No design is known to meet the constraints, so none has room.")
            roomy = watch.compute(most_room, self.snapshot.study, analysis.design, self.time_limit / 3, watch)
            if watch.cancelled():
                return None
            self.reset()
            self.propose(roomy.design, watch)
        return roomy

    def lock(self, variable: str, watch: Watch = _UNWATCHED) -> Snapshot:
        """Lock a variable at its value. If the engineer's locks leave no design, the run waits and says so."""
        return self._set_lock(variable, True, watch)

    def unlock(self, variable: str, watch: Watch = _UNWATCHED) -> Snapshot:
        return self._set_lock(variable, False, watch)

    # Decisions

    def relax(
        self,
        changes: Sequence[Change],
        *,
        reason: str,
        by: str | None = None,
        menu: Menu | None = None,
        choice: str = "custom",
        partial: bool = False,
        expires: str = "",
        watch: Watch = _UNWATCHED,
    ) -> Snapshot:
        """Lay changes over the study: new values, waivers, wider ranges or freed parameters."""
        with self._turn:
            self._expire()
            decision = self._decision("relax", reason, by)
            study = self.snapshot.study
            decision = replace(decision, amendments=amendments(self.snapshot.written, study, changes))
            decision = replace(decision, choice=choice, expires=expires)
            watch.report(Progress("Checking the relaxation"))
            trial = watch.compute(try_changes, study, changes, watch=watch, start=promised_design(menu, choice))
            if trial.verdict == "paradox" and not partial:
                raise ParadoxRemains(f"{trial.sentence} Nothing was applied.", trial.certified)
            self._journal.become_writer()
            decision = replace(decision, verdict=trial.verdict, certified=trial.certified)
            decision = self._with_menu(decision, menu, watch)
            self._decide(decision)
            return self._after_decision(watch)

    def hand_over(
        self, *, reason: str, to: str = "", by: str | None = None, menu: Menu | None = None, watch: Watch = _UNWATCHED
    ) -> Snapshot:
        """End the run with no design. A relaxation, a withdrawal or a reset takes it up again."""
        with self._command():
            decision = replace(self._decision("hand_over", reason, by), to=to.strip(), choice="hand_over")
            self._decide(self._with_menu(decision, menu, watch))
        return self.snapshot

    def withdraw(self, number: int, *, reason: str, by: str | None = None, watch: Watch = _UNWATCHED) -> Snapshot:
        with self._command():
            target = next((decision for decision in self.snapshot.decisions if decision.number == number), None)
            if target is None or target.action not in ("relax", "hand_over"):
                raise WorkspaceError(f"There is no relaxation or hand-over with the number {number}.")
            if any(d.target == number and d.action in ("withdraw", "expire") for d in self.snapshot.decisions):
                raise WorkspaceError(f"Decision {number} has already ended.")
            self._decide(replace(self._decision("withdraw", reason, by), target=number))
            return self._after_decision(watch)

    def confirm(self, number: int, *, reason: str, by: str | None = None, watch: Watch = _UNWATCHED) -> Snapshot:
        """Put a decision's suspended overrides back in force, on the study as it has been edited or merged."""
        with self._command():
            snapshot = self.snapshot
            changes = [override.amendment.change for override in snapshot.suspended if override.decision == number]
            if not changes:
                raise WorkspaceError(f"Decision {number} has no suspended override.")
            confirmed = amendments(snapshot.written, snapshot.study, changes)
            decision = replace(self._decision("confirm", reason, by), target=number, amendments=confirmed)
            self._decide(decision)
            return self._after_decision(watch)

    # Other features' records

    def records(self, kind: str | None = None) -> tuple[Record, ...]:
        return tuple(record for record in self._journal.records if kind in (None, record.kind))

    def record(self, kind: str, data: Mapping[str, Json], by: str = "") -> Record:
        return self.append([NewRecord(kind, data, by)])[0]

    def append(self, additions: Iterable[NewRecord]) -> tuple[Record, ...]:
        """Write records of kinds that are not the workspace's own. Safe on any thread, even during a command."""
        batch = tuple(additions)
        if taken := KINDS.intersection(new.kind for new in batch):
            raise WorkspaceError(f"Only the workspace writes records of the kind {min(taken)}.")
        return self._journal.append(batch)

    def _show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        if self.on_change:
            self.on_change(snapshot)

    @contextlib.contextmanager
    def _command(self) -> Iterator[None]:
        with self._turn:
            self._journal.become_writer()
            self._expire()
            yield

    def _expire(self) -> None:
        for decision in expiries(self.snapshot.decisions, self.snapshot.digest):
            self._journal.note(decision)

    def _analysis(self, search: DesignSearch, again: bool = False) -> Analysis:
        analysis = self.snapshot.analysis
        if analysis is None or (again and analysis.verdict == "undecided"):
            search.watch.report(Progress("Solving"))
            self._journal.note(analysis := search.analyse())
        return analysis

    def _prepare(self, search: DesignSearch, again: bool = False) -> Analysis:
        before = self._analysis(search)
        if (analysis := search.prepare(before, self.snapshot.run, again)) != before:
            self._journal.note(analysis)
        return analysis

    def _search_again(self, search: DesignSearch) -> None:
        try:
            self._prepare(search, again=True)
        except Interruption as interruption:
            if interruption.outcome == "cancelled":
                raise
            raise WorkspaceError(str(interruption)) from None

    def _situation(self, watch: Watch, stepping: bool = False) -> Situation:
        search = self.search_for(self.snapshot.study, watch)
        analysis = self._prepare(search) if stepping else self._analysis(search)
        return Situation(self.snapshot.study, self.snapshot.graph, analysis, self.snapshot.run, search)

    def _surveyed(self, watch: Watch) -> Situation:
        if self.snapshot.run.stale and self.snapshot.run.outcome != "waiting":
            self._journal.commit(locking.survey(self._situation(watch)))
        return self._situation(watch)

    def _drive(self, steps: Callable[[Situation], Iterable[Step]], watch: Watch) -> Snapshot:
        with self._turn:
            self._expire()
            if faults := self.snapshot.plan_faults:
                raise WorkspaceError("\n".join([f"The tasks of {self.path or 'the study'} cannot run.", *faults]))
            if not self.snapshot.run.ended:
                self._journal.become_writer()
                before = self.snapshot.run.steps
                try:
                    self._take(steps, watch)
                except AuditUnwritable as error:
                    if (taken := self.snapshot.run.steps) == before:
                        raise
                    raise AuditError(f"{error.cause} The run is recorded up to step {taken}, and is kept.") from error
        return self.snapshot

    def _take(self, steps: Callable[[Situation], Iterable[Step]], watch: Watch) -> None:
        try:
            situation = self._situation(watch, stepping=True)
        except Interruption as interruption:
            self._journal.commit(endings.stop(self.snapshot.run, None, interruption.outcome, str(interruption)))
            return
        for step in steps(situation):
            self._journal.commit(step)
            watch.report(Progress(f"Step {self.snapshot.run.steps}"))
        run = self.snapshot.run
        if run.outcome == "converged":
            self.append(record_evidence(situation.study, run.design, self.records(), tool_runner_for(situation.study)))
        elif run.outcome == "paradox" and not self.snapshot.menu and (menu := self._build_menu(watch)):
            self._journal.commit(MenuOffer(menu))

    def _build_menu(self, watch: Watch) -> Menu | None:
        analysis = self.snapshot.analysis
        if not analysis or analysis.verdict != "paradox":
            return None
        watch.report(Progress("Looking for ways out"))
        menu = self.ways_out(self.snapshot.study, watch)
        return None if watch.cancelled() else menu

    def _offer_menu(self, watch: Watch) -> None:
        if not self.snapshot.menu and (menu := self._build_menu(watch)):
            self._journal.note(MenuOffer(menu))

    def _require_variables(self, names: Iterable[str]) -> Study:
        if self.snapshot.run.outcome == "handed_over":
            raise WorkspaceError("The study has been handed over. Withdraw that decision, or reset the run, to go on.")
        for name in names:
            if name not in self.snapshot.study.variables:
                raise WorkspaceError(f"{name} is not a variable of this study.")
        return self.snapshot.study

    def _set_lock(self, variable: str, locked: bool, watch: Watch) -> Snapshot:
        with self._command(), contextlib.suppress(Interruption):
            study, run = self._require_variables([variable]), self.snapshot.run
            present = run.locks.get(variable)
            if (not (present and present.manual)) if locked else present:
                self._journal.commit(locking.lock_by_hand(study, run, variable, locked))
                self._surveyed(watch)
        return self.snapshot

    def _decision(self, action: Action, reason: str, by: str | None) -> Decision:
        return Decision(
            number=len(self.snapshot.decisions) + 1,
            action=action,
            by=person(by),
            at=stamp(now()),
            reason=required_reason(reason),
            study=self.snapshot.digest,
        )

    def _with_menu(self, decision: Decision, menu: Menu | None, watch: Watch) -> Decision:
        with contextlib.suppress(Interruption):
            conflicts = self._analysis(self.search_for(self.snapshot.study, watch)).conflicts
            decision = replace(decision, conflicts=conflicts, menu=menu or self._build_menu(watch))
        if watch.cancelled():
            raise WorkspaceError("The decision was cancelled, and nothing was applied.")
        return decision

    def _decide(self, decision: Decision) -> None:
        self._journal.commit(admit(self.snapshot.written, decision) if self.path else decision)

    def _after_decision(self, watch: Watch) -> Snapshot:
        """The decision stands whatever happens here: the next step does the same work if this is cut short."""
        with contextlib.suppress(Interruption, AuditError):
            if self.snapshot.run.stale:
                self._surveyed(watch)
        return self.snapshot
