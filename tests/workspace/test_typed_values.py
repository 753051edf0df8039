"""A typed value keeps only its number, so a unit that the file would doubt is refused there and then."""

import pytest

from workbench.solver.watch import Watch
from workbench.study.changes import Term, parse_change
from workbench.study.errors import StudyError
from workbench.study.reader import read_text
from workbench.workspace.branches import WhatIfBranch, appraise
from workbench.workspace.workspace import Workspace

STUDY = """format: 1
parameters:
  payload: {value: 2 t, negotiable: [0, 5]}
  tare: 1 t
variables:
  ballast: {unit: kg, range: [0, 5000]}
constraints:
  axle: payload + tare + ballast <= 9 [t]
"""


def test_a_proposed_value_is_refused_with_advice_that_is_accepted(tmp_path):
    (path := tmp_path / "lorry.yaml").write_text(STUDY)
    with Workspace.open(path) as workspace:
        with pytest.raises(StudyError, match=r"'mt' is ambiguous.*Write t "):
            workspace.propose({"ballast": "3 mt"})
        assert workspace.propose({"ballast": "3 t"}).run.design["ballast"] == 3000


@pytest.mark.parametrize("term", [Term("parameter", "payload"), Term("parameter", "tare"), Term("limit", "axle", 0)])
def test_a_what_if_is_refused(term):
    assert "'mt' is ambiguous" in appraise(read_text(STUDY), WhatIfBranch("", {term: "3 mt"}), Watch()).fault


def test_a_relaxation_is_refused():
    study = read_text(STUDY)
    with pytest.raises(StudyError, match="'mt' is ambiguous"):
        parse_change(study, "axle=12 mt")
    assert parse_change(study, "axle=12000 kg").value == 12
