"""The workbench beside SCIP on the same problems: `python tests/benchmarks/scip.py [--each] [NAME...]`.

Both get 3 s for each problem. Ours is the CPU time of `decide`, compiling and verifying included. SCIP's is that of
`optimize` up to its first solution, with the model already built. SCIP's solutions are taken on trust.
"""

import math
import operator
import sys
import time
from functools import reduce
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

import pyscipopt

from tests.solver.discrete_problems import generated
from tests.solver.problems import shared, textbook
from workbench.formulas import tree
from workbench.solver.verdicts import decide

TIME_LIMIT = 3.0
RELATIONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq}


def scip_model(study):
    model = pyscipopt.Model()
    model.hideOutput()
    model.setParam("limits/time", TIME_LIMIT)
    model.setParam("limits/solutions", 1)
    names = {name: float(parameter.value) for name, parameter in study.parameters.items()}
    for name, variable in study.variables.items():
        names[name] = model.addVar(name, "I" if variable.integer else "C", float(variable.low), float(variable.high))

    def build(node):
        parts = [build(child) for child in tree.children(node)]
        match node:
            case tree.Number():
                return float(node.value)
            case tree.Pi():
                return math.pi
            case tree.Name():
                return names[node.id]
            case tree.Negate():
                return -parts[0]
            case tree.Sum():
                return reduce(operator.add, map(operator.mul, node.signs, parts))
            case tree.Product():
                steps = zip(parts[1:], node.powers[1:], strict=True)
                return reduce(lambda total, step: total * step[0] if step[1] > 0 else total / step[0], steps, parts[0])
            case tree.Power() if not isinstance(parts[1], float):
                return pyscipopt.exp(math.log(parts[0]) * parts[1])
            case tree.Power():
                return parts[0] ** (int(parts[1]) if parts[1].is_integer() else parts[1])
            case tree.Call("abs"):
                return abs(parts[0])
            case tree.Call():
                library = math if isinstance(parts[0], float) else pyscipopt
                return getattr(library, "log" if node.function == "ln" else node.function)(parts[0])
        return RELATIONS[node.relation](*parts)

    for name, derived in study.derived.items():
        names[name] = build(derived.expression)
    for constraint in study.constraints.values():
        model.addCons(build(constraint.expression))
    return model


def by_scip(study):
    model = scip_model(study)
    started = time.process_time()
    model.optimize()
    seconds = time.process_time() - started
    return "feasible" if model.getNSols() else "paradox" if model.getStatus() == "infeasible" else "undecided", seconds


def by_us(study):
    started = time.process_time()
    return decide(study, TIME_LIMIT).verdict, time.process_time() - started


def counts(expected, verdicts):
    right = sum(map(operator.eq, expected, verdicts))
    undecided = verdicts.count("undecided")
    return f"{right} / {len(verdicts) - right - undecided} / {undecided}"


def geometric_mean(values):
    return math.exp(sum(map(math.log, values)) / len(values))


def main(arguments):
    wanted = [word for word in arguments if word != "--each"]
    sets = {
        "Classic and large": shared("classic", "large"),
        "Further textbook": textbook(),
        "Generated discrete": generated(),
    }
    for warm_up in shared("classic")[:2]:
        by_us(warm_up.study())
    by_scip(warm_up.study())
    summary = []
    for title, problems in sets.items():
        rows = []
        for problem in problems:
            if not wanted or problem.name in wanted:
                rows.append((problem.verdict, *by_us(problem.study()), *by_scip(problem.study())))
                if "--each" in arguments:
                    _, ours, our_time, theirs, their_time = rows[-1]
                    print(
                        f"{problem!s:34} {ours:9} {our_time * 1e3:6.1f} ms   SCIP {theirs:9} {their_time * 1e3:6.1f} ms"
                    )
        if rows:
            expected, ours, _, theirs, _ = zip(*rows, strict=True)
            our_time, their_time = (geometric_mean([row[i] for row in rows if row[3] == row[0]]) for i in (2, 4))
            summary.append(
                f"| {title} | {len(rows)} | {counts(expected, ours)} | {counts(expected, theirs)} "
                f"| {our_time * 1e3:.1f} ms | {their_time * 1e3:.1f} ms | {our_time / their_time:.2f} |"
            )
    print("| Problems | Cases | Workbench right / wrong / undecided | SCIP | Workbench time | SCIP time | Ratio |")
    print("| --- " * 7 + "|", *summary, sep="\n")
    print("\nTimes are geometric means over the cases that SCIP gets right.")


if __name__ == "__main__":
    main(sys.argv[1:])
