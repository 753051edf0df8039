"""Time and memory of `decide` on chains of 100, 1,000 and 10,000 variables: `python tests/benchmarks/scaling.py`.

Each kind of chain gets a fresh process. Memory is that whole process's peak, reading the study included.
"""

import gc
import multiprocessing
import resource
import statistics
import sys
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.solver.problems import chain
from workbench.solver.verdicts import decide

LENGTHS = (100, 1_000, 10_000)
KINDS = [(conflict, verdict) for conflict in ("local", "long", "cycle") for verdict in ("paradox", "feasible")]


def seconds(study, expected):
    study = replace(study)  # a copy remembers nothing of an earlier solve
    gc.collect()
    started = time.process_time()
    verdict = decide(study, 300).verdict
    assert verdict == expected, verdict
    return time.process_time() - started


def measure(conflict, expected):
    """Each length's mean time, and the process's peak memory once it has first solved that length."""
    studies, peaks, times = [], [], [[] for _ in LENGTHS]
    for length in LENGTHS:
        studies.append(chain(length, conflict, expected))
        seconds(studies[-1], expected)
        peaks.append(
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        )
    gc.freeze()
    # A shared processor's speed drifts from second to second, so the lengths take turns.
    for index in ([0, 0, 0, 1] * 3 + [2]) * 2 + [0, 0, 0, 1] * 3:
        times[index].append(seconds(studies[index], expected))
    return list(zip(map(statistics.mean, times), peaks, strict=True))


def main():
    print("| Chain |", *[f"{length:,} variables |" for length in LENGTHS], "Largest step in time | In memory |")
    print("| --- " * (len(LENGTHS) + 3) + "|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for kind in KINDS:
            figures = pool.apply(measure, kind)
            cells = [f"{mean * 1e3:,.0f} ms, {megabytes:.0f} MB |" for mean, megabytes in figures]
            steps = [max(b / a for a, b in pairwise(column)) for column in zip(*figures, strict=True)]
            print(f"| {', '.join(kind)} |", *cells, *[f"{step:.1f} × |" for step in steps], flush=True)


if __name__ == "__main__":
    main()
