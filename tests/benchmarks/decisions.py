"""Opening a study with many decisions: the time for each should not grow with their number."""

import shutil
import sys
import tempfile
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from workbench.ledger.audit_file.audit import AuditLog, audit_path
from workbench.locations import BUNDLED_STUDIES
from workbench.study.changes import parse_change
from workbench.workspace.history.entries import to_record
from workbench.workspace.workspace import Workspace

SIZES = (500, 2_000, 8_000)
MOST_GROWTH = 1.5


def decision(first, number):
    """Every fourth withdraws the one before it. Each of the others is a new value, and holds its menu."""
    if number % 4 == 0:
        return replace(first, number=number, action="withdraw", target=number - 1, amendments=(), menu=None)
    (amendment,) = first.amendments
    change = replace(amendment.change, value=amendment.change.value + Fraction(number, 100_000))
    return replace(first, number=number, amendments=(replace(amendment, change=change),))


def seconds(path, size):
    start = time.process_time()
    with Workspace.open(path, read_only=True) as workspace:
        assert len(workspace.snapshot.decisions) == size
        return time.process_time() - start


def main():
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(BUNDLED_STUDIES / "l3_degradation.yaml", folder))
        with Workspace.open(path) as workspace:
            change = parse_change(workspace.snapshot.study, "max_deceleration=3.6 m/s^2")
            (first,) = workspace.relax([change], reason="Agreed at review", by="Benchmark").decisions
        for made, size in zip((1, *SIZES), SIZES, strict=False):
            with AuditLog(audit_path(path)) as log:
                log.append_all(to_record(decision(first, number)) for number in range(made + 1, size + 1))
            del log
            times.append(min(seconds(path, size) for _ in range(2)))
    growth = times[-1] / SIZES[-1] / (times[0] / SIZES[0])
    print(f"| CPU time | {' | '.join(f'{size:,} decisions' for size in SIZES)} | Time a decision, last / first |")
    print("| --- " * (len(SIZES) + 2) + "|")
    print(f"| Open the study | {' | '.join(f'{taken:.2f} s' for taken in times)} | {growth:.2f} |")
    return growth > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
