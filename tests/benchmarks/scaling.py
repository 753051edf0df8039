"""Time and memory of `decide` on chains of 100, 1,000 and 10,000 variables: `python tests/benchmarks/scaling.py`.

Each study is solved in a fresh process. Memory is that whole process's peak, reading the study included.
"""

import gc
import multiprocessing
import resource
import sys
import time
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.solver.problems import chain
from workbench.solver.verdicts import decide

LENGTHS = (100, 1_000, 10_000)
KINDS = [(conflict, verdict) for conflict in ("local", "long", "cycle") for verdict in ("paradox", "feasible")]


def measure(length, conflict, expected):
    decide(chain(40, conflict, expected))
    times = []
    for _ in range(7 if length < LENGTHS[-1] else 3):
        study = chain(length, conflict, expected)
        gc.collect()
        started = time.process_time()
        verdict = decide(study, 300).verdict
        times.append(time.process_time() - started)
        assert verdict == expected, f"{conflict} chain of {length}: {verdict}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return sorted(times)[len(times) // 2], peak / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    print("| Chain |", *[f"{length:,} variables |" for length in LENGTHS], "Largest step in time | In memory |")
    print("| --- " * (len(LENGTHS) + 3) + "|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for kind in KINDS:
            figures = [pool.apply(measure, (length, *kind)) for length in LENGTHS]
            cells = [f"{seconds * 1e3:,.0f} ms, {megabytes:.0f} MB |" for seconds, megabytes in figures]
            steps = [max(b / a for a, b in pairwise(column)) for column in zip(*figures, strict=True)]
            print(f"| {', '.join(kind)} |", *cells, *[f"{step:.1f} × |" for step in steps], flush=True)


if __name__ == "__main__":
    main()
