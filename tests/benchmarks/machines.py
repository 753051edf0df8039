"""The cooling loop's verdicts and menu, against the reactor's full menu."""

import statistics
import time
from pathlib import Path

from workbench.negotiation.builder import build_menu
from workbench.solver.verdicts import decide
from workbench.study.reader import load

STUDIES = Path(__file__).parents[1] / "cases" / "studies"
COOLING = STUDIES / "machines" / "cooling_loop.yaml"
RUNS = 7
TARGET = 20
WORK = {
    "Reactor, full menu": (build_menu, STUDIES / "flow_reactor.yaml", {}),
    f"Cooling loop, verdict (target: {TARGET})": (decide, COOLING, {}),
    "The same at 4.40 kW, just a paradox": (decide, COOLING, {"max_power": "4.40 kW"}),
    "The same at 4.42 kW, just feasible": (decide, COOLING, {"max_power": "4.42 kW"}),
    "Cooling loop, full menu": (build_menu, COOLING, {}),
}


def timed(work, path, values):
    study, started = load(path, values), time.thread_time()
    work(study)
    return 1000 * (time.thread_time() - started)


def main():
    # In turns, so that a drift in the machine's speed falls on all alike. The first turn pays for imports.
    turns = [[timed(*each) for each in WORK.values()] for _ in range(RUNS + 1)][1:]
    medians = [statistics.median(times) for times in zip(*turns, strict=True)]
    print(f"| Median of {RUNS} runs | CPU time (ms) | Times the reactor's menu |\n| --- | --- | --- |")
    for name, milliseconds in zip(WORK, medians, strict=True):
        print(f"| {name} | {milliseconds:.0f} | {milliseconds / medians[0]:.2f} |")


if __name__ == "__main__":
    main()
