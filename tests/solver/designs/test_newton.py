import math
import random

import numpy as np
import pytest

from tests.solver.certificates import written
from tests.solver.problems import study_of
from workbench.proofs.checker import check
from workbench.solver.designs import newton
from workbench.solver.designs.landscape import Landscape
from workbench.solver.query import SolverQuery
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.verdicts import decide
from workbench.solver.watch import Clock


def posynomial(count, share):
    """A model whose optimum is planted by its multipliers, with its cost capped at a share of that optimum."""
    chance, constraints, pull = random.Random(count), [], [0.0] * count
    best = [math.exp(chance.uniform(-1, 1)) for _ in range(count)]
    for _ in range(count):
        terms = []
        for _ in range(2):
            powers = {i: chance.choice([-2, -0.5, 1, 2]) for i in chance.sample(range(count), 2)}
            size = 0.5 / math.prod(best[i] ** p for i, p in powers.items())
            terms.append(" * ".join([f"{size:.9g}", *[f"x{i}^({p})" for i, p in powers.items()]]))
            for i, p in powers.items():
                pull[i] += 0.5 * p
        constraints.append(" + ".join(terms) + " <= 1")
    weights = [(0.3 + max(-p, 0), 0.3 + max(p, 0)) for p in pull]
    cost = " + ".join(f"{a / best[i]:.9g} * x{i} + {b * best[i]:.9g} / x{i}" for i, (a, b) in enumerate(weights))
    least = sum(map(sum, weights))
    variables = {f"x{i}": [0.01, 100] for i in range(count)}
    return study_of(variables, [*constraints, f"cost <= {least * share:.9g}"], derived={"cost": cost}), least


def landscape_of(study, target=None):
    compiled = CompiledStudy(study)
    node = target and compiled.measure(target, 1)[0]
    box, part = SolverQuery(compiled, None, None, None, Clock(60)).root(objective=node)
    return Landscape(box, part, [box.middle(n) for n in range(len(box.low))], part.variables, node), node


def test_a_large_posynomial_model_is_decided_in_its_first_box(monkeypatch):
    monkeypatch.setattr("workbench.solver.designs.landscape.MOST_DENSE", 10)
    monkeypatch.setattr("workbench.solver.pruning.examining.MANY", 10)
    assert decide(posynomial(16, 1.01)[0], 60).verdict == "feasible"
    study = posynomial(16, 0.99)[0]
    certificate = written(study, study.blocking, Clock(60))
    check(study, certificate)
    assert len(certificate.branches) == 1


def test_the_interior_point_method_reaches_a_planted_optimum():
    study, least = posynomial(12, 2)
    landscape, cost = landscape_of(study, "cost")
    assert newton.minimise(landscape, Clock(60))
    assert landscape.values[cost] == pytest.approx(least, rel=1e-6)


def test_second_derivatives_agree_with_differences_of_the_first():
    constraints = ["x * y^2 + exp(z / y) <= 90", "sin(x * z) - ln(x + y) >= -9"]
    landscape = landscape_of(study_of({"x": [0.1, 9], "y": [1, 3], "z": [-1, 2]}, constraints))[0]
    weights, position = np.linspace(1, 2, len(landscape.rows)), landscape.position()

    def gradient(at):
        landscape.visit(at)
        return weights @ landscape.jacobian()

    differences = [(gradient(position + step) - gradient(position - step)) / 2e-6 for step in 1e-6 * np.eye(3)]
    gradient(position)
    assert landscape.hessian(weights) == pytest.approx(np.array(differences), rel=1e-4, abs=1e-4)
