import random
from fractions import Fraction

import pytest

import workbench
from tests.solver.certificates import written
from workbench.formulas.rigorous.reals import to_fraction
from workbench.negotiation.builder import build_menu
from workbench.proofs.checker import check
from workbench.solver import query
from workbench.solver.conflicts.minimal import Conflict, Conflicts, _Search
from workbench.solver.effort import Effort
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.terms.linear_rows import Sizes
from workbench.solver.verdicts import Solver, decide, optimise
from workbench.solver.watch import Clock
from workbench.study.assertions import accepts

COUNT = 9


@pytest.fixture
def direct_only(monkeypatch):
    monkeypatch.setattr(query.SolverQuery, "root", lambda *_, **__: pytest.fail("the general search was needed"))


def study_of(constraints, span=(0, 100), unit="", **sections):
    variables = {f"x{i}": {"range": list(span), **({"unit": unit} if unit else {})} for i in range(COUNT)}
    named = constraints if isinstance(constraints, dict) else {f"c{i}": text for i, text in enumerate(constraints)}
    return workbench.from_dict({"variables": variables, "constraints": named, **sections})


def planted(seed, excess):
    """Rows that are tight at a point, and a weighted sum of them that must go `excess` further."""
    chance = random.Random(seed)
    point = [chance.choice([0, chance.randint(1, 90)]) for _ in range(COUNT)]
    unit, rows, total = chance.choice(["", "mm", "km"]), [], [0] * COUNT

    def text(row, relation, more=0):
        limit = sum(c * x for c, x in zip(row, point, strict=True)) + more
        left = " + ".join(f"{c} * x{i}" for i, c in enumerate(row) if c)
        return f"{left} {relation} {limit}" + (f" [{unit}]" if unit else "")

    for _ in range(6):
        row = [chance.choice([0, 0, chance.randint(-9, 9)]) for _ in range(COUNT)]
        row[chance.randrange(COUNT)] = chance.randint(1, 9)
        rows.append(text(row, chance.choice(["<=", "<=", "=="])))
        weight = chance.randint(1, 5)
        total = [t + weight * c for t, c in zip(total, row, strict=True)]
    return study_of([*rows, text(total, ">=", excess)], unit=unit)


@pytest.mark.parametrize("seed", range(12))
def test_planted_linear_studies_get_their_verdicts_and_certificates(seed, direct_only):
    feasible, paradox = planted(seed, -0.01), planted(seed, 0.01)
    assert accepts(feasible, decide(feasible).design)
    answer = decide(paradox)
    assert answer.verdict == "paradox"
    assert "c6" in answer.core
    check(paradox, written(paradox, paradox.blocking, Clock(10)))


def test_limits_that_pin_each_other_are_met_exactly(direct_only):
    study = study_of(["3 * x0 + x1 <= 7", "3 * x0 + x1 >= 7", "7 * x0 >= 1", "7 * x0 <= 2", "x2 - x3 > 0"])
    assert accepts(study, decide(study).design)


def test_a_proof_covers_the_tolerance_of_an_equality():
    wide = {"sum": {"assert": "x0 + x1 == 10", "tolerance": "0.5"}}
    assert decide(study_of({**wide, "cap": "x0 + x1 <= 9.6"})).verdict == "feasible"
    assert decide(study_of({**wide, "cap": "x0 + x1 <= 9.4"})).verdict == "paradox"
    assert decide(study_of(["x0 - x1 == 0", "x0 - x1 >= 1e-8"]), 1).verdict != "paradox"
    assert decide(study_of(["x0 + 50 * x2 - 50 * x2 == x1", "x0 - x1 >= 1e-6"]), 1).verdict != "paradox"


@pytest.mark.parametrize(
    "equality", ["2 * x0 - x1 == 700", "-x0 == -3 * x1", "x0 + 9 * x1 - 9 * x1 == 2", "x0 + 900 == 901 + x1"]
)
def test_the_band_of_a_plain_row_is_that_of_its_written_tolerance(equality):
    rows, sizes = CompiledStudy(study_of([equality])).rows, Sizes({f"x{i}": (-100, 50) for i in range(COUNT)})
    [row] = rows.of("c0")
    assert to_fraction(rows.band(row, sizes)) == to_fraction(rows.written_band(row, sizes))


def test_cases_and_long_derived_names_are_certified(direct_only):
    variables = {f"x{i}": {"range": [0, 10]} for i in range(60)}
    study = workbench.from_dict(
        {
            "parameters": {"load": 100},
            "cases": {"peak": {"values": {"load": 400}}},
            "variables": variables,
            "derived": {"total": " + ".join(variables), "half": "total / 2"},
            "constraints": {"supply": "x0 + 2 * half >= load", "band": "1 <= total + x1 <= 380"},
        }
    )
    assert decide(study).core == ("supply", "band")
    check(study, written(study, study.blocking, Clock(10)))


def test_the_best_design_is_bracketed_by_the_duals(direct_only):
    study = study_of(["3 * x0 + x1 >= 10", "x0 + 3 * x1 >= 11", "x2 >= x0 + x1"])
    best = optimise(study, "x2", "minimise")
    assert best.tight
    assert best.bound <= Fraction(21, 4) <= best.value <= best.bound + Fraction(1, 10**5)
    assert accepts(study, best.design)


def test_the_elastic_programme_gives_a_way_out_among_too_many_conflicts_to_list():
    """Any floor of one variable conflicts with any of its caps, and the rest is one long chain."""
    chain = {f"link{i}": f"x{i} + x{i + 1} <= 150" for i in range(COUNT - 1)}
    floors = {f"floor{i}_{n}": f"x{i} >= {20 + n}" for i in range(3) for n in range(7)}
    caps = {f"cap{i}": f"x{i} <= 10" for i in range(3)}
    study = study_of(chain | floors | caps)
    search = _Search(Solver(study), study.blocking, Effort(10), None)
    search.correct_elastically()
    assert list(search.corrections) == [frozenset(caps)]
    partial = Conflicts((Conflict(("floor0_0", "cap0")), Conflict(("floor1_0", "cap1"))), (tuple(caps),))
    first = next(option for option in build_menu(study, partial).options if option.kind == "joint")
    assert {each.term.target: each.smallest for each in first.concessions} == dict.fromkeys(caps, 26)


def test_a_long_running_total_is_read_and_certified(direct_only):
    variables = {f"made{i}": {"range": [0, 10]} for i in range(120)}
    stock = {f"stock{i}": f"{f'stock{i - 1}' if i else 0} + made{i} - 9" for i in range(120)}
    constraints = {"end": "stock119 >= 100", "rest": "stock59 <= 39"}
    study = workbench.from_dict({"variables": variables, "derived": stock, "constraints": constraints})
    check(study, written(study, study.blocking, Clock(10)))
