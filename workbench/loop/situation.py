"""A run at one moment, with the questions that every kind of step asks of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.loop.graph import TaskGraph
from workbench.loop.schedule import unlocked
from workbench.loop.search import DesignSearch
from workbench.loop.state import SETTLED, Analysis, RunState
from workbench.solver.results import SolverAnswer
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Design, Study


@dataclass(frozen=True)
class Situation:
    study: Study
    graph: TaskGraph
    analysis: Analysis
    state: RunState
    search: DesignSearch

    @cached_property
    def goal(self) -> tuple[str, ...]:
        """What a design must meet to justify a lock: everything or, in a paradox, the rest and what is held."""
        if self.analysis.verdict != "paradox":
            return self.study.blocking
        wanted = self.state.held.union(self.analysis.rest)
        return tuple(name for name in self.study.blocking if name in wanted)

    @cached_property
    def fixed(self) -> Design:
        """The values that the unsettled tasks must work with."""
        state = self.state
        settled = (node for node in self.graph.tasks.values() if state.tasks[node.name].stage in SETTLED)
        return self.values([*state.locks, *(name for node in settled for name in node.variables)])

    @cached_property
    def contested(self) -> frozenset[str]:
        """The variables that some conflict rests on."""
        return frozenset(name for entry in self.analysis.conflicting for name in self.study.variables_of(entry))

    def values(self, variables: Iterable[str]) -> Design:
        return {name: self.state.design[name] for name in variables}

    def movable(self, task: str) -> tuple[str, ...]:
        return unlocked(self.state, self.graph.tasks[task].variables)

    def due(self, task: str) -> tuple[str, ...]:
        """The task's own constraints, and any others that its variables are the last to decide."""
        node = self.graph.tasks[task]
        return tuple(dict.fromkeys([*node.constraints, *self.decided_by(node.variables)]))

    def decided_by(self, variables: Iterable[str]) -> tuple[str, ...]:
        own = set(variables)
        known = own.union(self.fixed)
        return tuple(
            name
            for name in self.study.constraints
            if not own.isdisjoint(reads := self.study.variables_of(name)) and known.issuperset(reads)
        )

    def unmet(self, constraints: Iterable[str], findings: Mapping[str, ConstraintFinding]) -> tuple[str, ...]:
        """The blocking ones that do not pass, fatal ones first."""
        failing = [name for name in constraints if findings[name].blocking and findings[name].status != "pass"]
        return tuple(sorted(failing, key=lambda name: self.study.constraints[name].severity != "fatal"))

    def extend(self, fixed: Design, constraints: Sequence[str] | None = None) -> SolverAnswer:
        """Look for a full design with these values that meets the goal, trying the known designs first."""
        starts = [self.state.design, *filter(None, (self.state.witness, self.analysis.design))]
        return self.search.find(self.goal if constraints is None else constraints, fixed, starts)

    def findings_at(self, design: Design, wanted: Iterable[str]) -> Mapping[str, ConstraintFinding]:
        """Check the wanted constraints that have no finding yet, and every finding that the design outdates."""
        known = self.state.findings
        moved = {name for name, value in design.items() if value != self.state.design[name]}
        # A tool's result also rests on its files, on trust and on the gate. Asking again costs only a look-up.
        names = [name for name in wanted if name not in known or self.study.needs_simulator(name)]
        names += [name for name in known if not moved.isdisjoint(self.study.variables_of(name))]
        return self.search.assess(design, dict.fromkeys(names)).findings if names else {}

    def outputs_at(self, design: Design) -> Mapping[str, float | None]:
        """The unknown, derived and simulated values that differ from the recorded ones."""
        values, known = self.search.values(design), self.state.outputs
        names = (*self.study.unknowns, *self.study.derived, *self.study.simulated)
        return {n: values.get(n) for n in names if n not in known or known[n] != values.get(n)}

    def news(self, witness: Design | None) -> Design:
        """The part of a witness that the state does not have yet."""
        return {name: value for name, value in (witness or {}).items() if self.state.witness.get(name) != value}
