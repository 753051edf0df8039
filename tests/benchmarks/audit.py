"""Opening and verifying an audit file: the time for each record should not grow with the file."""

import sys
import tempfile
import time
from pathlib import Path

from workbench.ledger.audit_file.audit import AuditLog, verify
from workbench.ledger.audit_file.records import NewRecord
from workbench.ledger.signing.keys import new_signer

SIZES = (10_000, 30_000, 100_000)
MOST_GROWTH = 1.5


def note(number):
    return NewRecord("note", {"sentence": f"The solver proposes target_speed = {number % 130} km/h.", "step": number})


def open_and_close(path):
    AuditLog(path).close()


def verify_all(path):
    assert verify(path).intact


def seconds(work, path, runs):
    times = []
    for _ in range(runs):
        start = time.process_time()
        work(path)
        times.append(time.process_time() - start)
    return min(times)


def main():
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        for kind, signer in (("unsigned", None), ("signed", new_signer("Benchmark"))):
            path = Path(folder) / f"{kind}.audit.jsonl"
            for size in SIZES:
                with AuditLog(path, signer) as log:
                    log.append_all(map(note, range(len(log.records), size)))
                del log
                for name, work in (("Open", open_and_close), ("Verify", verify_all)):
                    slow = signer and work is verify_all
                    rows.setdefault(f"{name}, {kind}", []).append(seconds(work, path, 1 if slow else 2))
    print(f"| CPU time | {' | '.join(f'{size:,} records' for size in SIZES)} | Time a record, last / first |")
    print("| --- " * (len(SIZES) + 2) + "|")
    growth = {name: times[-1] / SIZES[-1] / (times[0] / SIZES[0]) for name, times in rows.items()}
    for name, times in rows.items():
        print(f"| {name} | {' | '.join(f'{taken:.2f} s' for taken in times)} | {growth[name]:.2f} |")
    return max(growth.values()) > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
