"""`workbench solve` on the reactor as a whole process, beside importing numpy, scipy.optimize and pint."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from workbench.locations import BUNDLED_STUDIES

RUNS = 9
SOLVE = [sys.executable, "-m", "workbench", "solve", str(BUNDLED_STUDIES / "flow_reactor.yaml")]
COMMANDS = {
    "Importing numpy, scipy.optimize and pint": ([sys.executable, "-c", "import numpy, scipy.optimize, pint"], 0),
    "`workbench solve`": (SOLVE, 1),
    "`workbench solve --json`": ([*SOLVE, "--json"], 1),
}


def seconds(command, expected, home):
    start = time.perf_counter()
    reply = subprocess.run(command, capture_output=True, env={**os.environ, "WORKBENCH_HOME": home})
    assert reply.returncode == expected, reply.stderr
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as home:
        # The first round fills the caches, and is left out.
        rounds = [[seconds(*entry, home) for entry in COMMANDS.values()] for _ in range(RUNS + 1)][1:]
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print("| Process | Median | Ratio |\n| --- | --- | --- |")
    for name, median in zip(COMMANDS, medians, strict=True):
        print(f"| {name} | {median:.2f} s | {median / medians[0]:.2f} |")


if __name__ == "__main__":
    main()
