from tests.workspace.governed import SHELF, edit
from workbench.storing import to_json
from workbench.workspace.review import notes
from workbench.workspace.team.governance import governed
from workbench.workspace.team.members import revoke
from workbench.workspace.workspace import Workspace


def test_a_proposal_shows_what_it_loosens_its_verdicts_and_a_dropped_example(office, run):
    office.found().release()
    edit(office.path, "value: 4 mm", "value: 8 mm")
    edit(office.path, "widest: 80 mm", "widest: 70 mm")
    edit(office.path, "too_thin:", "far_too_thin:")
    proposal = office.propose()
    (found,) = run("proposals", "shelf.yaml", proposal, "--json")["proposals"]
    kinds = {each["subject"]: each["kind"] for each in found["differences"]}
    assert next(iter(kinds.items())) == ("Light (constraint)", "loosened")
    assert (kinds["Fits (constraint)"], kinds["too_thin (example)"]) == ("tightened", "removed")
    assert (found["verdict_before"], found["verdict_after"]) == ("paradox", "feasible")
    assert "All pass: 1 example." in run("proposals", "shelf.yaml", proposal)


def test_a_request_is_solved_over_the_relaxations_in_force(office, run):
    office.path.write_text(SHELF.replace("value: 4 mm", "value: 5 mm"))
    run("relax", "shelf.yaml", "most=7 mm", "--reason", "Nothing else fits")
    office.found().release()
    office.act_as("Engineer")
    run("propose", "shelf.yaml", "--overrides", "--reason", "Older than the team")
    request = next(submission for submission in governed(office.study).submissions if submission.open)
    (found,) = run("proposals", "shelf.yaml", request.subject.id, "--json")["proposals"]
    assert (found["verdict_before"], found["verdict_after"]) == ("paradox", "feasible")


def test_a_waiver_counts_as_loosening(office, run):
    office.found().release()
    office.act_as("Engineer")
    run("relax", "shelf.yaml", "light:waive", "--reason", "Two can lift it", code=3)
    request = next(submission for submission in governed(office.study).submissions if submission.open)
    assert "loosened  Light (constraint)  waived" in run("proposals", "shelf.yaml", request.subject.id)


def test_failing_examples_are_approved_only_knowingly_and_with_a_reason(office, run):
    edit(office.found().path, "depth: 2 mm", "depth: 7 mm")
    proposal = office.propose()
    office.act_as("Auditor")
    assert "too_thin expects fail" in run("approve", "shelf.yaml", proposal, code=1)
    assert "needs a reason" in run("approve", "shelf.yaml", proposal, "--despite-examples", code=2)
    assert not list(office.document_files.glob("review-*"))
    said = run("approve", "shelf.yaml", proposal, "--despite-examples", "--reason", "It is out of date")
    assert "It is out of date (Despite examples that did not pass: too_thin.)" in said


def test_a_release_keeps_its_approver_and_remark_after_the_key_is_revoked(office, run):
    proposal = office.found().propose()
    office.act_as("Auditor")
    run("approve", "shelf.yaml", proposal, "--reason", "Matches the brief")
    office.act_as("Administrator")
    run("release", "shelf.yaml")
    revoke(office.folder, "Auditor")
    (approval,) = run("proposals", "shelf.yaml", "--json")["proposals"][0]["approvals"]
    assert (approval["by"], approval["remark"]) == ("Auditor", "Matches the brief")


def test_a_release_freezes_the_equation_of_an_unknown(office):
    office.path.write_text(SHELF + "unknowns:\n  sag: {unit: mm, range: [0, 50], equation: sag == 2 * depth}\n")
    office.found().release()
    edit(office.path, "2 * depth", "3 * depth")
    assert governed(office.study).edits == ("the unknown sag changed",)


def test_sign_off_mentions_the_action_items_that_are_still_open(office, run):
    edit(office.path, "value: 4 mm", "value: 8 mm")
    run("run", "shelf.yaml")
    waiting, done = (notes.new_note("action", "", text, "Engineer", "Buyer") for text in ("Get a quote", "Measure"))
    with Workspace.open(office.path) as workspace:
        for note in (waiting, done, notes.with_state(done, "done", "Buyer")):
            workspace.record(notes.RECORD_KIND, to_json(note), "Engineer")
    said = run("sign-off", "shelf.yaml", "--by", "Engineer")
    assert "Open action item: “Get a quote”, for Buyer" in said
    assert "Measure" not in said
