"""Maps and stepped tables of growing size: a design, the best design, and a certified paradox just past the best."""

import math
import random
import time

from tests.solver.problems import study_of
from workbench.solver.certification import certify
from workbench.solver.verdicts import Solver

LIMIT = 10


def engine(size, noise=0.0, empty=False, lookup="linear"):
    """The best efficiency of an engine that gives at least 40 kW. The map has two hills, and a full-load line."""
    chance = random.Random(size)
    speeds = [round(1000 + 5000 * n / (size - 1), 1) for n in range(size)]
    torques = [round(20 + 230 * n / (size - 1), 1) for n in range(size)]

    def cell(speed, torque):
        u, v = speed / 6000, torque / 250
        hills = 12 * math.exp(-((u - 0.3) ** 2 + (v - 0.6) ** 2) * 9) + 7 * math.exp(
            -((u - 0.8) ** 2 + (v - 0.9) ** 2) * 30
        )
        return "-" if empty and v > 0.9 - 2 * (u - 0.7) ** 2 else round(24 + hills + chance.gauss(0, noise), 2)

    table = {"inputs": ["rpm", "N*m"], "output": "%", "rows": speeds, "columns": torques, "lookup": lookup}
    table["values"] = [[cell(speed, torque) for torque in torques] for speed in speeds]
    variables = {"speed": {"range": [1000, 6000], "unit": "rpm"}, "torque": {"range": [20, 250], "unit": "N*m"}}
    return variables, ["speed * torque >= 40 [kW]"], table, {"formula": "t(speed, torque)", "unit": "%"}, "[%]"


def stock(size, lookup):
    """The best rating for its size and price, of a long price list."""
    chance = random.Random(size)
    points = [[round(5 + 0.1 * n, 1), round(20 + 0.02 * n**1.3 + chance.uniform(0, 8), 2)] for n in range(size)]
    variables = {"d": {"range": [5, points[-1][0]], "unit": "mm"}, "n": {"range": [1, 9]}}
    measure = {"formula": "n * (d / 1 [mm])^0.8 / t(d)"}
    return variables, ["n * d <= 300 [mm]"], {"input": "mm", "points": points, "lookup": lookup}, measure, ""


PROBLEMS = {
    "20 x 20": engine(20),
    "20 x 20, noisy": engine(20, 0.3),
    "20 x 20, with empty cells": engine(20, 0.3, empty=True),
    "20 x 20, stepped": engine(20, 0.3, lookup="below"),
    "50 x 50": engine(50),
    "50 x 50, noisy, with empty cells": engine(50, 0.3, empty=True),
    "200 x 200, noisy": engine(200, 0.3),
    "1,000 rows, below": stock(1000, "below"),
    "1,000 rows, above": stock(1000, "above"),
    "1,000 rows, linear": stock(1000, "linear"),
}


def timed(action, *arguments):
    start = time.process_time()
    return action(*arguments), f"{time.process_time() - start:.2f} s"


def row(variables, constraints, table, measure, unit):
    def study(*more):
        return study_of(variables, [*constraints, *more], tables={"t": table}, derived={"f": measure})

    best, optimising = timed(Solver(study()).optimise, "f", "maximise", LIMIT)
    near, past = (study(f"f >= {float(best.value) * share:.6f} {unit}") for share in (0.999, 1.001))
    (found, finding), (refuted, refuting) = (timed(Solver(each).decide, LIMIT) for each in (near, past))
    certificate, certifying = timed(certify, past, LIMIT)
    outcomes = best.tight, found.verdict == "feasible", refuted.verdict == "paradox", certificate
    times = optimising, finding, refuting, certifying
    return " | ".join(text if done else f"not in {text}" for text, done in zip(times, outcomes, strict=True))


def main():
    row(*engine(5))  # Imports what the solver needs.
    print("| Table | Best design | Design | Paradox | Certificate |\n| --- | --- | --- | --- | --- |")
    for name, problem in PROBLEMS.items():
        print(f"| {name} | {row(*problem)} |", flush=True)


if __name__ == "__main__":
    main()
