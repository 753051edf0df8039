from fractions import Fraction

import pytest

from tests.solver.problems import study_of
from workbench.negotiation.builder import build_menu
from workbench.proofs.checker import check
from workbench.solver.certification import certify
from workbench.solver.operating_window.largest import operating_window
from workbench.solver.verdicts import decide
from workbench.study.assertions import accepts, assess, values_by_case
from workbench.study.changes import apply_changes
from workbench.study.errors import StudyError
from workbench.study.settings import with_settings
from workbench.study.values import with_values


def fan(constraints=("load <= speed * size <= load + 1",), per_case=True, **speed):
    variables = {"speed": {"range": [1, 10], "per_case": per_case} | speed, "size": {"range": [1, 2]}}
    return study_of(variables, constraints, parameters={"load": 4}, cases={"peak": {"values": {"load": 12}}})


def test_a_setting_takes_its_own_value_in_each_case():
    assert decide(fan(per_case=False)).verdict == "paradox"
    design = decide(fan()).design
    assert 4 <= design["speed"] * design["size"] <= 5
    assert 12 <= design["speed@peak"] * design["size"] <= 13
    assert values_by_case(fan(), design)["peak"]["speed"] == float(design["speed@peak"])


@pytest.mark.parametrize("tolerance", [{}, {"tolerance": "1 %"}])
def test_cases_that_share_no_variable_are_solved_together(tolerance):
    assert decide(with_settings(fan(**tolerance), ["size"]), 60).verdict == "feasible"


def test_a_constraint_on_a_setting_alone_holds_in_every_case():
    study = fan(["load <= speed * size", "speed <= 5"])
    finding = assess(study, {"speed": Fraction(4), "speed@peak": Fraction(6), "size": Fraction(2)}).findings["c2"]
    assert (finding.status, finding.scenario.case) == ("fail", "peak")
    assert decide(study).verdict == "paradox"
    check(study, certify(study))


def test_a_setting_is_chosen_before_the_tolerances_are_known():
    assert decide(fan(tolerance="3.9 %")).verdict == "feasible"
    study = fan(tolerance="4.1 %")
    assert decide(study).verdict == "paradox"
    check(study, certify(study))


def test_setting_it_fixes_every_case_but_those_named():
    assert decide(with_values(fan(), {"speed": "3"})).verdict == "paradox"
    for values in ({"speed": "3", "speed@peak": "8"}, {"speed@peak": "8", "speed": "3"}):
        design = decide(with_values(fan(), values)).design
        assert (design["speed"], design["speed@peak"]) == (3, 8)
    with pytest.raises(StudyError, match="same in every case"):
        with_values(fan(), {"size@peak": "1"})


def test_a_choice_from_a_catalogue_can_be_a_setting():
    study = study_of(
        {"gear": {"catalogue": "gears", "per_case": True}},
        ["load <= gear.ratio <= load + 1"],
        catalogues={"gears": {"units": {"ratio": 1}, "items": {"low": {"ratio": 12.5}, "high": {"ratio": 4.5}}}},
        parameters={"load": 4},
        cases={"hill": {"values": {"load": 12}}},
    )
    assert decide(study).design == {"gear": 1, "gear@hill": 0}


def test_the_menu_leads_with_letting_just_the_needed_variable_vary():
    study = fan(per_case=False)
    first = build_menu(study, time_limit=200).options[0]
    assert (first.id, first.title) == ("speed:per_case", "Let speed vary by case")
    assert accepts(apply_changes(study, first.recommended_changes), first.recommended.design)


def test_a_settings_range_widens_as_far_as_its_furthest_case_needs():
    study = fan(["load <= speed * size"], range=[1, 5])
    option = build_menu(study, time_limit=200).option("speed:high")
    assert float(option.concessions[0].smallest) == pytest.approx(6, rel=1e-3)


def test_an_operating_window_covers_each_cases_setting():
    ranges = operating_window(fan(["(speed - 5)^2 >= 1 + 0 * load * size"])).ranges
    assert all(ranges[name][1] <= 4 or ranges[name][0] >= 6 for name in ("speed", "speed@peak"))


def test_a_nominal_value_does_not_stand_in_for_a_case_that_forbids_it():
    design = {"speed": Fraction(10), "size": Fraction(2)}
    study = fan(["speed * size >= load"])
    assert accepts(study, design)
    pinned = with_values(study, {"speed@peak": "1"})
    assert not accepts(pinned, design)
    assert assess(pinned, design).out_of_range == ("speed@peak",)
