import random
from fractions import Fraction

import numpy as np
import pytest

from tests.solver.certificates import written
from tests.solver.problems import study_of
from workbench.proofs import lemmas
from workbench.proofs.certificate import Lemma
from workbench.proofs.checker import check
from workbench.proofs.knowledge import Knowledge
from workbench.solver.proving.convexity import quadratics_of, tangents
from workbench.solver.query import SolverQuery
from workbench.solver.terms import points
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.verdicts import decide
from workbench.solver.watch import Clock

NAMES = ("x", "y", "z")


def random_quadratic(seed):
    """Products of sums, and the eigenvalues of their total. Some are semidefinite only just."""
    chance, parts, hessian = random.Random(seed), [], np.zeros((3, 3))
    for _ in range(chance.randint(2, 4)):
        a = [chance.choice([-2, -1, 1, 3]) for _ in NAMES]
        b = a if chance.random() < 0.8 else [chance.choice([-1, 1, 2]) for _ in NAMES]
        factors = (" + ".join(f"{c} * {name}" for c, name in zip(row, NAMES, strict=True)) for row in (a, b))
        parts.append(" * ".join(f"({factor} + {chance.randint(-9, 9) / 10})" for factor in factors))
        hessian += np.outer(a, b) + np.outer(b, a)
    return " + ".join(parts), np.linalg.eigvalsh(hessian)


@pytest.mark.parametrize("seed", range(25))
def test_solver_and_checker_find_tangents_exactly_where_the_eigenvalues_allow_them(seed):
    formula, eigenvalues = random_quadratic(seed)
    compiled = CompiledStudy(study_of(dict.fromkeys(NAMES, (-3, 4)), [f"{formula} <= 1e6"]))
    box, part = SolverQuery(compiled, None, None, None, Clock(10)).root()
    graph, chance = compiled.graph, random.Random(seed)
    node = graph.operands[part.roots[0]][0]
    known, count = Knowledge(graph.terms, graph.variables), len(graph.operands[node])
    offered = [lemmas.row(known, Lemma("tangent", node, (s, count, *range(count), 0, 0, 0)))[0] for s in (1, -1)]
    definite = eigenvalues[0] > -1e-9 or eigenvalues[-1] < 1e-9
    assert any(offered) == definite
    assert bool(quadratics_of(graph, node)) == (
        definite and "product" in [graph.kinds[x] for x in graph.operands[node]]
    )
    values = [chance.uniform(-3, 4) for _ in graph.terms]
    points.evaluate(graph, part.nodes, values)
    for lemma, columns, coefficients, (floor, _) in tangents(box, node, None):
        assert sum(c * values[x] for c, x in zip(coefficients, columns, strict=True)) >= floor
        assert floor <= lemmas.row(known, lemma)[1].low[0] <= Fraction(floor) + Fraction(1, 10**9)


@pytest.mark.parametrize(
    "constraints",
    [
        ["x^2 + y^2 + z^2 + 1.9 * (x * y + y * z + x * z) <= 8.69", "x + y + z >= 3"],
        ["x * (1 - x) + (2 * y - 1) * (3 - y) >= 3.376"],
    ],
)
def test_a_convex_paradox_is_certified_without_a_split(constraints):
    study = study_of(dict.fromkeys(NAMES, (-10, 10)), constraints)
    certificate = written(study, study.blocking, Clock(10))
    check(study, certificate)
    assert len(certificate.branches) == 1


@pytest.mark.parametrize("span", [(0, 300), (0, 1e6)])
def test_a_design_is_found_where_a_product_must_vanish(span):
    constraints = ["x * y + 0.3 * z == 0", "x + w == 7", "w * (1 - y) == 2.5", "x >= 1"]
    assert decide(study_of({"x": span, "y": (0, 1), "z": span, "w": span}, constraints)).verdict == "feasible"
