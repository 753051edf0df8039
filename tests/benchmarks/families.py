"""Loading families of 1,000 members, against the same study written out. CPU time, taken in turns.

Run: python tests/benchmarks/families.py
"""

import statistics
import sys
import time

from workbench.formulas.printer import to_text
from workbench.study.reader import read_text

MEMBERS, TURNS, MOST = 1000, 7, 1.5
ALL = range(1, MEMBERS + 1)

FAMILIES = f"""format: 1
sets:
  bay: 1..{MEMBERS}
functions:
  area(d): pi * d^2 / 4
parameters:
  load[bay]: {{values: {[10 + n % 7 for n in ALL]}, unit: kN}}
variables:
  bore[bay]: {{unit: mm, range: [5, 50]}}
derived:
  stress[i in bay]: {{formula: "load[i] / area(bore[i])", unit: MPa}}
  section: sum(area(bore[i]) for i in bay)
constraints:
  strong[i in bay]: stress[i] <= 140 [MPa]
  tapers[i in 2..{MEMBERS}]: bore[i] <= bore[i - 1]
  light: section <= 1 [m^2]
"""
WRITTEN_OUT = "\n".join(
    [
        "format: 1\nparameters:",
        *(f"  load_{n}: {{value: {10 + n % 7}, unit: kN}}" for n in ALL),
        "variables:",
        *(f"  bore_{n}: {{unit: mm, range: [5, 50]}}" for n in ALL),
        "derived:",
        *(f"  stress_{n}: {{formula: load_{n} / (pi * bore_{n}^2 / 4), unit: MPa}}" for n in ALL),
        "  section: " + " + ".join(f"pi * bore_{n}^2 / 4" for n in ALL),
        "constraints:",
        *(f"  strong_{n}: stress_{n} <= 140 [MPa]" for n in ALL),
        *(f"  tapers_{n}: bore_{n} <= bore_{n - 1}" for n in ALL[1:]),
        "  light: section <= 1 [m^2]",
    ]
)


def formulas(text):
    study = read_text(text)
    written = (to_text(each.expression) for each in (*study.derived.values(), *study.constraints.values()))
    return ["".join(letter for letter in formula if letter not in "[]_") for formula in written]


def seconds(text):
    started = time.process_time()
    read_text(text)
    return time.process_time() - started


def main():
    assert formulas(FAMILIES) == formulas(WRITTEN_OUT)
    turns = [(seconds(FAMILIES), seconds(WRITTEN_OUT)) for _ in range(TURNS)]
    families, written_out = map(statistics.median, zip(*turns, strict=True))
    ratio = families / written_out
    print(f"Families {families:.3f} s, written out {written_out:.3f} s: {ratio:.2f} times (at most {MOST})")
    return int(ratio > MOST)


if __name__ == "__main__":
    sys.exit(main())
