from fractions import Fraction

import pytest

from tests.workspace.governed import SHELF, edit
from workbench.formulas.quantity import Quantity
from workbench.ledger.entries import EVIDENCE
from workbench.ledger.errors import LedgerError, Refused
from workbench.simulators.runner import ToolRunner
from workbench.study.changes import parse_change
from workbench.workspace.signoff.obligations import as_seen, attest, caught_up, recheck, sign_off, summarise
from workbench.workspace.workspace import Workspace

BRACKET = """\
format: 1
parameters:
  hottest: 90 degC
  heating: 5 K/mm
  least: 2 mm
variables:
  depth: {unit: mm, range: [1, 10], start: 5}
constraints:
  thermal: {assert: "20 [degC] + heating * depth <= hottest", text: It stays cool.}
  stress: {assert: depth >= least, after: [thermal]}
  slim: {assert: "depth <= 1.5 [mm]", severity: advisory}
"""
PAINT = """\
unchecked:
  paint: {text: The paint holds., after: [thermal]}
  looks: {text: It is neat., severity: advisory}
"""
TOOL = "  flow: drag <= 3\nsimulators:\n  tunnel: {plugin: tunnel, inputs: {depth: mm}, outputs: {drag: ''}}\n"


@pytest.fixture
def opened(tmp_path):
    workspaces = []

    def opened(text=BRACKET, run=True):
        (path := tmp_path / "bracket.yaml").write_text(text)
        workspaces.append(workspace := Workspace.open(path))
        if run:
            assert workspace.run().run.outcome == "converged"
        return workspace

    yield opened
    for workspace in workspaces:
        workspace.close()


def states(workspace):
    return {name: each.state for name, each in summarise(caught_up(workspace)).obligations.items()}


def test_nothing_is_verified_before_a_run_and_reading_writes_nothing(opened):
    workspace = opened(run=False)
    assert set(states(workspace).values()) == {"unverified"}
    assert recheck(workspace) == ()
    with pytest.raises(Refused, match="there is no design yet"):
        sign_off(workspace)
    assert not workspace.audit_path.exists()


def test_a_lone_engineer_signs_off_with_no_set_up_and_advice_does_not_block(opened):
    workspace = opened()
    assert states(workspace) == {"thermal": "satisfied", "stress": "satisfied", "slim": "violated"}
    record = sign_off(workspace, "For the prototype", by="Engineer")
    assert (record.key, record.data["exceptions"]["advisory"]) == ("", {"slim": "violated"})
    assert summarise(workspace).signed_off


def test_staleness_follows_the_order_and_the_gate_holds_until_the_prerequisite_passes(opened):
    workspace = opened()
    edit(workspace.path, "90 degC", "30 degC")
    found = summarise(caught_up(workspace)).obligations
    assert found["thermal"].reasons == ("hottest changed from 90 °C to 30 °C",)
    assert found["stress"].reasons == ("its prerequisite thermal is stale",)
    assert recheck(workspace) == ("thermal",)
    assert states(workspace) == {"thermal": "violated", "stress": "stale", "slim": "violated"}
    edit(workspace.path, "30 degC", "80 degC")
    assert recheck(workspace) == ("thermal", "stress")


def test_a_sign_off_sees_an_edit_on_disk_and_stays_stale_after_the_recheck(opened):
    workspace = opened()
    sign_off(workspace)
    seen = workspace.snapshot
    edit(workspace.path, "least: 2 mm", "least: 3 mm")
    with pytest.raises(Refused, match="stress is stale"):
        sign_off(workspace)
    with pytest.raises(Refused, match="changed since"):
        as_seen(workspace, seen)
    recheck(workspace)
    summary = summarise(workspace)
    assert summary.can_sign_off
    assert summary.signatures[0].stale_because == ("least changed from 2 mm to 3 mm",)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("It stays cool.", "It stays cold."),
        ("after: [thermal]}", "after: [thermal], severity: advisory}"),
        ("  stress: {assert: depth >= least, after: [thermal]}\n", ""),
    ],
)
def test_rewording_demoting_or_removing_a_requirement_stales_the_sign_off_alone(opened, old, new):
    workspace = opened()
    sign_off(workspace)
    edit(workspace.path, old, new)
    assert "stale" not in states(workspace).values()
    assert not summarise(workspace).signed_off


def test_the_same_values_in_other_units_stale_nothing(opened):
    workspace = opened()
    sign_off(workspace)
    edit(workspace.path, "90 degC", "194 degF")
    edit(workspace.path, "unit: mm, range: [1, 10], start: 5", "unit: cm, range: [0.1, 1]")
    summary = summarise(caught_up(workspace))
    assert (summary.signed_off, summary.design) == (True, {"depth": Fraction(1, 2)})


def test_a_range_that_no_longer_holds_the_design_stales_it_for_good(opened):
    workspace = opened()
    edit(workspace.path, "range: [1, 10], start: 5", "range: [1, 4]")
    assert recheck(workspace) == ()
    with pytest.raises(Refused, match="no allowed value for depth"):
        sign_off(workspace)


def test_moving_the_design_in_the_window_stales_its_evidence(opened):
    workspace = opened()
    workspace.unlock("depth")
    workspace.propose({"depth": "6 mm"})
    assert summarise(workspace).obligations["thermal"].reasons == ("depth changed from 5 mm to 6 mm",)


def test_a_requirement_in_words_blocks_until_a_named_person_attests_it(opened):
    workspace = opened(BRACKET + PAINT)
    with pytest.raises(Refused, match="paint is unverified"):
        sign_off(workspace)
    with pytest.raises(LedgerError, match="statement"):
        attest(workspace, "paint", " ")
    attest(workspace, "paint", "It peeled", "Inspector", met=False)
    assert states(workspace)["paint"] == "violated"
    attest(workspace, "paint", "Cross-cut test", "Inspector")
    sign_off(workspace)
    caveats = ("Advisory: slim (violated)", "Attested: paint (by Inspector)", "Unchecked: looks (unverified)")
    assert summarise(workspace).caveats == caveats


def test_an_attestation_rests_on_the_words_the_design_and_its_prerequisites(opened):
    workspace = opened(BRACKET + PAINT)
    attest(workspace, "paint", "Tested")
    attest(workspace, "looks", "It is out of sight", any_design=True)
    workspace.unlock("depth")
    workspace.propose({"depth": "6 mm"})
    assert (states(workspace)["paint"], states(workspace)["looks"]) == ("stale", "satisfied")
    with pytest.raises(Refused, match="before there is fresh evidence for thermal"):
        attest(workspace, "paint", "Tested")
    edit(workspace.path, "It is neat.", "It is red.")
    assert states(workspace)["looks"] == "stale"


def test_nobody_can_declare_a_constraint_satisfied(opened):
    workspace = opened()
    edit(workspace.path, "least: 2 mm", "least: 7 mm")
    with pytest.raises(Refused, match="only a validator"):
        attest(workspace, "stress", "Trust me")
    recheck(workspace)
    failed = workspace.records(EVIDENCE)[-1].data
    workspace.record(EVIDENCE, {**failed, "results": {"stress": {**failed["results"]["stress"], "status": "pass"}}})
    with pytest.raises(Refused, match="recorded evidence is wrong for stress"):
        sign_off(workspace)


def test_a_waived_constraint_is_listed_and_holds_no_gate(opened):
    workspace = opened(BRACKET.replace("90 degC", "21 degC"), run=False)
    workspace.relax([parse_change(workspace.snapshot.study, "thermal:waive")], reason="It is cooled", by="Engineer")
    workspace.run()
    sign_off(workspace)
    assert {"Waived: thermal (violated)", "Relaxed: Waive thermal (by Engineer)"} < set(summarise(workspace).caveats)


def test_an_error_is_never_evidence(opened):
    workspace = opened()
    edit(workspace.path, "depth >= least", '"sqrt((least - depth) / least) >= 0"')
    recheck(workspace)
    obligation = summarise(workspace).obligations["stress"]
    assert (obligation.state, "gave an error" in obligation.reasons[0]) == ("unverified", True)


def test_a_simulator_runs_only_for_its_own_stale_evidence_and_after_the_gate(opened, monkeypatch):
    workspace, calls = opened(), []
    workspace.path.write_text(BRACKET + TOOL.replace("drag <= 3", "{assert: drag <= 3, after: [thermal]}"))
    monkeypatch.setattr(
        ToolRunner, "known", lambda _, tool, inputs: calls.append(inputs) or {"drag": Quantity(Fraction(2))}
    )
    edit(workspace.path, "90 degC", "30 degC")
    assert (recheck(workspace), calls) == (("thermal",), [])
    edit(workspace.path, "30 degC", "90 degC")
    assert "flow" in recheck(workspace)
    calls.clear()
    edit(workspace.path, "least: 2 mm", "least: 3 mm")
    assert (recheck(workspace), calls) == (("stress",), [])
    assert sign_off(workspace)


def test_a_term_relaxed_twice_is_stated_against_the_study_s_own_value(opened):
    workspace = opened(SHELF, run=False)
    for text in ("most=7 mm", "most=8 mm"):
        workspace.relax([parse_change(workspace.snapshot.study, text)], reason="It does not fit", by="Engineer")
    workspace.run()
    assert sign_off(workspace).data["relaxations"] == ["Raise most from 4 mm to 8 mm (by Engineer)"]
