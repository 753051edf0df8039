"""What the evidence for a constraint rests on, with settings, unknowns and stacks."""

from fractions import Fraction

import pytest

from workbench.ledger.audit_file.audit import AuditLog
from workbench.ledger.evidence import record_evidence
from workbench.ledger.obligations import Ledger
from workbench.study.reader import read_text

STUDY = """\
format: 1
parameters: {load: {value: 4, tolerance: 0.1}, gain: 1}
variables: {speed: {range: [0, 9], per_case: true}}
unknowns:
  u: {range: [-9, 9], equation: square == load}
derived: {square: gain * u^2}
constraints:
  small: abs(u) <= 5
  signed: u <= 0
  stacked: {assert: load <= 9, stack: rss}
  everywhere: speed <= 8
  quiet: {assert: speed <= 7, cases: [nominal]}
cases: {hot: {values: {gain: 2}}}
"""
DESIGN = {"speed": Fraction(1), "speed@hot": Fraction(2)}


@pytest.mark.parametrize(
    ("old", "new", "moved", "stale"),
    [
        ("square == load", "square == 2 * load", {}, {"small", "signed"}),
        ("gain * u^2", "gain * u^4", {}, {"small", "signed"}),
        ("[-9, 9]", "[-8, 9]", {}, {"small", "signed"}),
        ("u <= 0", "u >= 0", {}, {"small", "signed"}),
        ("stack: rss", "stack: worst", {}, {"stacked"}),
        ("tolerance: 0.1", "tolerance: 0.1, finest: 0.05, distribution: uniform", {}, set()),
        ("", "", {"speed@hot": Fraction(3)}, {"everywhere"}),
        ("", "", {"speed": Fraction(3)}, {"everywhere", "quiet"}),
    ],
)
def test_a_change_stales_just_the_evidence_that_rests_on_it(old, new, moved, stale, tmp_path):
    with AuditLog(tmp_path / "study.audit.jsonl") as log:
        log.append_all(record_evidence(read_text(STUDY), DESIGN, log.records))
        ledger = Ledger(read_text(STUDY.replace(old, new)), DESIGN | moved, log.records)
    states = {name: obligation.state for name, obligation in ledger.obligations.items()}
    assert states == {name: "stale" if name in stale else "satisfied" for name in states}


def test_swapping_the_names_of_a_settings_choices_stales_its_evidence(tmp_path):
    def fans(first, second):
        study = read_text(f"""format: 1
parameters: {{load: 1}}
cases: {{hot: {{values: {{load: 2}}}}}}
catalogues: {{fans: {{units: {{noise: 1}}, items: {{{first}: {{noise: 1}}, {second}: {{noise: 100}}}}}}}}
variables: {{fan: {{catalogue: fans, per_case: true}}}}
constraints: {{quiet: fan.noise <= 5}}
""")
        return study, dict.fromkeys(study.variables, Fraction((first, second).index("small")))

    with AuditLog(tmp_path / "study.audit.jsonl") as log:
        log.append_all(record_evidence(*fans("small", "large"), log.records))
    assert Ledger(*fans("small", "large"), log.records).obligations["quiet"].state == "satisfied"
    assert Ledger(*fans("large", "small"), log.records).obligations["quiet"].state == "stale"
