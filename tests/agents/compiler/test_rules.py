import pytest

from workbench.agents.compiler.classing import compile_specification
from workbench.agents.compiler.documents import from_text
from workbench.locations import BUNDLED_STUDIES
from workbench.study.model import Study
from workbench.study.reader import load


def classed(text, study=None):
    (item,) = compile_specification(from_text(text), study or Study()).items
    return item


@pytest.mark.parametrize(
    ("text", "assertion"),
    [
        ("mass shall not exceed 12 kg", "mass <= 12 [kg]"),
        ("The total mass must be no more than 12kg.", "mass <= 12 [kg]"),
        ("The mass SHALL NOT EXCEED 12 kilograms.", "mass <= 12 [kilograms]"),
        ("The mass of the battery shall be less than 1.5 kg.", "battery_mass < 1.5 [kg]"),
        ("The drone shall weigh at most 12 kg.", "drone_mass <= 12 [kg]"),
        ("The drone shall not weigh more than 12 kg.", "drone_mass <= 12 [kg]"),
        ("The drone shall have a mass of 12 kg or less.", "drone_mass <= 12 [kg]"),
        ("The drone shall have a maximum mass of 12 kg.", "drone_mass <= 12 [kg]"),
        ("Range shall exceed 20 km.", "range > 20 [km]"),
        ("Range shall not be less than 20 km.", "range >= 20 [km]"),
        ("Pressure shall never fall below 2 bar.", "pressure >= 2 [bar]"),
        ("Pressure cannot exceed 2 bar.", "pressure <= 2 [bar]"),
        ("Pressure may not exceed 2 bar.", "pressure <= 2 [bar]"),
        ("Pressure is not to exceed 2 bar.", "pressure <= 2 [bar]"),
        ("Pressure is not allowed to exceed 2 bar.", "pressure <= 2 [bar]"),
        ("Pressure shall not reach 2 bar.", "pressure < 2 [bar]"),
        ("Speed is limited to 50 km per hour.", "speed <= 50 [km/hour]"),
        ("The maximum speed shall be at least 50 km/h.", "maximum_speed >= 50 [km/h]"),
        ("Deceleration shall remain at or below 3.5 m/s².", "deceleration <= 3.5 [m/s²]"),
        ("Temperature shall stay between −40 and 85 °C.", "-40 [degC] <= temperature <= 85 [degC]"),
        ("Voltage shall be in the range 4.5-5.5 V.", "4.5 [V] <= voltage <= 5.5 [V]"),
        ("Voltage shall be 5 V ± 2 %.", "4.9 [V] <= voltage <= 5.1 [V]"),
        ("Voltage shall be within 100 mV of 5 V.", "4.9 [V] <= voltage <= 5.1 [V]"),
        ("Temperature shall be 20 ± 2 °C.", "18 [degC] <= temperature <= 22 [degC]"),
        ("Gap shall be at least 1 mm but no more than 3 mm.", "1 [mm] <= gap <= 3 [mm]"),
        ("Gap shall be at least 1 and at most 3 mm.", "1 [mm] <= gap <= 3 [mm]"),
        ("Gap shall not be below 1 mm or above 3 mm.", "1 [mm] <= gap <= 3 [mm]"),
        ("Efficiency shall be greater than or equal to 95 percent.", "efficiency >= 95 [%]"),
        ("The safety factor shall be at least 1,5.", "safety_factor >= 1.5"),
        ("Stress shall be below 2.5 × 10⁸ Pa.", "stress < 250000000 [Pa]"),
        ("Force shall be under 12 500 N.", "force < 12500 [N]"),
        ("The unit cost shall not exceed $1,250.50.", "unit_cost <= 1250.5 [USD]"),
        ("The beam shall be no longer than 2 m.", "beam_length <= 2 [m]"),
        ("The beam shall be at least 6 in wide.", "beam_width >= 6 [in]"),
        ("The start-up time shall be no longer than 3 s.", "start_up_time <= 3 [s]"),
        ("The pump shall draw less than 40 W.", "pump_power < 40 [W]"),
        ("The connector shall have at least four pins.", "connector_pins >= 4"),
        ("Conductivity shall exceed 150 W/(m·K).", "conductivity > 150 [W/(m·K)]"),
        ("The length shall be exactly 30 cm.", "length == 30 [cm]"),
        ("The temperature rise shall not exceed 40 °C.", "temperature_rise <= 40 [K]"),
        ("The pump shall respond within 200 ms.", "pump_response_time <= 200 [ms]"),
        ("The aspect ratio mustn't exceed 9.", "aspect_ratio <= 9"),
        ("Keep the mass below 12 kg in total.", "mass < 12 [kg]"),
        ("2 mm < thickness <= 5 mm", "2 [mm] < thickness <= 5 [mm]"),
        ("Max mass = 12 kg", "mass <= 12 [kg]"),
        ("Overshoot shall be below 2 °C.", "overshoot < 2 [K]"),
        ("Mass ≤ 12 kg", "mass <= 12 [kg]"),
        ("mass<=12kg", "mass <= 12 [kg]"),
        ("Minimum range: 20 km", "range >= 20 [km]"),
        ("Mass: 12 kg max.", "mass <= 12 [kg]"),
        ("- **REQ-7:** The mass shall **not** exceed `12 kg`.", "mass <= 12 [kg]"),
        ("Mass shall be under 2 kg and power shall be above 5 W.", "mass < 2 [kg] and power > 5 [W]"),
        ("Mass shall be above 2 kg and shall not exceed 5 kg.", "mass > 2 [kg] and mass <= 5 [kg]"),
    ],
)
def test_a_simple_limit_compiles_with_no_model(text, assertion):
    item = classed(text)
    assert (item.category, item.draft and item.draft.assertion) == ("hard", assertion), item.reason


@pytest.mark.parametrize(
    "text",
    [
        "The enclosure shall be reasonably light.",
        "The interface shall be easy to use.",
        "The housing shall be blue.",
        "Mass shall be about 12 kg.",
        "Mass shall be less than ~12 kg.",
        "Mass shall not exceed 12 kg (TBC).",
        "Mass shall not exceed 12 kg unless the customer agrees.",
        "Mass shall not exceed 12 kg; except in winter.",
        "Mass shall not exceed 12 kg per axle.",
        "Mass shall not exceed 12 kg without the battery.",
        "Mass shall not exceed 12 kg or 10 % of the load.",
        "In flight, mass shall not exceed 12 kg.",
        "When the load exceeds 5 kg, speed shall be below 3 m/s.",
        "Mass shall not exceed 1,500 kg.",
        "Mass shall not exceed 3 tons.",
        "Mass shall not exceed 12.",
        "Mass shall be 12 kg.",
        "Do not use lead.",
        "Sharp edges are not acceptable.",
        "The bracket carries 500 N.",
        "Nothing shall weigh more than 5 kg.",
        "None of the parts shall weigh more than 5 kg.",
        "Avoid stress > 200 MPa",
        "Reject width > 40 mm",
        "The width never needs to exceed 40 mm.",
        "The stress shall be at most 200 MPa (goal: 150 MPa).",
        "The voltage shall not drop more than 2 V.",
        "Speed shall not be limited to 50 km/h.",
        "Note: less than 5 kg",
        "Temperature shall not exceed 40 C.",
        "Temperature shall be 20 °C ± 5 %.",
        "The unit shall operate between -10 and 40 °C.",
        "The shelf shall support 50 kg.",
        "It shall not exceed 12 kg.",
        "No wheel shall exceed 12 kg.",
        "Mass and volume shall not exceed 12 kg.",
        "Speed shall not be between 5 and 6 m/s.",
        "Mass shall be below 2 kg and power should be above 5 W.",
        "The old model weighed less than 12 kg.",
        "~~Mass shall not exceed 12 kg.~~",
        "We doubt that mass must be below 12 kg.",
        "Cost shall not exceed $5 million.",
        "Cost shall not exceed $5M.",
    ],
)
def test_what_is_vague_conditional_or_ambiguous_is_never_hard(text):
    item = classed(text)
    assert (item.category, item.draft) == ("abstain", None)
    assert item.reason


@pytest.mark.parametrize(
    ("text", "assertion"),
    [
        ("Mass should not exceed 10 kg.", "mass <= 10 [kg]"),
        ("Ideally, mass should be below 10 kg.", "mass < 10 [kg]"),
        ("The lid should open easily.", None),
        ("Range need not exceed 10 km.", None),
    ],
)
def test_a_preference_is_advisory(text, assertion):
    item = classed(text)
    assert (item.category, item.draft and item.draft.assertion) == ("advisory", assertion)


@pytest.mark.parametrize(
    ("text", "assertion", "doubted"),
    [
        (
            "The stopping distance shall be less than the perception range.",
            "stopping_distance < perception_range",
            False,
        ),
        ("The maximum deceleration shall not exceed 3 m/s^2.", "deceleration <= 3 [m/s^2]", False),
        ("target_speed must be at least 20 mph", "target_speed >= 20 [mph]", False),
        ("The speed shall be at least 40 km/h.", "target_speed >= 40 [km/h]", True),
        ("The trailer's deceleration shall be below 3 m/s^2.", "deceleration < 3 [m/s^2]", True),
        ("Noise shall be below 70 dB.", "noise < 70 [dB]", True),
        (
            "When the target speed exceeds 50 km/h, the deceleration shall not exceed 3 m/s^2.",
            "not (target_speed > 50 [km/h]) or deceleration <= 3 [m/s^2]",
            False,
        ),
    ],
)
def test_a_phrase_is_tied_to_the_study_s_own_name_and_a_guess_is_flagged(text, assertion, doubted):
    draft = classed(text, load(BUNDLED_STUDIES / "l3_degradation.yaml")).draft
    assert (draft.assertion, bool(draft.doubts)) == (assertion, doubted)


@pytest.mark.parametrize(
    "text", ["Last year's mass: under 20 kg", "Mass will not exceed 9 kg.", "Mass shall be below 12.000 kg."]
)
def test_a_draft_that_may_be_misread_is_never_among_those_ready_to_accept(text):
    assert classed(text).draft.doubts


@pytest.mark.parametrize(
    "text",
    [
        "The following are prohibited:\n- Width > 40 mm",
        "The design must avoid:\n- Width > 40 mm",
        "# Not allowed\n- Width > 40 mm",
        "# Failure criteria\n- Width > 40 mm",
        "These requirements no longer apply:\n- Width shall exceed 40 mm.",
    ],
)
def test_a_listed_limit_that_is_forbidden_or_withdrawn_is_not_made_a_demand(text):
    item = compile_specification(from_text(text), Study()).items[-1]
    assert (item.category, item.draft, item.open_to_model) == ("abstain", None, False)


def test_a_condition_whose_reach_is_unclear_is_flagged():
    text = "If the target speed exceeds 50 km/h, deceleration shall be below 3 m/s^2; gap shall exceed 9 m."
    assert "own clause" in classed(text, load(BUNDLED_STUDIES / "l3_degradation.yaml")).draft.doubts[-1]


@pytest.mark.parametrize(
    "text",
    [
        "- When hot\n  - Width shall exceed 4 mm.",
        "- Width shall be below 2 mm, or\n- Width shall exceed 4 mm.",
        "The following applies only to the marine version. Width shall exceed 4 mm.",
        "Width shall exceed 4 mm.*",
        "Width shall exceed 4 mm. (Not for the prototype.)",
        "Width shall exceed 4 mm. This limit has been withdrawn.",
    ],
)
def test_a_limit_that_the_text_around_it_may_narrow_is_flagged(text):
    (draft,) = [item.draft for item in compile_specification(from_text(text), Study()).items if item.draft]
    assert draft.doubts


def test_a_limit_in_the_wrong_unit_is_refused_with_the_cause():
    item = classed("The stopping distance shall not exceed 12 kg.", load(BUNDLED_STUDIES / "l3_degradation.yaml"))
    assert item.category == "abstain"
    assert "kg" in item.reason
