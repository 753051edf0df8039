import json
import random
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from tests.solver.certificates import written
from tests.solver.planted_machines import planted_machine
from tests.solver.problems import CASES, shared, study_of, textbook_study
from workbench.cli.entry import main
from workbench.proofs.certificate import (
    Certificate,
    CertificateError,
    Combine,
    Lemma,
    Narrow,
    ProofBranch,
    Shave,
    dumps,
    loads,
    read,
)
from workbench.proofs.checker import check, take
from workbench.proofs.knowledge import TRUE, Knowledge
from workbench.proofs.polynomials import TermTable
from workbench.proofs.reading import Reader
from workbench.proofs.spans import meet, point
from workbench.proofs.terms import ProofNode
from workbench.solver.certification import certify
from workbench.solver.watch import Clock
from workbench.study.problem import Scenario, flatten
from workbench.study.reader import load

PARADOXES = [p for p in shared("scenarios", "everyday", "language", "classic", "large") if p.verdict == "paradox"]
SPRING = CASES / "studies" / "classic" / "coil_spring.yaml"
REACTOR = CASES / "studies" / "flow_reactor.yaml"
SAMPLE = Path(__file__).parents[1] / "formats" / "certificate-1.json"


@cache
def branching():
    """A paradox whose proof needs several splits."""
    study = textbook_study("g24", -5.51)
    return study, certify(study)


@pytest.mark.parametrize("problem", PARADOXES, ids=str)
def test_every_shared_paradox_has_a_certificate_that_checks(problem):
    study = problem.study()
    check(study, loads(dumps(written(study, study.blocking, Clock(120)))))


def test_a_certificate_with_any_branch_removed_or_emptied_is_rejected():
    study, certificate = branching()
    branches = certificate.branches
    assert len(branches) >= 3
    for index in range(len(branches)):
        for replacement in ((), (ProofBranch(()),)):
            with pytest.raises(CertificateError, match="branch"):
                check(study, replace(certificate, branches=branches[:index] + replacement + branches[index + 1 :]))


def test_a_certificate_with_no_branches_or_a_spare_one_is_rejected():
    study, certificate = branching()
    for branches in ((), (*certificate.branches, ProofBranch(()))):
        with pytest.raises(CertificateError, match="branch"):
            check(study, replace(certificate, branches=branches))


def test_a_certificate_does_not_prove_a_feasible_study_even_with_its_limit_edited():
    certificate, feasible = certify(load(SPRING)), load(SPRING, {"cap": "0.0126779"})
    with pytest.raises(CertificateError, match="objective differs"):
        check(feasible, certificate)
    edited = dumps(certificate).replace(str(Fraction("0.01265257")), str(Fraction("0.0126779")))
    with pytest.raises(CertificateError, match="does not end in a contradiction"):
        check(feasible, loads(edited))


def test_a_certificate_holds_only_within_the_ranges_and_for_required_constraints():
    certificate = certify(study_of({"x": [0, 1]}, ["x >= 2"]))
    check(study_of({"x": [0, 1.5]}, ["x >= 2"]), certificate)
    with pytest.raises(CertificateError, match="contradiction"):
        check(study_of({"x": [0, 2]}, ["x >= 2"]), certificate)
    with pytest.raises(CertificateError, match="does not require"):
        check(study_of({"x": [0, 1]}, [{"assert": "x >= 2", "severity": "advisory"}, "x >= 0"]), certificate)


def test_a_deviation_beyond_the_tolerance_is_rejected():
    certificate = certify(study_of({"x": {"range": [0, 1], "tolerance": 0.5}}, ["x >= 0.9"]))
    with pytest.raises(CertificateError, match="outside the tolerance"):
        check(study_of({"x": {"range": [0, 1], "tolerance": 0.05}}, ["x >= 0.9"]), certificate)


def test_a_term_that_the_study_does_not_give_is_rejected():
    """This one claims that -1 is in the domain of the logarithm, from which anything would follow."""
    terms = ProofNode("pi"), ProofNode("variable", name="x"), ProofNode("<=", (1,), (-1,)), ProofNode("log", (1, 2))
    forged = Certificate((("c1", Scenario()),), terms, (ProofBranch((Narrow(2, 1), Narrow(3, 3))),))
    with pytest.raises(CertificateError, match="term 3"):
        check(study_of({"x": [-2, 2]}, ["x <= -1"]), forged)


def random_step(pick, terms, values):
    term = pick.randrange(len(terms))
    target = pick.choice([term, *terms[term].operands])

    def near(index):
        return Fraction(values[index].low[0]).limit_denominator(1000) * pick.choice([0, 1, 1, Fraction(9, 10), -2])

    def lemma():
        operands = terms[term].operands
        others = tuple(sorted(pick.sample(range(len(terms)), pick.randrange(len(terms)))))
        shares = [Fraction(pick.randrange(2)) for _ in range(len(operands) + 2)]
        numbers = {
            "sum": (),
            "log": (),
            "corner": tuple(map(near, operands[:2])),
            "hyperbola": tuple(map(near, operands[:2])),
            "quotient": (pick.randrange(2), near(term), near(target)),
            "reciprocal": (),
            "difference": (pick.randrange(3),),
            "multiple": (near(term), near(target)),
            "values": tuple(Fraction(pick.randint(-3, 3)) for _ in others),
            "slope": (Fraction(pick.randint(-9, 9), 4), near(target)),
            "logarithm": (1 / (abs(near(term)) or Fraction(1)), abs(near(term))),
            "means": (pick.choice([1, -1]), pick.randint(-1, 2), *[share / (sum(shares) or 1) for share in shares]),
        }
        return Lemma(kind := pick.choice(list(numbers)), term, numbers[kind], others)

    combined = Combine(
        (lemma(), lemma()),
        (pick.choice([1, -1]), pick.randint(-1, 1)),
        pick.choice([(target,), (~target,), (term, target)]),
    )
    return pick.choice(
        [Narrow(term, target), Shave(term, target, pick.random() < 0.5, near(target)), combined, combined]
    )


@pytest.mark.parametrize("seed", [seed for seed in range(600, 670, 2) if seed % 10 < 6])
def test_no_steps_whatever_can_exclude_a_design(seed):
    case, table, pick = planted_machine(seed), TermTable([]), random.Random(seed)
    problem = flatten(case.study)
    reader = Reader(problem, table)
    roots = [reader.condition(condition.expression) for condition in problem.conditions]
    at_design, known = (Knowledge(table.terms, case.study.variables) for _ in range(2))
    for index, term in enumerate(table.terms):
        if term.name:
            at_design.learn(index, point(case.design[term.name]))
        at_design.narrow(index, index)
        known.narrow(index, index)
    for root in roots:
        assert not meet(at_design.spans[root], TRUE).empty
        known.learn(root, TRUE)
    values = [span if span.bounded else point(1) for span in at_design.spans]
    for _ in range(600):
        take(known, random_step(pick, table.terms, values))
    assert not any(meet(*pair).empty for pair in zip(known.spans, at_design.spans, strict=True))


def test_a_damaged_file_is_rejected_without_a_crash():
    study, text, pick = load(REACTOR, {"max_residence_time": "157 s"}), SAMPLE.read_text(), random.Random(0)
    feasible = load(REACTOR, {"max_residence_time": "158 s"})
    for _ in range(150):
        cut = pick.randrange(len(text))
        damaged = text[:cut] + pick.choice(["", "9", "-", "0", '"', "[]", "null", "1e999"]) + text[cut + 1 :]
        with suppress(CertificateError):
            check(study, loads(damaged))
        with pytest.raises(CertificateError):
            check(feasible, loads(damaged.replace('"157"', '"158"')))


def test_the_second_format_still_checks():
    """It has cuts, a limit times a variable, and the values of a variable."""
    sample = SAMPLE.with_name("certificate-2.json")
    check(load(SAMPLE.with_name("certificate-2.yaml")), read(sample))
    with pytest.raises(CertificateError):
        check(load(SAMPLE.with_name("certificate-2.yaml"), {"budget": "99"}), read(sample))


@pytest.mark.parametrize(
    "term",
    [
        ProofNode("sum", (1,), (0, 0)),
        ProofNode("sum", (1,), (0,)),
        ProofNode("sum", (3,), (0, 1)),
        ProofNode("sum", (-1,), (0, 1)),
    ],
)
def test_a_sum_that_a_certificate_defines_must_be_one_of_earlier_terms(term):
    terms = ProofNode("pi"), ProofNode("variable", name="x"), ProofNode("<=", (1,), (-1,)), term
    with pytest.raises(CertificateError, match="term 3"):
        check(study_of({"x": [-2, 2]}, ["x <= -1"]), Certificate((("c1", Scenario()),), terms, (ProofBranch(()),)))


def test_a_sum_that_a_certificate_defines_may_repeat_one_of_the_study():
    study = study_of({"x": [0, 1], "y": [0, 1]}, ["x + y >= 3"])
    certificate = certify(study)
    [total] = [term for term in certificate.terms if term.kind == "sum"]
    check(study, replace(certificate, terms=(*certificate.terms, total)))


def test_the_first_format_still_checks_and_a_future_one_is_refused():
    check(load(REACTOR, {"max_residence_time": "157 s"}), read(SAMPLE))
    with pytest.raises(CertificateError, match="format 3"):
        loads(SAMPLE.read_text().replace('"format": 1', '"format": 3'))


def test_the_commands_write_and_check_a_certificate(tmp_path, capsys):
    proof = str(tmp_path / "reactor.proof")
    assert main(["solve", str(REACTOR), "--verdict-only", "--proof", proof]) == 1
    capsys.readouterr()
    assert main(["check-proof", str(REACTOR), proof, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["constraints"] == [
        "conversion_minimum",
        "impurity_limit",
        "residence_time_limit",
    ]
    assert main(["check-proof", str(REACTOR), proof, "--set", "max_residence_time=180 s"]) == 1
    assert "residence_time_limit differs" in capsys.readouterr().out
    assert main(["check-proof", str(REACTOR), str(REACTOR)]) == 1
    assert main(["check-proof", str(REACTOR), str(tmp_path / "missing")]) == 2
