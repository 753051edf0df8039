"""Verdicts on random studies with a planted answer: `python tests/benchmarks/planted.py [COUNT]`.

Half have a planted design and half a planted conflict. The default of 10,000 takes a few minutes of CPU.
"""

import multiprocessing
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.solver.planted import effort, planted
from workbench.solver.verdicts import decide

EFFORT = 3000
"""Checks for a cancel: about a second's work."""


def outcome(seed):
    case = planted(seed)
    verdict = decide(case.study, 600, watch=effort(EFFORT)).verdict
    if verdict not in (case.verdict, "undecided"):
        print(f"Seed {seed} is {case.verdict}, and was called {verdict}.", file=sys.stderr)
    return case.verdict, "right" if verdict == case.verdict else "undecided" if verdict == "undecided" else "wrong"


def main(count=10_000):
    with multiprocessing.get_context("spawn").Pool() as pool:
        counts = Counter(pool.imap_unordered(outcome, range(count), chunksize=50))
    print("| Planted | Right | Wrong | Undecided |\n| --- | --- | --- | --- |")
    for title, verdict in (("A design", "feasible"), ("A conflict", "paradox")):
        print(f"| {title} |", *[f"{counts[verdict, result]:,} |" for result in ("right", "wrong", "undecided")])
    return int(any(result == "wrong" for _, result in counts))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
