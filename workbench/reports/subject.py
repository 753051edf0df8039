"""The facts that a report states. Whatever the record lacks is worked out here, and written nowhere."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from workbench.loop.search import VERDICT_SECONDS, DesignSearch
from workbench.loop.state import Analysis
from workbench.negotiation.builder import build_menu
from workbench.solver.analysis.limiters import Limiter, find_limiters
from workbench.solver.watch import Progress, Watch
from workbench.study.assertions import Measured, accepts, assess
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Design, Study
from workbench.wording import listed
from workbench.workspace.bundles.opening import OpenedRecording
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.review.notes import ReviewNote, notes_of
from workbench.workspace.review.recording import Recording
from workbench.workspace.signoff.obligations import Summary, summarise
from workbench.workspace.simulators import known_results
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.workspace import Workspace

Origin = Literal["converged", "on show", "solver", "last tried", "rest", "start"]
_UNWATCHED = Watch()


@dataclass(frozen=True, slots=True)
class ReportFacts:
    snapshot: Snapshot
    """With the verdict and, for a paradox, the menu."""
    analysis: Analysis
    design: Design
    origin: Origin
    """Where the design comes from. Only a `converged`, an `on show` or a `solver` design meets the requirements."""
    findings: Mapping[str, ConstraintFinding]
    """At that design. A constraint that needs a simulator has one only if the run recorded it."""
    recording: Recording
    notes: tuple[ReviewNote, ...]
    summary: Summary | None
    """None for a bundle or a lone audit file, which lack the tools' and the team's files."""
    limiters: tuple[Limiter, ...] = ()
    measured: Measured | None = None
    """The simulators' results that are already known. Nothing is run for a report."""

    @property
    def study(self) -> Study:
        return self.snapshot.study


def of_workspace(
    workspace: Workspace, time_limit: float = VERDICT_SECONDS, watch: Watch = _UNWATCHED, shown: Design | None = None
) -> ReportFacts:
    """`shown` is the design in the window. If it passes, the report is on it and not on one of the solver's."""
    summary = summarise(workspace)
    recording = Recording(workspace.records()[: summary.records])
    return _gather(
        summary.snapshot, recording, notes_of(recording, recording.records), summary, time_limit, watch, shown
    )


def of_review(review: OpenedRecording, time_limit: float = VERDICT_SECONDS, watch: Watch = _UNWATCHED) -> ReportFacts:
    """A report on another's recording takes no paradox on trust, and proves it again."""
    if not review.recording.stops:
        raise WorkspaceError(f"{review.name} holds no study to report on.")
    snapshot = review.recording.snapshot(-1)
    if analysis := snapshot.analysis:
        # A proved bound is a paradox too.
        snapshot = replace(
            snapshot, analysis=None if analysis.verdict == "paradox" else replace(analysis, optimum=None)
        )
    return _gather(snapshot, review.recording, review.notes(), None, time_limit, watch)


def _stale_results(summary: Summary | None) -> set[str]:
    """The constraints whose simulator, or its files, changed after it ran, or has since given another answer."""
    if summary is None or summary.snapshot.run.outcome != "converged":
        return set()
    study = summary.snapshot.study
    simulated = (summary.obligations[name] for name in study.blocking if study.needs_simulator(name))
    return {each.name for each in simulated if each.record and each.state != "satisfied"}


def _gather(
    snapshot: Snapshot,
    recording: Recording,
    notes: tuple[ReviewNote, ...],
    summary: Summary | None,
    time_limit: float,
    watch: Watch,
    shown: Design | None = None,
) -> ReportFacts:
    study, run, analysis = snapshot.study, snapshot.run, snapshot.analysis
    computed = [name for name in study.constraints if not study.needs_simulator(name)]

    def passes(design: Design | None) -> bool:
        return design is not None and accepts(study, design, [name for name in computed if name in study.blocking])

    converged = run.outcome == "converged" and passes(run.design)
    on_show = not study.simulators and shown is not None and shown.keys() == study.variables.keys() and passes(shown)
    stale = _stale_results(summary)
    if converged and stale:
        note = f"The simulator's results for {listed(sorted(stale))} no longer hold. Re-check them, then report again."
        analysis = Analysis("undecided", note=note)
    elif converged or on_show:
        analysis = Analysis(
            "feasible", run.design if converged else shown, optimum=analysis.optimum if analysis else None
        )
    elif not analysis or not (analysis.verdict == "paradox" or passes(analysis.design)):
        watch.report(Progress("Solving"))
        analysis = DesignSearch(study, time_limit=time_limit, watch=watch).analyse()
    analysis = DesignSearch(study, watch=watch).check_proof(analysis, time_limit) if analysis.unchecked else analysis
    limiters: tuple[Limiter, ...] = ()
    if analysis.verdict == "feasible" and study.objective and analysis.design is not None and not study.simulators:
        analysis = _with_best(study, analysis, converged or on_show, time_limit, watch)
        limiters = (
            watch.compute(find_limiters, study, analysis.optimum, time_limit / 6, watch) if analysis.optimum else ()
        )
    menu = None
    if analysis.verdict == "paradox":
        watch.report(Progress("Looking for ways out"))
        menu = snapshot.menu or watch.compute(build_menu, study, time_limit=time_limit, watch=watch)

    origin: Origin
    if analysis.verdict == "feasible" and analysis.design is not None:
        design, origin = analysis.design, "converged" if converged else "on show" if on_show else "solver"
    elif run.steps:
        design, origin = run.design, "last tried"
    elif analysis.design and analysis.rest:
        design, origin = analysis.design, "rest"
    else:
        design, origin = run.design, "start"
    recorded = run.findings if design == run.design and not run.stale else {}
    recorded = {name: finding for name, finding in recorded.items() if name not in stale}
    findings = {**recorded, **assess(study, design, computed).findings}
    snapshot = replace(snapshot, analysis=analysis, menu=menu)
    measured = known_results(study) if summary else None
    return ReportFacts(snapshot, analysis, design, origin, findings, recording, notes, summary, limiters, measured)


def _with_best(study: Study, analysis: Analysis, chosen: bool, time_limit: float, watch: Watch) -> Analysis:
    """The report is on the best design, unless the run or the engineer has chosen another."""
    best = analysis.optimum
    if best is None or best.design is None or not accepts(study, best.design):
        assert analysis.design is not None
        best = DesignSearch(study, time_limit=time_limit, watch=watch).find_best(analysis.design)
    return replace(analysis, design=analysis.design if chosen else best.design or analysis.design, optimum=best)
