import json
import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.workspace.governed import Office, edit
from workbench.ledger import times
from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.teams.documents import sign
from workbench.ledger.teams.team import Roster, Team, TeamMember, found_team
from workbench.ledger.teams.team_documents import ApproverReview
from workbench.ledger.teams.team_file import forget, read_team, team_path
from workbench.study.changes import parse_change
from workbench.workspace.decisions import decision as decisions
from workbench.workspace.errors import AwaitingApproval
from workbench.workspace.signoff.obligations import attest, recheck, request_approvals, sign_off, summarise
from workbench.workspace.team import standing as governance_view
from workbench.workspace.team.governance import governed, propose, release, review
from workbench.workspace.team.members import create_team, revoke, set_member
from workbench.workspace.workspace import Workspace


@pytest.fixture
def office(tmp_path, monkeypatch):
    return Office(tmp_path, monkeypatch).found()


def relax(office, *texts, who="Engineer", reason="Nothing else fits", expires=""):
    changes = [parse_change(office.act_as(who), text) for text in texts or ["most=7 mm"]]
    with Workspace.open(office.path) as workspace:
        return workspace.relax(changes, reason=reason, expires=expires)


def asked(office, *texts, **options):
    with pytest.raises(AwaitingApproval) as waiting:
        relax(office, *texts, **options)
    return str(waiting.value).split()[1]


def signed_off(office, **options):
    office.release()
    office.approve(asked(office, **options))
    relax(office)
    with Workspace.open(office.path) as workspace:
        workspace.run()
        sign_off(workspace)


def summary_of(office):
    with Workspace.open(office.path, read_only=True) as workspace:
        return summarise(workspace)


def plant_review(office, subject, who):
    """What somebody could write with their own key and without the Workbench."""
    dossier = governed(office.study).dossier
    office.key_of(who)
    dossier.file(made := sign(ApproverReview(dossier.team.id, dossier.study, subject, True), office.signers[who]))
    return made


def test_an_approved_version_is_released_and_comments_leave_it_so(office):
    assert office.release().body.examples == 1
    edit(office.path, "widest: 80 mm", "# Measured on site\n  widest:   80.0 mm")
    for file in (office.folder / "workbench-team").rglob("*.json"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert governed(office.study).release_state == "released"
    with pytest.raises(Refused, match="nothing to propose"):
        office.propose()


def test_nobody_approves_their_own_change_with_any_of_their_keys(office):
    office.hire("Expert", ["expert", "compliance"])
    office.hire("expert ", ["compliance"], key="Laptop")
    proposal = office.propose()
    for who in ("Expert", "Laptop"):
        with pytest.raises(Refused, match="nobody approves their own change"):
            office.approve(proposal, who)
        plant_review(office, proposal, who)
    with pytest.raises(Refused, match="no approved proposal"):
        release(office.act_as("Administrator"))


@pytest.mark.parametrize("who", ["Engineer", "Administrator", "Stranger"])
def test_a_wrong_role_cannot_propose_or_approve(office, who):
    with pytest.raises(Refused, match=r"expert role|not in the team"):
        propose(office.act_as(who), "A reason")
    proposal = office.propose()
    with pytest.raises(Refused, match=r"does not have the compliance role|not in the team"):
        office.approve(proposal, who)
    plant_review(office, proposal, who)
    assert governed(office.study).find(proposal).standing == "waiting"


def test_only_an_administrator_releases_or_changes_the_team(office):
    office.approve(office.propose())
    with pytest.raises(Refused, match="administrator role"):
        release(office.act_as("Auditor"))
    with pytest.raises(Refused, match="administrator role"):
        set_member(office.folder, "Auditor", office.key_of("Auditor"), ["administrator"])


def test_a_revoked_key_cannot_act_and_its_approvals_stop_counting(office):
    office.approve(proposal := office.propose())
    office.act_as("Administrator")
    revoke(office.folder, "auditor")
    with pytest.raises(Refused, match="no approved proposal"):
        release(office.study)
    with pytest.raises(Refused, match="revoked for good"):
        office.hire("Auditor", ["compliance"])
    with pytest.raises(Refused, match="has been revoked"):
        office.approve(proposal)


def test_a_release_outlives_its_approver_s_key_but_not_its_administrator_s(office):
    office.release()
    revoke(office.folder, "Auditor")
    assert governed(office.study).release_state == "released"
    with pytest.raises(Refused, match="without an administrator"):
        revoke(office.folder, "Administrator")
    office.hire("Successor", ["administrator", "compliance"])
    revoke(office.folder, "Administrator")
    assert governed(office.study).release_state == "invalid"
    office.approve(office.propose(), "Successor")
    assert release(office.study).body.number == 2


def test_a_release_needs_its_examples_to_pass(office):
    edit(office.path, "depth: 2 mm", "depth: 7 mm")
    plant_review(office, office.propose(), "Auditor")
    with pytest.raises(Refused, match="too_thin expects fail"):
        release(office.act_as("Administrator"))
    assert governed(office.study).release_state == "unreleased"


def test_a_study_edited_after_its_release_cannot_be_relaxed_or_signed_off(office):
    signed_off(office)
    edit(office.path, "owner: Strength", "owner: Engineer")
    with pytest.raises(Refused, match="edited since release 1"):
        relax(office, "least=3 mm")
    with Workspace.open(office.path) as workspace, pytest.raises(Refused, match="the parameter least changed"):
        sign_off(workspace)
    assert not summary_of(office).signed_off


def test_an_edited_release_file_is_refused_and_not_passed_over(office):
    office.release()
    edit(office.path, "80 mm", "70 mm")
    office.release()
    edit(office.document_files / "release-0002.json", "70 mm", "75 mm")
    edit(office.path, "70 mm", "80 mm")
    assert "edited since it was signed" in governed(office.study).release_note
    shutil.copy(office.document_files / "release-0001.json", office.document_files / "release-0003.json")
    assert "a copy of release 1" in governed(office.study).release_note


def test_an_approval_cannot_be_replayed_on_another_version(office):
    office.approve(first := office.propose())
    edit(office.path, "80 mm", "85 mm")
    with pytest.raises(Refused, match="widest changed from 80 mm to 85 mm"):
        release(office.act_as("Administrator"))
    second = office.propose()
    (approval,) = office.document_files.glob("review-*")
    (office.document_files / "review-copy.json").write_text(approval.read_text().replace(first, second))
    found = governed(office.study)
    assert found.find(second).standing == "waiting"
    assert found.dossier.unreadable == ["review-copy.json has been edited since it was signed."]


def test_an_administrator_cannot_put_an_old_approval_in_a_new_release(office):
    old = office.release().body
    edit(office.path, "80 mm", "85 mm")
    office.approve(office.propose())
    new = release(office.act_as("Administrator")).body
    (office.document_files / "release-0002.json").unlink()
    governed(office.study).dossier.file(sign(replace(new, approvals=old.approvals), office.signers["Administrator"]))
    assert "holds no approval" in governed(office.study).release_note


def test_documents_mean_nothing_for_another_study(office):
    office.release()
    office.path = office.path.rename(office.folder / "other.yaml")
    shutil.copytree(office.document_files, office.document_files.with_name("other.yaml"))
    assert "another team or study" in governed(office.study).release_note


def test_a_proposal_that_shows_other_files_than_it_hashes_is_not_approved(office):
    found = governed(office.act_as("Expert"))
    honest = propose(office.study, "A reason").subject.body
    lines = tuple(line.replace("80 mm", "20 mm") for line in honest.files["shelf.yaml"])
    found.dossier.file(made := sign(replace(honest, files={"shelf.yaml": lines}), office.signers["Expert"]))
    with pytest.raises(Refused, match="shows other files"):
        office.approve(made.id)


def test_a_relaxation_waits_for_the_owner_of_its_term(office):
    request = asked(office)
    assert asked(office) == request
    assert not summary_of(office).relaxations
    with pytest.raises(Refused, match="does not answer for the owner Product"):
        office.approve(request, "Administrator")
    office.approve(request)
    assert asked(office, "most=8 mm") != request
    (decision,) = relax(office).decisions
    assert (decision.by, list(decision.approvals)) == ("Engineer", ["Auditor"])


def test_a_joint_relaxation_waits_for_every_owner(office):
    request = asked(office, "most=5 mm", "least=5 mm")
    assert office.approve(request).note == "waiting for the owner Strength (an administrator must name somebody)"
    office.hire("Strength", ["engineer"])
    assert office.approve(request, "Strength").standing == "approved"


def test_an_owner_s_own_request_needs_a_second_person(office):
    office.hire("Engineer", ["engineer"], ["Strength"])
    request = asked(office, "least=3 mm")
    with pytest.raises(Refused, match="their own change"):
        office.approve(request, "Engineer")
    assert office.approve(request, "Auditor").standing == "approved"


def test_a_rejection_stands_until_there_is_a_new_reason(office):
    request = asked(office)
    review(office.act_as("Auditor"), request, approved=False, comment="Too heavy")
    with pytest.raises(Refused, match="rejected by Auditor: Too heavy"):
        relax(office)
    assert asked(office, reason="A trolley is supplied") != request


def test_a_change_stales_exactly_the_approvals_that_rest_on_it(office):
    signed_off(office)
    edit(office.path, "80 mm", "85 mm")
    office.release()
    assert not summary_of(office).unapproved
    edit(office.path, "depth <= most", "depth <= 1.1 * most")
    office.release()
    office.act_as("Engineer")
    with Workspace.open(office.path) as workspace:
        recheck(workspace)
        with pytest.raises(Refused, match="has no fresh approval"):
            sign_off(workspace)
        (request,) = request_approvals(workspace, "Still needed")
        office.approve(request.subject.id)
        assert sign_off(workspace).by == "Auditor"


def test_an_expired_override_lapses_and_stales_the_sign_off(office, monkeypatch):
    signed_off(office, expires=times.stamp(times.parse_expiry("2d")))
    assert summary_of(office).signed_off
    later = times.now() + timedelta(days=3)
    for module in (decisions, governance_view):
        monkeypatch.setattr(module, "now", lambda: later)
    summary = summary_of(office)
    assert summary.obligations["light"].reasons == ("most changed from 7 mm to 4 mm",)
    assert (summary.obligations["strong"].state, summary.signed_off) == ("satisfied", False)
    assert summary.expired == ("Raise most from 4 mm to 7 mm",)
    assert "expired" in {submission.standing for submission in summary.governance.submissions}


def test_a_revoked_key_s_sign_off_and_attestation_stop_counting(office):
    office.path.write_text(office.path.read_text() + "unchecked:\n  safe: {text: No sharp edge., severity: advisory}\n")
    signed_off(office)
    with Workspace.open(office.path) as workspace:
        with pytest.raises(Refused, match="who is Engineer"):
            attest(workspace, "safe", "Inspected", by="Auditor")
        attest(workspace, "safe", "Inspected")
    assert summary_of(office).signed_off
    office.act_as("Administrator")
    revoke(office.folder, "Engineer")
    summary, reason = summary_of(office), "the key of Engineer has been revoked"
    assert reason in summary.signatures[0].stale_because
    assert summary.obligations["safe"].reasons == (reason,)


def test_a_team_file_that_was_edited_put_back_replaced_or_removed_is_refused(office):
    path, team = team_path(office.folder), read_team(office.folder)
    earlier = path.read_text()
    revoke(office.folder, "Auditor")
    latest, expert = read_team(office.folder), office.signers["Expert"]
    coup = sign(
        Roster(team.name, (TeamMember("Expert", expert.key, ("administrator",)),), "", latest.rosters[-1].id), expert
    )

    def stored(team):
        return json.dumps({"format": 1, "rosters": [roster.stored for roster in team.rosters]})

    for text, message in (
        (earlier.replace('"engineer"', '"compliance"'), "edited since it was signed"),
        (stored(Team((*latest.rosters, coup))), "has no authority"),
        (earlier, "older than one seen here"),
        (stored(found_team("Furniture", expert)), "a different team"),
        ('{"format": 2}', "newer Workbench"),
        ("<<<<<<< HEAD", "unfinished merge"),
    ):
        path.write_text(text)
        with pytest.raises(LedgerError, match=message):
            relax(office)
    path.unlink()
    assert "has gone" in summary_of(office).blockers[-1]
    forget(office.folder)
    assert relax(office).overrides


def test_a_team_cannot_be_set_up_inside_another(office):
    (inner := office.folder / "mine").mkdir()
    with pytest.raises(Refused, match="governs"):
        create_team(inner, "Mine")


def test_an_earlier_release_is_told_from_a_proposal_that_never_became_one(office):
    edit(office.path, "widest: 80 mm", "widest: 81 mm")
    dropped = office.propose()
    for old, new in (("81 mm", "82 mm"), ("82 mm", "83 mm")):
        edit(office.path, old, new)
        office.release()
    notes = {submission.note: submission.subject.id for submission in governed(office.study).submissions}
    assert notes.keys() == {"it was made before release 1", "it was release 1", "it is release 2"}
    assert notes["it was made before release 1"] == dropped
