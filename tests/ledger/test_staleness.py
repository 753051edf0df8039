import random
from fractions import Fraction

import pytest

from tests.ledger.generated import Generated
from workbench.formulas.quantity import Quantity
from workbench.ledger.audit_file.audit import AuditLog
from workbench.ledger.errors import Refused
from workbench.ledger.evidence import record_evidence
from workbench.ledger.obligations import Ledger
from workbench.ledger.sign_off import Conditions, record_sign_off, signatures
from workbench.study.reader import load

CHANGES_EACH = 30


def measured(simulator, inputs):
    return {"out": Quantity(Fraction(1))}


def current(generated):
    return load(generated.write()), {name: Fraction(value) for name, value in generated.design.items()}


@pytest.mark.parametrize("seed", range(10))
def test_a_change_stales_all_the_evidence_that_depends_on_it_and_no_other(seed, tmp_path):
    generated, affecting = Generated(random.Random(seed), tmp_path), 0
    with AuditLog(tmp_path / "study.audit.jsonl") as log:
        study, design = current(generated)
        log.append_all(record_evidence(study, design, log.records, measured))
        for _ in range(CHANGES_EACH):
            log.append_all([record_sign_off(Ledger(study, design, log.records), Conditions(), "", "Engineer")])
            expected, signed = generated.turn(), design
            study, design = current(generated)
            ledger = Ledger(study, design, log.records)

            states = {name: obligation.state for name, obligation in ledger.obligations.items()}
            assert states == {name: "stale" if name in expected else "satisfied" for name in generated.assertions}
            assert all(ledger.obligations[name].reasons for name in expected)
            (signature,) = signatures(ledger, Conditions(), log.records, lambda _: "")
            assert signature.fresh == (not expected and design == signed)
            if expected:
                affecting += 1
                with pytest.raises(Refused, match="is stale"):
                    record_sign_off(ledger, Conditions(), "", "Engineer")

            rechecked = log.append_all(record_evidence(study, design, log.records, measured))
            assert {name for record in rechecked for name in record.data["results"]} == expected
    assert CHANGES_EACH / 3 < affecting < CHANGES_EACH
