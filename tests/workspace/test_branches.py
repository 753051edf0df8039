import shutil
from pathlib import Path

import pytest

from tests.negotiation.studies import PATIENCE, STUDIES
from workbench.study.changes import Term
from workbench.study.reader import load
from workbench.workspace.branches import WhatIfBranch, appraise, branches_path, load_branches, save_branches
from workbench.workspace.errors import WorkspaceError

BRAKING = Term("parameter", "max_deceleration")
BRANCHES = (
    WhatIfBranch("Harder braking", {BRAKING: "4 m/s²"}),
    WhatIfBranch("No rear rule", {Term("waive", "rear_safety"): ""}),
)


def test_branches_are_saved_and_those_of_format_1_still_open(tmp_path):
    study = tmp_path / "a.yaml"
    save_branches(study, BRANCHES)
    assert load_branches(study) == BRANCHES
    shutil.copy(Path(__file__).parents[1] / "formats" / "what-if-1.json", branches_path(study))
    assert load_branches(study) == BRANCHES


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 1, "branches": [{"name": 1, "values": []}]}'])
def test_a_damaged_file_is_refused_by_name(tmp_path, text):
    branches_path(tmp_path / "a.yaml").write_text(text)
    with pytest.raises(WorkspaceError, match=r"a\.what-if\.json"):
        load_branches(tmp_path / "a.yaml")


def test_a_branch_may_explore_past_what_is_negotiable_and_says_so():
    study = load(STUDIES / "l3_degradation.yaml")
    inside, outside = (appraise(study, WhatIfBranch("", {BRAKING: text}), PATIENCE) for text in ("4", "9"))
    assert (inside.trial.verdict, inside.facts) == ("feasible", ())
    assert (outside.trial.verdict, outside.facts) == ("feasible", ("max_deceleration",))


@pytest.mark.parametrize(
    ("term", "text", "words"),
    [
        (BRAKING, "4 kg", "kg"),
        (Term("parameter", "removed"), "1", "removed"),
        (Term("waive", "forward_safety"), "", "fatal"),
        (Term("limit", "rear_safety", 7), "1", "rear_safety"),
    ],
)
def test_a_value_that_makes_no_sense_is_a_fault_of_its_branch_alone(term, text, words):
    appraisal = appraise(load(STUDIES / "l3_degradation.yaml"), WhatIfBranch("", {term: text}), PATIENCE)
    assert appraisal.trial is None
    assert words in appraisal.fault
