from tests.workspace.governed import SHELF, edit


def test_status_follows_a_run_and_an_edit_and_checks_nothing_itself(office, run):
    def states(code):
        found = run("status", "shelf.yaml", "--json", code=code)["obligations"]
        return [found[name]["state"] for name in ("strong", "light", "fits")]

    assert states(3) == ["unverified"] * 3
    assert [path.name for path in office.folder.iterdir()] == ["shelf.yaml"]
    run("relax", "shelf.yaml", "most=7 mm", "--reason", "Nothing else fits")
    run("run", "shelf.yaml")
    assert states(0) == ["satisfied"] * 3
    edit(office.path, "title: Shelf", "title:   Shelf  # a comment")
    assert states(0) == ["satisfied"] * 3
    edit(office.path, "widest: 80 mm", "widest: 5 mm")
    recorded = (office.folder / "shelf.audit.jsonl").read_bytes()
    assert states(3) == ["satisfied", "satisfied", "stale"]
    assert (office.folder / "shelf.audit.jsonl").read_bytes() == recorded
    assert "fits is stale" in run("sign-off", "shelf.yaml", code=1)
    assert run("recheck", "shelf.yaml", "--json", code=1)["checked"] == ["fits"]
    assert states(1) == ["satisfied", "satisfied", "violated"]


def test_a_key_signs_the_records_and_the_quoted_head_reveals_a_cut(office, run):
    office.path.write_text(SHELF.replace("value: 4 mm", "value: 8 mm") + "unchecked:\n  safe: No sharp edge.\n")
    assert "key new" in run("key", "show", code=1)
    key = run("key", "new", "Engineer").split()[4]
    assert "already have" in run("key", "new", "Other", code=1)
    run("run", "shelf.yaml")
    assert "Those that can be attested: safe" in run("attest", "shelf.yaml", "saef", "--statement", "Seen", code=2)
    run("attest", "shelf.yaml", "safe", "--statement", "Glove test")
    said = run("sign-off", "shelf.yaml")
    assert "Attested: safe (by Engineer)" in said
    head, audit = run("status", "shelf.yaml", "--json")["head"], office.folder / "shelf.audit.jsonl"
    assert head in said
    run("audit", "verify", audit.name, "--head", head, "--key", key)
    audit.write_bytes(b"".join(audit.read_bytes().splitlines(keepends=True)[:-1]))
    assert "cut short or rewritten" in run("audit", "verify", audit.name, "--head", head, code=1)


def test_a_team_takes_a_study_from_proposal_to_sign_off(office, run):
    def newest_waiting():
        listed = run("proposals", "shelf.yaml", "--json")["proposals"]
        return next(each["id"][:8] for each in listed if each["state"] == "waiting")

    assert "No team governs" in run("propose", "shelf.yaml", "--reason", "Ready", code=2)
    office.act_as("Administrator")
    run("team", "new", "Furniture")
    run("team", "add", "Expert", office.key_of("Expert"), "--role", "expert")
    run("team", "add", "Auditor", office.key_of("Auditor"), "--role", "compliance", "--owns", "product")
    office.act_as("Expert")
    run("propose", "shelf.yaml", "--reason", "Ready")
    assert "+title: Shelf" in run("proposals", "shelf.yaml", newest_waiting())
    assert "own change" in run("approve", "shelf.yaml", newest_waiting(), code=1)
    office.act_as("Auditor")
    run("approve", "shelf.yaml", newest_waiting())
    office.act_as("Administrator")
    assert "Release 1 is frozen" in run("release", "shelf.yaml")

    relax = ("relax", "shelf.yaml", "most=7 mm", "--reason", "Nothing else fits", "--expires", "30d")
    assert "waiting for the owner Product (Auditor)" in run(*relax, code=3)
    office.act_as("Auditor")
    run("approve", "shelf.yaml", newest_waiting())
    office.act_as("Expert")
    run(*relax)
    run("run", "shelf.yaml")
    assert "approved by Auditor, until" in run("sign-off", "shelf.yaml")
    assert run("status", "shelf.yaml", "--json")["signed_off"]

    in_force = run("proposals", "shelf.yaml", "--json")["proposals"]
    in_force = next(each["id"][:8] for each in in_force if each["state"] == "approved")
    for larger in ("most=9 mm", "most=8 mm", "least=1 mm"):
        run("relax", "shelf.yaml", larger, "--reason", "More room", code=3)
    run("status", "shelf.yaml", "--require-sign-off")

    office.act_as("Administrator")
    assert "revoked" in run("team", "revoke", "Auditor")
    assert f"approve shelf.yaml {in_force}" in run("status", "shelf.yaml", "--require-sign-off", code=1)
    assert not run("status", "shelf.yaml", "--json")["signed_off"]
    assert "waiting" in run("propose", "shelf.yaml", "--overrides", "--reason", "The approver has left")


def test_status_says_what_to_do_next_all_the_way_to_a_sign_off(office, run):
    def told(code=3):
        return run("status", "shelf.yaml", code=code).partition("Next: ")[2].splitlines()[1].split()[1:]

    office.path.write_text(SHELF + "unchecked:\n  safe: No sharp edge.\n")
    assert told()[0] == "run"
    office.found().act_as("Expert")
    run(*told())
    office.act_as("Auditor")
    run(*told())
    office.act_as("Administrator")
    run(*told())
    office.act_as("Engineer")
    run(*told(), code=1)
    assert told()[0] == "solve"
    relax = ("relax", "shelf.yaml", "most=7 mm", "--reason", "Nothing else fits")
    assert run(*relax, "--json", code=3)["applied"] is False
    office.act_as("Auditor")
    run(*told())
    office.act_as("Engineer")
    assert told()[0] == "relax"
    run(*relax)
    run("run", "shelf.yaml")
    run(*told())
    signed = run(*told(code=0))
    assert "depth" in signed
    assert "Team: release 1" in signed
    assert "Next" not in run("status", "shelf.yaml")
    assert "strong, light and fits satisfied" in run("audit", "show", "shelf.audit.jsonl")


def test_a_hand_over_ends_a_sign_off_until_it_is_withdrawn(office, run):
    gate = ("status", "shelf.yaml", "--require-sign-off")
    edit(office.path, "value: 4 mm", "value: 8 mm")
    run("run", "shelf.yaml")
    assert "Ready for sign-off" in run(*gate, code=1)
    run("sign-off", "shelf.yaml")
    assert "Signed off" in run(*gate)
    run("hand-over", "shelf.yaml", "--reason", "Leaving")
    said = run(*gate, code=1)
    assert ("Signed off" in said, said.count("handed over"), "withdraw shelf.yaml 1" in said) == (False, 2, True)
    assert "handed over" in run("sign-off", "shelf.yaml", code=1)
    run("withdraw", "shelf.yaml", "1", "--reason", "Staying")
    run("run", "shelf.yaml")
    run(*gate)
    run("hand-over", "shelf.yaml", "--reason", "Leaving after all")
    run("run", "shelf.yaml", "--restart")
    assert "stale: the study was handed over" in run(*gate, code=1)
    run("sign-off", "shelf.yaml")
    run(*gate)
    edit(office.path, "widest: 80 mm", "widest: 85 mm")
    run(*gate, code=1)


def test_verifying_the_study_by_mistake_does_not_read_as_tampering(office, run):
    assert "shelf.audit.jsonl" in run("audit", "verify", "shelf.yaml", code=2)


def test_a_run_that_a_relaxation_has_reopened_is_carried_on_before_any_re_check(office, run):
    run("run", "shelf.yaml", code=1)
    run("relax", "shelf.yaml", "most=7 mm", "--reason", "Nothing else fits")
    assert "Next: Run the study" in run("status", "shelf.yaml", code=3)
