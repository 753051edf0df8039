import re

import pytest

import workbench
from tests.agents.describing.drone import ANSWERS, DRONE, Script, drafted, estimate, formula, named, variables
from workbench.agents.budgets import Budgets, Meter, PermissionBudget
from workbench.agents.calls import CallFault
from workbench.agents.compiler.documents import from_file, from_text
from workbench.agents.describing.deciding import corrected, decided, question_for, with_rest_accepted
from workbench.agents.describing.drafting import draft_problem, with_gaps_reopened
from workbench.agents.describing.writing import study_text
from workbench.agents.model import LanguageModel
from workbench.formulas.errors import FormulaError
from workbench.study.doubts import doubts_of
from workbench.study.reader import read_draft, read_text
from workbench.workspace.drafts.describing import review

BEAM = (
    "Choose the height. A cantilever 800 mm long and 40 mm wide carries 1.2 kN. The height is between 10 and 80 mm. "
    "The stress must stay below 60 % of the yield strength of 300 MPa. It should be easy to paint. Minimise the height."
)
STRESS = "The stress must stay below <share> of the yield strength of <yield_strength>"
BEAM_ANSWERS = {
    "800 mm": named("length"),
    "40 mm": named("width"),
    "1.2 kN": named("load"),
    "10": named("height", "at least"),
    "60 %": named("share"),
    "300 MPa": named("yield_strength"),
    "variables": variables(height="mm"),
    STRESS: formula("stress < share * yield_strength", stress=("MPa", "computed")),
    "Minimise the height": formula("height", "minimise"),
    "stress": formula("6 * load * length / (width * height^2)"),
}


def accepted(draft):
    return read_text(study_text(with_rest_accepted(draft)))


def test_every_number_of_the_drone_is_quoted_or_marked_as_assumed():
    study = accepted(drafted()[0])

    sources = [constraint.source for constraint in study.constraints.values()]
    assert [DRONE[source.start : source.end] for source in sources] == ["25 km", "9 kg", "400 EUR"]
    assert study.parameters["parcel_mass"].text == "Quoted: “2 kg” (request, line 1, column 31)."
    assert [(doubt.name, "Assumed by scripted" in doubt.text) for doubt in doubts_of(study)] == [("frame_mass", True)]
    assert "Assumed" in study.variables["pack_energy"].review and not study.unchecked


def test_no_limit_is_in_sight_once_the_numbers_are_named():
    _, script = drafted({"pack_cost": [formula("pack_energy"), ANSWERS["pack_cost"]]})

    later = " ".join(text for _, text in script.sent[8:])
    assert "pack_cost" in later and not re.search(r"\b(25|400|9 \[?kg)\b", later)


@pytest.mark.parametrize(
    ("subject", "answer", "told"),
    [
        ("pack_cost", formula("cell_price * pack_energy + 35 [EUR]"), "35 [EUR] is not given"),
        ("pack_cost", formula("cell_price / pack_energy"), "EUR"),
        ("pack_cost", formula("cell_price * (pack_energy"), "cannot be read"),
        ("pack_cost", formula("cell_price * energy"), "energy is not among the names"),
        ("pack_cost", formula("cell_price * energy", energy=("blorps", "fact")), "unit is not valid"),
        ("total_mass", formula("parcel_mass * flight_range / flight_range"), "needs total_mass itself"),
        ("9 kg", named("total_mass", "at least"), "The words say “under”"),
        ("25 km", named("distance", "given"), 'must be "at least" or "at most"'),
        ("400 EUR", named("pack_cost", "given"), "The words say “under”"),
        ("pack_energy", estimate(900, 500, 50), "must be below"),
        ("variables", variables(parcel_mass="kg"), "that is not given"),
    ],
)
def test_a_faulty_answer_goes_back_to_the_model_and_leaves_no_trace(subject, answer, told):
    draft, script = drafted({subject: [answer, ANSWERS[subject]]})

    assert told in script.told(subject)[0]
    assert draft.entries == drafted()[0].entries


def test_a_bare_number_in_a_formula_is_marked_and_a_quoted_one_goes_by_its_name():
    draft, _ = drafted({"pack_cost": formula("1.15 * 0.6 [EUR/Wh] * pack_energy")})

    cost = accepted(draft).derived["pack_cost"]
    assert cost.formula == "1.15 * cell_price * pack_energy" and "assumed the number 1.15" in cost.text


def test_a_number_that_is_left_out_goes_back_to_the_model():
    forgetful = formula("frame_mass + pack_energy / cell_energy", frame_mass=("kg", "fact"))

    mended, script = drafted({"total_mass": [forgetful, ANSWERS["total_mass"]]})
    unmended, _ = drafted({"total_mass": forgetful})

    assert any('"left_out": "parcel_mass"' in text for _, text in script.sent)
    assert "parcel_mass" in mended.entries["total_mass"].text
    assert "No constraint uses 2 kg" in accepted(unmended).unchecked["parcel_mass_unused"].reason


def test_a_requirement_that_is_read_as_a_fact_or_not_drafted_is_kept_in_words():
    request = DRONE.replace("9 kg", "9 kg and be waterproof").replace("fly", "manage") + " Quiet, please."
    draft, _ = drafted({"25 km": named("distance")}, request)

    reasons = " ".join(each.reason for each in accepted(draft).unchecked.values())
    assert all(words in reasons for words in ("must manage 25 km", "be waterproof", "Quiet, please"))


def test_a_formula_that_never_passes_is_asked_of_the_person_and_its_limit_waits_in_words():
    draft, script = drafted({"pack_cost": formula("pack_energy")})

    assert len(script.told("pack_cost")) == 2
    assert question_for(draft.entries["pack_cost"]) == "How is “Pack cost” worked out, in EUR?"
    assert "needs pack_cost" in accepted(draft).unchecked["pack_cost_upper_limit"].reason
    assert not accepted(corrected(draft, "pack_cost", "cell_price * pack_energy")).unchecked
    again = draft_problem(with_gaps_reopened(draft), LanguageModel(Script(ANSWERS), Meter(Budgets())))
    assert not accepted(again).unchecked


def test_a_fact_that_the_model_cannot_guess_and_a_number_that_reads_two_ways_are_asked():
    changes = {"frame_mass": estimate(None, None, None), "1,400 EUR": ANSWERS["400 EUR"]}
    draft, _ = drafted(changes, DRONE.replace("400", "1,400"))

    assert {"frame_mass", "pack_cost_bound"} < {row.entry.name for row in review(draft).entries if row.question}
    assert len(read_draft(study_text(with_rest_accepted(draft)))[0].unchecked) == 3
    study = accepted(corrected(corrected(draft, "frame_mass", "6.5"), "pack_cost_bound", "1400"))
    assert workbench.solve(study).verdict == "paradox"


def test_a_failed_call_loses_no_finished_step():
    draft, _ = drafted({"pack_cost": CallFault("denied", "The key was refused.")})
    script = Script(ANSWERS)

    finished = draft_problem(draft, LanguageModel(script, Meter(Budgets())))

    assert draft.stopped == "The key was refused." and script.sent[0][0] == "pack_cost"
    assert finished.entries == drafted()[0].entries


def test_nothing_binds_before_it_is_accepted():
    study, _ = read_draft(study_text(drafted()[0]))

    assert not (study.constraints or study.variables or study.parameters or study.derived)


def test_a_rejected_entry_takes_what_rests_on_it_out_of_the_verdict_but_not_out_of_the_study():
    study = accepted(decided(drafted()[0], ["frame_mass"], "rejected"))

    assert list(study.constraints) == ["pack_cost_upper_limit"]
    assert list(study.unchecked) == ["flight_range_lower_limit", "total_mass_upper_limit"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("frame_mass", "total_mass / 2", "total_mass"),
        ("frame_mass", "5 .. 1", "backwards"),
        ("frame_mass", "1,500 g", "ambiguous"),
        ("frame_mass", "parcel_mass < 3 [kg]", "needs a value"),
        ("total_mass_upper_limit", "8 kg", "needs a comparison"),
        ("total_mass_upper_limit", "total_mass < 8 [m]", "units"),
        ("two words", "3", "cannot be a name"),
    ],
)
def test_a_correction_is_checked_like_any_entry(name, text, cause):
    with pytest.raises(FormulaError, match=cause):
        corrected(drafted()[0], name, text)


def test_a_beam_with_a_relative_limit_and_a_goal_solves_to_the_textbook_height():
    draft, _ = drafted(BEAM_ANSWERS, BEAM)

    study = accepted(draft)
    height = (6 * 1200 * 800 / (40 * 180)) ** 0.5
    assert float(workbench.solve(study).design["height"]) == pytest.approx(height, rel=2e-3)
    assert [(each.text, each.severity) for each in study.unchecked.values()] == [
        ("It should be easy to paint.", "advisory")
    ]
    rows = {row.label: row for row in review(draft).entries}
    assert rows["Minimise"].shown == "minimise height" and "must stay below 60 %" in rows["Stress limit"].provenance
    assert [row.shown for row in rows.values() if row.advisory] == ["It should be easy to paint"]
    assert study.variables["height"].low < 10 and study.variables["height"].high > 80


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("stress > share * yield_strength", "wrong way"),
        ("share * yield_strength < stress", "wrong way"),
        ("stress < yield_strength", "leaves out share"),
    ],
)
def test_an_assertion_that_departs_from_its_words_is_refused(text, told):
    draft, script = drafted({**BEAM_ANSWERS, STRESS: formula(text, stress=("MPa", "computed"))}, BEAM)

    assert told in script.told(STRESS)[0]
    assert any("stress must stay" in each.text for each in accepted(draft).unchecked.values())


def test_a_chinese_request_takes_its_numbers_from_a_word_document(tmp_path):
    import docx

    document = docx.Document()
    document.add_paragraph("水泵的流量为36立方米每小时。")
    document.save(tmp_path / "泵.docx")
    answers = {
        "2米/秒": named("流速", "at most"),
        "36立方米每小时": named("flow"),
        "variables": variables(bore="mm"),
        "流速": formula("flow / (pi * bore^2 / 4)"),
        "bore": estimate(20, 50, 70),
    }

    draft, _ = drafted(answers, "管内流速不得超过2米/秒。", [from_file(tmp_path / "泵.docx")])

    assert "泵.docx" in accepted(draft).parameters["flow"].text
    assert workbench.solve(accepted(draft)).verdict == "paradox"  # 0.01 m³/s at 2 m/s needs 79.8 mm
    assert workbench.solve(accepted(corrected(draft, "bore", "20 to 81"))).verdict == "feasible"


@pytest.mark.parametrize(
    "permission",
    [PermissionBudget(tools=()), PermissionBudget(data=("documents",)), PermissionBudget(data=("request",))],
)
def test_nothing_is_sent_without_permission(permission):
    draft, script = drafted(documents=[from_text("It is red.")], budgets=Budgets(permission))

    assert "permission budget" in draft.stopped and not script.sent


def test_what_fills_an_accepted_gap_is_open_again_and_a_persons_entry_is_left_alone():
    draft, _ = drafted({"2 kg": CallFault("denied", "No.")})
    draft = with_rest_accepted(corrected(draft, "requirement_1", "flight_range <= 90 [km]"))

    finished = draft_problem(draft, LanguageModel(Script(ANSWERS), Meter(Budgets())))

    assert finished.entries["requirement_1"] == draft.entries["requirement_1"]
    assert {finished.entries[name].decision for name in ("flight_range", "pack_energy", "frame_mass")} == {"open"}


def test_odd_characters_in_the_request_neither_blind_the_unit_check_nor_spoil_the_study():
    request = DRONE.replace("A drone", 'A \x7f "drone": {🛩}')

    draft, script = drafted({"pack_cost": [formula("pack_energy"), ANSWERS["pack_cost"]]}, request)

    assert script.told("pack_cost") and accepted(draft).request == request
