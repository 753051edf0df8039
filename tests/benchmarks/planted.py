"""Verdicts on random studies with a planted answer: `python tests/benchmarks/planted.py [[FIRST] END] [--log FILE]`.

It takes the seeds from FIRST up to END, 10,000 by default, which is a few minutes of CPU. With a log, finished batches
are kept there, and a later run leaves them out and counts them in.
"""

import argparse
import json
import multiprocessing
import sys
from collections import Counter
from pathlib import Path

from tests.solver.certificates import written

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.solver.planted import effort
from tests.solver.planted_machines import KINDS, kind_of, planted_machine
from workbench.proofs.certificate import CertificateError
from workbench.proofs.checker import check
from workbench.solver.verdicts import decide
from workbench.solver.watch import Clock

EFFORT = 1000
"""Checks for a cancel: about a third of a second's work."""
BATCH = 200
CERTIFIED = 7
"""The checker gets one paradox in so many."""
RESULTS = ("right", "wrong", "undecided", "certified", "rejected")


def results(seed):
    case = planted_machine(seed)
    verdict = decide(case.study, 3600, watch=effort(EFFORT)).verdict
    yield "right" if verdict == case.verdict else "undecided" if verdict == "undecided" else "wrong"
    wanted = verdict == "paradox" and seed % CERTIFIED == 0
    if wanted and (certificate := written(case.study, case.study.blocking, Clock(3600, effort(3 * EFFORT)))):
        try:
            check(case.study, certificate)
            yield "certified"
        except CertificateError:
            yield "rejected"


def batch(seeds):
    counts = Counter()
    for seed in seeds:
        for result in results(seed):
            counts[f"{kind_of(seed)}, {'a conflict' if seed % 2 else 'a design'}: {result}"] += 1
            if result in ("wrong", "rejected"):
                print(f"Seed {seed}: {result}", file=sys.stderr)
    return {"seeds": [seeds.start, seeds.stop], "counts": counts}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=[10_000])
    parser.add_argument("--log", type=Path)
    arguments = parser.parse_args()
    seeds, log = range(*arguments.seeds), arguments.log
    kept = map(json.loads, log.read_text().splitlines()) if log and log.exists() else ()
    done = {range(*entry["seeds"]): entry["counts"] for entry in kept}
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    with multiprocessing.get_context("spawn").Pool() as pool:
        for entry in pool.imap(batch, [each for each in batches if each not in done]):
            done[range(*entry["seeds"])] = entry["counts"]
            if log:
                with log.open("a") as stream:
                    print(json.dumps(entry), file=stream)
    counts = sum((Counter(done[each]) for each in batches), Counter())
    print("| Planted |", *[f"{result.title()} |" for result in RESULTS], "\n|" + " --- |" * (1 + len(RESULTS)))
    for title in (f"{kind}, {planted}" for kind in dict.fromkeys(KINDS) for planted in ("a design", "a conflict")):
        print(f"| {title} |", *[f"{counts[f'{title}: {result}']:,} |" for result in RESULTS])
    return int(any(key.endswith(("wrong", "rejected")) for key in counts))


if __name__ == "__main__":
    sys.exit(main())
