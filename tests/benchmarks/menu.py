"""The reactor's verdict, conflicts and full menu, against bare numpy on a 512 x 512 grid of the same formulas."""

import statistics
import time
from pathlib import Path

import numpy as np

from workbench.negotiation.builder import build_menu
from workbench.solver.conflicts.minimal import find_conflicts
from workbench.solver.verdicts import decide
from workbench.study.reader import load

REACTOR = Path(__file__).parents[1] / "cases" / "studies" / "flow_reactor.yaml"
RUNS = 15
TARGET = 20


def bare_numpy():
    kelvin, seconds = np.meshgrid(np.linspace(293.15, 473.15, 512), np.linspace(1, 600, 512))
    rate = 2.5e8 * np.exp(-72000 / (8.314 * kelvin))
    conversion = 1 - np.exp(-rate * seconds)
    flow = np.pi * 0.002**2 / 4 * 12 / seconds
    return (
        (conversion >= 0.95)
        & (0.35 * rate**2 * seconds <= 0.02)
        & (kelvin <= 423.15)
        & (seconds <= 120)
        & (flow * 2000 * conversion * 0.2 >= 5 / 86400)
        & (flow * 2000 * conversion * 85000 <= 1508)
        & (128 * 0.0008 * flow * 12 / (np.pi * 0.002**4) <= 15e5)
    )


def timed(work, *arguments, **settings):
    started = time.thread_time()
    return work(*arguments, **settings), 1000 * (time.thread_time() - started)


def one_run():
    study = load(REACTOR)
    answer, verdict_time = timed(decide, study)
    conflicts, conflicts_time = timed(find_conflicts, study, core=answer.core)
    menu, menu_time = timed(build_menu, study, conflicts)
    assert menu.complete
    return verdict_time, conflicts_time, menu_time, verdict_time + conflicts_time + menu_time


def main():
    one_run()  # Imports are start-up time, which has a benchmark of its own.
    grid = statistics.median(timed(bare_numpy)[1] for _ in range(RUNS))
    stages = map(statistics.median, zip(*(one_run() for _ in range(RUNS)), strict=True))
    print(f"| Reactor, median of {RUNS} runs | CPU time (ms) | Times bare numpy |\n| --- | --- | --- |")
    names = ("Bare numpy, 512 x 512", "Verdict", "All conflicts", "Full menu", f"All three (target: {TARGET})")
    for name, milliseconds in zip(names, (grid, *stages), strict=True):
        print(f"| {name} | {milliseconds:.1f} | {milliseconds / grid:.1f} |")


if __name__ == "__main__":
    main()
