"""A 50-point sweep of the reactor's best conversion on one core, against solving each point by itself."""

import statistics
from dataclasses import replace

from tests.benchmarks.menu import REACTOR, timed
from workbench.curves.parallel import ParallelSolver
from workbench.curves.quantities import goal_named
from workbench.curves.spans import parse_stretch, positions
from workbench.curves.sweeps import sweep
from workbench.reports.solution import solve
from workbench.solver.analysis.best import best_design
from workbench.solver.certification import checked
from workbench.solver.verdicts import Solver, decide
from workbench.solver.watch import Watch
from workbench.study.assertions import values_by_case
from workbench.study.reader import load
from workbench.study.values import with_values

POINTS, RUNS = 50, 3
SWEEPS = ("max_residence_time=120..400", "side_reaction=0.05..0.3")


def swept(study, stretch):
    with ParallelSolver(cores=1) as parallel:
        return sweep(study, stretch, study.objective, parallel, POINTS)


def solved(study, stretch):
    return [solve(with_values(study, {stretch.name: at}), 30, Watch()) for at in positions(study, stretch, POINTS)]


def bare(study, stretch):
    """Only what a point of the sweep holds: no limiters, ranges or ways out."""
    for at in positions(study, stretch, POINTS):
        own = with_values(study, {stretch.name: at})
        if design := checked(own, decide(own), 30, Watch()).design:
            values_by_case(own, best_design(Solver(own), start=design).design)


def main():
    study = load(REACTOR)
    study = replace(study, objective=goal_named(study, "conversion", "maximise"))
    print(
        "| Varied | Sweep (ms) | 50 solves (ms) | Their checked verdicts and best designs alone (ms) |\n|"
        + " --- |" * 4
    )
    for text in SWEEPS:
        stretch = parse_stretch(study, text)
        for point, alone in zip(swept(study, stretch).points, solved(study, stretch), strict=True):
            assert point.verdict == alone.answer.verdict
            assert not alone.optimum or abs(point.optimum.value / alone.optimum.value - 1) < 2e-5
        times = [statistics.median(timed(w, study, stretch)[1] for _ in range(RUNS)) for w in (swept, solved, bare)]
        print(f"| `{text}` | " + " | ".join(f"{each:.0f}" for each in times) + " |")


if __name__ == "__main__":
    main()
