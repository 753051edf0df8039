"""Studies whose verdicts are known: the shared cases, textbook problems and chains."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml

from workbench.study.model import Study
from workbench.study.reader import load, read_text

CASES = Path(__file__).parents[1] / "cases"
TEXTBOOK = yaml.safe_load(Path(__file__).with_name("textbook.yaml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Problem:
    name: str
    verdict: str
    study: Callable[[], Study]

    def __str__(self):
        return f"{self.name}-{self.verdict}"


def study_of(variables, constraints, **sections):
    """A variable is a range or a whole entry. Constraints are named c1, c2 and so on."""
    document = {
        "format": 1,
        "variables": {n: entry if isinstance(entry, dict) else {"range": entry} for n, entry in variables.items()},
        "constraints": {f"c{number}": text for number, text in enumerate(constraints, 1)},
    }
    return read_text(json.dumps(document | sections, indent=1))


def shared(*lists):
    cases = [case for name in lists for case in yaml.load((CASES / f"{name}.yaml").read_text(), yaml.BaseLoader)]
    return [
        Problem(Path(case["study"]).stem, case["verdict"], partial(load, CASES / case["study"], case.get("set", {})))
        for case in cases
        if "verdict" in case
    ]


def textbook_study(name, cap=None):
    entry, variables = TEXTBOOK[name], {}
    for names, span in entry["ranges"].items():
        numbers = [int(part[1:]) for part in names.split("..")]
        for number in range(numbers[0], numbers[-1] + 1):
            variables[f"x{number}"] = {"range": span} | ({"type": "integer"} if entry.get("whole") else {})
    limit = "1e30" if cap is None else f"{cap:.8g}"
    return study_of(variables, [*entry.get("subject to", []), f"f <= {limit}"], derived={"f": entry["minimise"]})


def textbook():
    """Each problem with its objective capped 0.1 % short of its optimum, and 0.1 % past it."""
    return [
        Problem(name, verdict, partial(textbook_study, name, entry["optimum"] + share * abs(entry["optimum"])))
        for name, entry in TEXTBOOK.items()
        for verdict, share in (("paradox", -1e-3), ("feasible", 1e-3))
    ]


def chain(length, conflict, verdict):
    """Like the shared chains, of any length. The conflict is `local`, `long` or a `cycle`."""
    constraints, least = [], [0.0]
    for i in range(1, length):
        bent = i % 50 == 1
        constraints.append(f"x{i} >= x{i - 1} + 1" + (f" + 0.1*sqrt(x{i - 1} + 1)" if bent else ""))
        least.append(least[-1] + 1 + bent * 0.1 * (least[-1] + 1) ** 0.5)
    constraints += [f"x{i} + x{i + 1} - 2*x{i + 2} <= 5" for i in range(0, length - 2, 7)]
    sign, m = 1 if verdict == "feasible" else -1, length // 2 + 10
    constraints += {
        "local": [f"x{m} >= {2 * length}", f"x{m + 5} <= {2 * length + 5 + sign * 0.1}"],
        "long": [f"x{length - 1} <= {least[-1] * (1 + sign * 0.01):.3f}"],
        "cycle": [
            f"x{m + a} + x{m + b} >= x{m + c} + x{m + d} + {-sign * 0.001}"
            for a, b, c, d in ((0, 3, 1, 2), (1, 5, 3, 4), (2, 4, 0, 5))
        ],
    }[conflict]
    return study_of({f"x{i}": [0, 10 * length] for i in range(length)}, constraints)
