"""A seeded share of the random studies. `tests/benchmarks/planted.py` runs ten thousand."""

import numpy as np
import pytest

from tests.solver.certificates import written
from tests.solver.planted import effort, planted
from workbench.proofs.checker import check
from workbench.solver.designs.finding import DesignFinder
from workbench.solver.pruning.batch_search import BatchSearch
from workbench.solver.query import SolverQuery
from workbench.solver.regions.boxes import ALL_HOLD, NONE_HOLDS, BoxClassifier
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.verdicts import decide, optimise
from workbench.solver.watch import Clock
from workbench.study.assertions import accepts


def test_planted_verdicts_are_found_and_never_contradicted():
    cases = [planted(seed) for seed in range(160)]
    verdicts = [decide(case.study, 120, watch=effort(1500)).verdict for case in cases]
    assert all(verdict in (case.verdict, "undecided") for case, verdict in zip(cases, verdicts, strict=True))
    assert verdicts.count("undecided") <= 4


def test_the_checker_accepts_every_proof_that_the_search_finds():
    studies = [planted(seed).study for seed in range(161, 281, 2)]
    certificates = [written(study, study.blocking, Clock(120, effort(1500))) for study in studies]
    assert certificates.count(None) <= 3
    for study, certificate in zip(studies, certificates, strict=True):
        if certificate:
            check(study, certificate)


@pytest.mark.parametrize("seed", range(300, 360, 2))
def test_no_bound_cuts_off_the_planted_design(seed):
    case = planted(seed)
    for sense, sign in (("minimise", 1), ("maximise", -1)):
        best = optimise(case.study, "x0", sense, 120, watch=effort(200))
        assert best.verdict != "paradox"
        assert best.bound is None or sign * best.bound <= sign * case.design["x0"]


@pytest.mark.parametrize("seed", range(400, 480, 2))
def test_the_prover_cannot_refute_a_small_box_around_the_planted_design(seed, monkeypatch):
    """With designs hidden from it, the prover has to work right up to one."""
    monkeypatch.setattr(DesignFinder, "offer", lambda *_: False)
    monkeypatch.setattr(DesignFinder, "look", lambda _, box, start, thorough: start)
    case = planted(seed)
    reach = {name: (v.high - v.low) / 10 ** (seed % 14) for name, v in case.study.variables.items()}
    bounds = {name: (value - reach[name], value + reach[name] / 3) for name, value in case.design.items()}
    assert decide(case.study, 120, bounds=bounds, watch=effort(80)).verdict != "paradox"
    clock = Clock(120)
    box, part = SolverQuery(CompiledStudy(case.study), None, bounds, None, clock).root()
    if part.variables:
        sweep = BatchSearch(DesignFinder(box, part, bool, clock, None))
        assert not sweep.advance()


@pytest.mark.parametrize("seed", range(500, 560, 2))
def test_boxes_are_classified_as_the_assertion_engine_judges_their_designs(seed):
    case, random = planted(seed), np.random.default_rng(seed)
    variables = case.study.variables
    designs = [case.design] + [
        {
            n: v.nearest(case.design[n] + (v.high - v.low) * int(random.integers(-9, 10)) / 30)
            for n, v in variables.items()
        }
        for _ in range(12)
    ]
    middles = np.array([[float(design[name]) for name in variables] for design in designs])
    reach = np.abs(middles) * 10.0 ** random.integers(-14, 0, (len(designs), 1)) + 1e-30
    classifier = BoxClassifier(case.study)
    states = classifier.classify(middles - reach, middles + reach)
    lows, highs, alive = classifier.contract(middles - reach, middles + reach)
    for index, design in enumerate(designs):
        passes = accepts(case.study, design)
        assert states[index] != (NONE_HOLDS if passes else ALL_HOLD)
        kept = zip(lows[index].tolist(), variables, highs[index].tolist(), strict=True)
        assert not passes or (alive[index] and all(low <= design[name] <= high for low, name, high in kept))
