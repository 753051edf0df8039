"""The loop's search in a study with simulators. A tool can yield a design or "undecided", and never a paradox."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from workbench.formulas.decimals import round_to
from workbench.formulas.tree import Compare, Negate, Number, names_in
from workbench.loop.proposers import Interruption
from workbench.loop.search import STEP_SECONDS, DesignSearch
from workbench.loop.state import Analysis, RunState, Sample
from workbench.simulators.errors import Cancelled, Unavailable, UnknownResult, Untrusted
from workbench.solver.analysis.best import best_design
from workbench.solver.results import Bounds, Optimum, SolverAnswer
from workbench.solver.watch import Progress, Watch
from workbench.study.assertions import Measured, accepts, measure
from workbench.study.findings import Assessment
from workbench.study.model import NOMINAL, Constraint, Design, Study, StudyObjective
from workbench.study.ordering import assess_in_order, prerequisites
from workbench.wording import listed

if TYPE_CHECKING:
    from workbench.loop.probing import Probe
    from workbench.simulators.runner import ToolRunner

MAX_RUNS = 120


class ToolSearch(DesignSearch):
    """It searches only after `prepare`, which a step or a run calls. Until then it runs tools just to check designs."""

    def __init__(
        self,
        study: Study,
        tool_runner: ToolRunner,
        attested: Callable[[Design, str], bool],
        time_limit: float,
        watch: Watch,
        max_runs: int = MAX_RUNS,
    ) -> None:
        super().__init__(study, tool_runner.known, time_limit, watch)
        self.tool_runner, self._attested, self._max_runs = tool_runner, attested, max_runs
        self._design_exists = False
        self._locked_by_hand: Design = {}

    def prepare(self, analysis: Analysis, state: RunState, again: bool = False) -> Analysis:
        slow = [name for name in self.study.blocking if self.study.needs_simulator(name)]
        if analysis.verdict == "paradox" or analysis.rejected or not (slow or self._objective_is_simulated):
            return super().prepare(analysis, state)
        self._require_tools(slow, state.design)
        if analysis.design is None or not self.accepts(analysis.design, self.study.blocking):
            under_way = state.steps and state.outcome is None
            if again or analysis.design is not None or not (analysis.samples and under_way):
                analysis = self._explore(analysis, state)
        if analysis.design is not None and self.study.objective and not analysis.optimum:
            analysis = self._pursue(self.study.objective, analysis)
        self._design_exists = analysis.verdict == "feasible"
        self._locked_by_hand = {name: lock.value for name, lock in state.locks.items() if lock.manual}
        return analysis

    def find(self, constraints: Sequence[str], fixed: Design, starts: Sequence[Design]) -> SolverAnswer:
        if not any(map(self.study.needs_simulator, constraints)):
            return super().find(constraints, fixed, starts)
        if self.accepts(present := {**starts[0], **fixed}, constraints):
            return SolverAnswer("feasible", present)
        # The designs known to pass come last among the starts, and are the best to search from.
        answer = super().find(constraints, fixed, starts[::-1])
        start = answer.attempt.nearest if answer.attempt and answer.attempt.cause == "simulator" else None
        if start is None or not self._design_exists:
            return answer
        # A proposal can give way to the known design, so it is worth one check. The engineer's locks cannot.
        pinned = fixed if fixed == self._locked_by_hand else start
        best, _ = self._probe(constraints, pinned, start)
        return SolverAnswer("feasible", best.design) if best and best.assessment.passed else SolverAnswer("undecided")

    def assess(self, design: Design, constraints: Iterable[str] | None = None) -> Assessment:
        return self.assess_all([design], None if constraints is None else tuple(constraints))[0]

    def assess_all(self, designs: Sequence[Design], constraints: Sequence[str] | None) -> list[Assessment]:
        try:
            return self.tool_runner.settle(lambda measured: [self._in_order(d, constraints, measured) for d in designs])
        except Cancelled:
            raise Interruption("cancelled", "The run was cancelled, and its simulator stopped.") from None

    def accepts(self, design: Design, constraints: Sequence[str]) -> bool:
        if not any(map(self.study.needs_simulator, constraints)):
            return super().accepts(design, constraints)
        found = self._in_order(design, constraints, self.tool_runner.known)
        return not found.out_of_range and all(finding.status == "pass" for finding in found.findings.values())

    def solve_formulas(self, constraints: Sequence[str], start: Design, bounds: Bounds) -> Design | None:
        seconds = min(self.time_limit, STEP_SECONDS)
        answer = self._solver.decide(seconds, constraints=constraints, bounds=bounds, start=start, watch=self.watch)
        self.check_cancelled()
        return answer.design

    @property
    def _objective_reads(self) -> tuple[str, ...]:
        goal = self.study.objective
        return self.study.closure(names_in(goal.measure.expression)) if goal else ()

    @property
    def _objective_is_simulated(self) -> bool:
        return not self.study.simulated.keys().isdisjoint(self._objective_reads)

    def _pursue(self, goal: StudyObjective, analysis: Analysis) -> Analysis:
        """Improve a design that passes. The formulas alone give the bound, and settle what no tool reads."""
        from workbench.loop.probing import Prober
        from workbench.loop.surrogate import COST, SurrogateLandscape

        assert analysis.design is not None
        design, sign, bound = analysis.design, 1 if goal.sense == "minimise" else -1, None
        cost = goal.measure.expression if sign > 0 else Negate(goal.measure.expression)
        finite = Compare("<=", cost, Number(Fraction(10**90)))
        entry = Constraint(name=COST, assertion="", expression=finite, cases=(NOMINAL,), stack="none")
        aimed = replace(self.study, constraints={**self.study.constraints, COST: entry})
        search = ToolSearch(aimed, self.tool_runner, self._attested, self.time_limit, self.watch, self._max_runs)
        access = _ToolAccess(search, aimed.blocking, {}, self._max_runs)
        formulas = [name for name in self.study.blocking if not self.study.needs_simulator(name)]

        def settled(bounds: Bounds) -> tuple[Optimum, bool]:
            best = best_design(
                self._solver, STEP_SECONDS, start=design, bounds=bounds, constraints=formulas, watch=self.watch
            )
            return best, best.design is not None and any(found.passed for found in access.judge([best.design]))

        samples, passes = analysis.samples, False
        if not self._objective_is_simulated:
            ideal, passes = settled({})
            design, bound = ideal.design if ideal.design and passes else design, ideal.bound
        if not passes:
            prober = Prober(landscape := SurrogateLandscape(aimed, aimed.blocking, {}, design), access, design)
            if (first := prober.search()) and first.assessment.passed:
                design = prober.improve(first).design
            samples += tuple(Sample(probe.design, probe.assessment.passed) for probe in prober.probes[1:])
            if not self._objective_is_simulated:
                probed = (axis.variable.name for axis in landscape.axes[: landscape.probed])
                rest, passes = settled({name: (design[name], design[name]) for name in probed})
                design = rest.design if rest.design and passes else design
        number = measure(self.study, design, goal.measure, self.tool_runner.known)
        value = None if number is None else round_to(Fraction(repr(number)), 12, "up" if sign > 0 else "down")
        return replace(analysis, design=design, samples=samples, optimum=Optimum("feasible", design, value, bound))

    def _in_order(self, design: Design, constraints: Sequence[str] | None, measured: Measured) -> Assessment:
        return assess_in_order(self.study, design, constraints, measured, partial(self._attested, design))

    def _require_tools(self, constraints: Sequence[str], design: Design) -> None:
        study, needed = self.study, prerequisites(self.study, constraints)
        reads = [read for name in needed if name in study.constraints for read in study.reads(name)]
        reads += self._objective_reads
        for simulator in {study.simulated[n].name: study.simulated[n] for n in reads if n in study.simulated}.values():
            tool = self.tool_runner.tool(simulator)
            try:
                self.tool_runner.require_ready(tool)
                self.tool_runner.require_known_results(tool)
            except Unavailable as error:
                raise Interruption("failed", f"The simulator {tool.name} cannot run: {error}.") from None
            except Untrusted as error:
                raise Interruption("waiting", f"The simulator {tool.name} may not run: {error}") from None
            except UnknownResult as error:
                raise Interruption("unknown_result", f"Of the simulator {tool.name}, {error}") from None
        if words := [name for name in needed if name in study.unchecked and not self._attested(design, name)]:
            raise Interruption("waiting", f"No simulator runs until {listed(words)} has been attested.")

    def _explore(self, analysis: Analysis, state: RunState) -> Analysis:
        blocking = self.study.blocking
        formulas = [name for name in blocking if not self.study.needs_simulator(name)]
        start = self._decide(formulas, {}, analysis.design or state.design, self.time_limit).design
        if start is None:
            return analysis if analysis.design is None else self.analyse()
        best, probes = self._probe(blocking, {}, start)
        samples = tuple(Sample(probe.design, probe.assessment.passed) for probe in probes)
        if best and best.assessment.passed:
            return Analysis("feasible", best.design, samples=samples)
        return Analysis("undecided", note=_excuse(best, len(probes)), samples=samples)

    def _probe(self, constraints: Sequence[str], fixed: Design, start: Design) -> tuple[Probe | None, list[Probe]]:
        from workbench.loop.probing import Prober
        from workbench.loop.surrogate import SurrogateLandscape

        landscape = SurrogateLandscape(self.study, constraints, fixed, start)
        prober = Prober(landscape, _ToolAccess(self, constraints, fixed, self._max_runs), start)
        return prober.search(), prober.probes


class _ToolAccess:
    def __init__(self, search: ToolSearch, constraints: Sequence[str], fixed: Design, limit: int) -> None:
        self.known: Measured = search.tool_runner.known
        self._search, self._constraints, self._limit = search, constraints, limit
        self._formulas = [name for name in constraints if not search.study.needs_simulator(name)]
        self._pinned = {name: (value, value) for name, value in fixed.items()}

    def admit(self, design: Design, bounds: Bounds | None) -> Design | None:
        if bounds is None:
            return design if accepts(self._search.study, design, self._formulas) else None
        return self._search.solve_formulas(self._formulas, design, {**bounds, **self._pinned})

    def judge(self, designs: Sequence[Design]) -> Sequence[Assessment]:
        search = self._search
        search.check_cancelled()
        spent = len(search.tool_runner.started)
        search.watch.report(Progress(f"Searching through the simulators: {spent} runs"))
        search.tool_runner.limit = self._limit
        try:
            found = search.assess_all(designs, self._constraints)
        finally:
            search.tool_runner.limit = None
        # Of a batch that was cut short, only the designs that were checked in full count.
        return list(takewhile(_is_complete, found)) if search.tool_runner.over_limit else found


def _is_complete(assessment: Assessment) -> bool:
    return all(finding.status != "error" for finding in assessment.findings.values())


def _excuse(best: Probe | None, tried: int) -> str:
    if best is None:
        return "The budget of simulator runs is too small to check one design."
    if best.broken:
        finding = best.assessment.findings[best.assessment.unmet[0]]
        return f"{finding.constraint} gave an error. {finding.message}"
    return (
        f"None of the {tried} designs tried through the simulators passed, which does not prove that none exists. "
        f"The nearest miss does not meet {listed(best.assessment.unmet)}."
    )
