"""Each linear fact holds at every design, as worked out here in fractions, whatever numbers a certificate gives."""

import math
import random
from fractions import Fraction
from itertools import product

import pytest

from tests.solver.problems import study_of
from workbench.proofs.certificate import Lemma
from workbench.proofs.knowledge import Knowledge
from workbench.proofs.lemmas import row
from workbench.proofs.spans import closed, inside, point
from workbench.proofs.terms import ProofNode

X, Y, Z, S, XY, XZ, YY, SS, SY, BELOW, ABOVE, GUARD, R, XR, YR, Q, OWN, HALF = range(18)
DESIGNS = list(product(range(-2, 4), [Fraction(-1), Fraction(1, 2), Fraction(2)], [Fraction(-3, 2), Fraction(1, 3)]))


def terms_of(pick):
    """S is a sum that is zero at some designs, R its reciprocal, and Q a quadratic form of either kind."""
    return [
        *[ProofNode("variable", name=name) for name in "xyz"],
        ProofNode("sum", (X, Y), (pick.choice([-1, 7]), 1, pick.choice([2, -2]))),
        ProofNode("product", (X, Y)),
        ProofNode("product", (X, Z)),
        ProofNode("power", (Y,), (2,)),
        ProofNode("power", (S,), (2,)),
        ProofNode("product", (S, Y)),
        ProofNode("<", (S,), (0,)),
        ProofNode(">", (S,), (0,)),
        ProofNode("any", (BELOW, ABOVE)),
        ProofNode("power", (S, GUARD), (-1,)),
        ProofNode("product", (X, R)),
        ProofNode("product", (Y, R)),
        ProofNode("sum", (SS, YY, SY, XY, R), (5, *[pick.choice([-2, -1, 1, 2, 3]) for _ in range(5)])),
        ProofNode("sum", (X, X, Y, Z), (1, 2, -1, 3, 2)),
        ProofNode("sum", (X,), (0, Fraction(1, 2))),
    ]


def values_at(terms, design):
    values = [Fraction(value) for value in design]
    for kind, operands, numbers, _ in terms[len(design) :]:
        given = [values[x] for x in operands]
        if kind == "sum":
            values.append(numbers[0] + sum(c * x for c, x in zip(numbers[1:], given, strict=True)))
        elif kind == "power":
            values.append(given[0] ** numbers[0] if given[0] else Fraction(0))
        else:
            values.append({"product": math.prod(given), "any": max(given), "<": given[0] < 0, ">": given[0] > 0}[kind])
    return values


def knowledge_of(terms, designs=DESIGNS):
    variables = {"x": {"range": [-2, 3], "type": "integer"}, "y": {"choices": [-1, 0.5, 2]}, "z": [-1.5, 0.5]}
    known = Knowledge(terms, study_of(variables, ["x + y + z <= 9"]).variables)
    for index, values in enumerate(zip(*designs, strict=True)):
        known.learn(index, closed(min(values), max(values)))
    for index in range(len(terms)):
        known.narrow(index, index)
    return known


def random_lemma(pick, kind):
    def numbers(count):
        return tuple(Fraction(pick.randint(-8, 8), 4) for _ in range(count))

    others = tuple(pick.sample(range(HALF + 1), pick.randrange(HALF)))
    others = others if pick.random() < 0.3 else tuple(sorted(others))
    places = pick.sample(range(5), pick.randint(1, 3))
    return {
        "tangent": Lemma(kind, pick.choice([Q, Q, SY, XY]), (pick.choice([1, -1]), len(places), *places, *numbers(2))),
        "multiple": Lemma(kind, pick.choice([S, OWN]), numbers(2), (pick.choice([X, Y, Z, R]), *others)),
        "reciprocal": Lemma(kind, pick.choice([R, SS]), (), pick.choice([(XR, YR), (YR, XR), (XR, XY), (XR,)])),
        "values": Lemma(kind, pick.choice([X, Y, Z, S]), numbers(len(others)), others),
    }[kind]


@pytest.mark.parametrize("kind", ["tangent", "multiple", "reciprocal", "values"])
def test_a_lemma_holds_at_every_design(kind):
    pick, facts = random.Random(kind), 0
    for _ in range(30):
        terms = terms_of(pick)
        left = pick.choice([DESIGNS, [pick.choice(DESIGNS)]])
        known, designs = knowledge_of(terms, left), [values_at(terms, design) for design in left]
        for lemma in [random_lemma(pick, kind) for _ in range(8)]:
            form, span = row(known, lemma)
            facts += bool(form)
            assert all(inside(point(sum(c * values[x] for x, c in form)), span) for values in designs), lemma
    assert facts >= 5


@pytest.mark.parametrize(("term", "whole"), [(X, True), (S, False), (XZ, False), (OWN, False), (HALF, False)])
def test_only_a_term_that_must_be_whole_is_rounded(term, whole):
    known, span = knowledge_of(terms_of(random.Random(0))), closed(Fraction(1, 4), Fraction(5, 4))
    known.spans[term] = closed(-9, 9)
    known.learn(term, span)
    assert known.spans[term] == (point(1) if whole else span)
