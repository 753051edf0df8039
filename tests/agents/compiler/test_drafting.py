from dataclasses import replace

import pytest

from tests.agents.scripts import bundled
from tests.agents.server import error
from workbench.agents.budgets import Budgets, PermissionBudget, RunningBudget
from workbench.agents.compiler.accepting import accept, freeze
from workbench.agents.compiler.classing import compile_specification
from workbench.agents.compiler.documents import from_text
from workbench.agents.compiler.drafting import draft_with_model
from workbench.agents.prompts import prompt_hash
from workbench.editing.yaml_text.document import StudyText
from workbench.study.model import FrozenCompiler
from workbench.study.reader import read_text

DRIVING = bundled("l3_degradation")
SENTENCE = "The car shall stop within 25 m."


def hard(assertion):
    return {"class": "hard", "assertion": assertion}


def drafted(text, model, study=DRIVING):
    return draft_with_model(compile_specification(from_text(text), study), study, model)


def test_a_model_s_draft_records_its_model_and_prompt_and_a_study_can_freeze_them(serve):
    server = serve(hard("stopping_distance <= 25 [m]"))
    compilation = drafted(f"It rains often. {SENTENCE} The deceleration shall be below 3 m/s^2.", server.model())
    assert [request.facts["fragment"] for request in server.received] == [SENTENCE]
    assert "stopping_distance" in server.received[0].facts["mentioned"]
    document = accept(StudyText(DRIVING.sources[0].text), DRIVING, compilation, compilation.items[1:2])
    study = read_text(freeze(document, "scripted").text)
    source = study.constraints["stopping_distance_limit"].source
    assert (source.quote, source.model, source.prompt_hash) == (SENTENCE, "scripted", prompt_hash("compiler"))
    assert study.compiler == FrozenCompiler("scripted", prompt_hash("compiler"))


@pytest.mark.parametrize(
    ("assertion", "cause"),
    [
        ("stopping_distance <= 250 [m]", "not in the fragment"),
        ("stopping_distance <= 25 [km]", "not in the fragment"),
        ("stopping_distance <= 25", "not valid"),
        ("stopping_distance < perception_range", "leaves out 25"),
        ("stopping_distance <= 25 [m] or g == g", "with itself"),
        ("clear_range >= 25 [m]", "nothing that the fragment mentions"),
        ("halt <= 25 [m]", "not defined"),
        ("True", "not valid"),
    ],
)
def test_a_draft_that_fails_a_check_never_becomes_hard(serve, assertion, cause):
    (item,) = drafted(SENTENCE, serve(hard(assertion)).model()).items
    assert (item.category, item.draft) == ("abstain", None)
    assert cause in item.reason


@pytest.mark.parametrize(
    "sentence",
    [
        "If the stopping distance exceeds 25 m, the driver shall be warned.",
        "The car shall sound its horn when the stopping distance exceeds 25 m.",
        "stopping distance 超过25 m时，应立即报警。",
    ],
)
def test_a_trigger_is_not_taken_for_the_requirement(serve, sentence):
    compilation = compile_specification(from_text(sentence), DRIVING)
    (item,) = draft_with_model(compilation, DRIVING, serve(hard("stopping_distance > 25 [m]")).model(), only=0).items
    assert item.draft is None and "only the condition" in item.reason


def test_the_rules_and_the_model_both_know_a_study_s_unknowns(serve):
    study = read_text("""\
format: 1
variables: {load: {unit: N, range: [0, 9]}}
unknowns: {sag: {unit: mm, range: [0, 50], equation: "sag * 2 [N/mm] == load"}}
constraints: {loaded: "load >= 1 [N]"}
""")
    server = serve(hard("2 * sag <= 4 [mm]"))
    compilation = drafted("The sag shall not exceed 3 mm. Twice the sag shall fit in 4 mm.", server.model(), study)
    assert [item.draft.assertion for item in compilation.items] == ["sag <= 3 [mm]", "2 * sag <= 4 [mm]"]
    assert (compilation.variables, server.received[0].facts["names"]) == ({}, {"load": "N", "sag": "mm"})


def test_a_vague_or_unverifiable_sentence_is_not_even_sent(serve):
    server = serve(hard("stopping_distance <= 25 [m]"))
    compilation = drafted("The car shall stop in about 25 m. The speed shall be displayed.", server.model())
    assert ([item.category for item in compilation.items], server.received) == (["abstain", "abstain"], [])


def test_a_model_can_neither_harden_a_preference_nor_hide_a_requirement(serve):
    server = serve(
        lambda r: hard("stopping_distance <= 25 [m]") if "should" in r.facts["fragment"] else {"class": "residual"}
    )
    compilation = drafted(f"The car should stop within 25 m. {SENTENCE}", server.model())
    assert [item.category for item in compilation.items] == ["advisory", "abstain"]


def test_a_dropped_condition_is_pointed_out_and_a_permission_is_not_sent(serve):
    server = serve(hard("stopping_distance <= 25 [m]"))
    text = "During tests:\n- The car shall stop within 25 m unless it snows.\n- The car need not stop within 9 m."
    doubts = " ".join(drafted(text, server.model()).items[1].draft.doubts)
    assert "During tests" in doubts and "'unless'" in doubts and len(server.received) == 1


def test_finished_drafts_survive_the_endpoint_s_failure(serve):
    server = serve(hard("stopping_distance <= 25 [m]"), error(401, "Expired"))
    compilation = drafted(f"{SENTENCE} {SENTENCE}", server.model(Budgets(running=RunningBudget(concurrency=1))))
    assert [item.category for item in compilation.items] == ["hard", "abstain"]
    assert "Expired" in compilation.stopped


@pytest.mark.parametrize(
    ("frozen", "permission", "cause"),
    [
        (FrozenCompiler("other", prompt_hash("compiler")), PermissionBudget(), "frozen to the model other"),
        (FrozenCompiler("scripted", "0" * 64), PermissionBudget(), "another version"),
        (None, PermissionBudget(data=()), "permission"),
    ],
)
def test_nothing_is_sent_against_a_freeze_or_a_permission(serve, frozen, permission, cause):
    server = serve(hard("stopping_distance <= 25 [m]"))
    assert cause in drafted(SENTENCE, server.model(Budgets(permission)), replace(DRIVING, compiler=frozen)).stopped
    assert not server.received
