import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit

from tests.workspace.governed import MEMBERS, SHELF, Office, edit
from workbench.gui.signoff.form import Form
from workbench.gui.signoff.impact import ImpactView
from workbench.gui.signoff.matrix import EVIDENCE, SIGNATURE, SOURCE, STATE
from workbench.ledger.audit_file.audit import audit_path, verify
from workbench.ledger.signing.keys import fingerprint, own_key
from workbench.workspace.bundles.opening import open_review
from workbench.workspace.team.governance import governed


class User:
    """Clicks and types on what is visible, by the names that a screen reader would give."""

    def __init__(self, shell, qtbot, settle):
        self.shell, self._qtbot, self.settle = shell, qtbot, settle

    @property
    def view(self):
        return self.shell.page("signoff")

    @property
    def form(self):
        return next((form for form in self.shell.window.findChildren(Form) if form.isVisible()), None)

    def find(self, name, kind=QAbstractButton):
        widgets = (self.form or self.shell.page(self.shell.mode)).findChildren(kind)
        return next((w for w in widgets if w.isVisible() and w.accessibleName() == name), None)

    def click(self, target):
        button = self.find(target) if isinstance(target, str) else target
        assert button is not None and button.isEnabled(), target
        point = button.rect().center()
        point.setX(8)
        self._qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def refusal(self, name):
        button = self.find(name)
        assert not button.isEnabled()
        return button.accessibleDescription()

    def labels(self):
        return [label.text() for label in (self.form or self.view).findChildren(QLabel) if label.isVisible()]

    def type(self, name, text):
        field = self.find(name, QLineEdit) if isinstance(name, str) else name
        field.selectAll()
        self._qtbot.keyClicks(field, text)

    def menu(self, action):
        self.shell.trigger(action)
        self.settle()

    def notices_the_disk(self):
        self.view.monitor.look_at_disk()
        self.settle()

    def column(self, index):
        table = self.view.matrix.table
        return {name: table.row_of(name)[index].text for name in table.rows.names}


@pytest.fixture
def user(shell, qtbot, settle):
    return User(shell, qtbot, settle)


@pytest.fixture
def office(tmp_path, monkeypatch):
    return Office(tmp_path, monkeypatch)


def test_three_roles_propose_approve_release_relax_and_sign_off_until_a_change_stales_it(user, office, open_study):
    def sits_down(who):
        office.act_as(who)
        user.menu("signoff.proposals")

    office.found()
    open_study(office.path)
    sits_down("Expert")
    user.click("Propose this version…")
    assert not user.form.submit.isEnabled()
    user.type("Reason", "The agreed requirements")
    user.click("Propose")
    assert user.refusal("Approve…") == "Nobody approves their own change."

    sits_down("Auditor")
    user.click("Approve…")
    user.type("Remark", "Matches the brief")
    user.click("Approve")
    assert user.refusal("Release…") == "Auditor does not have the administrator role."

    sits_down("Administrator")
    user.click("Release…")
    user.click("Run examples and release")
    assert user.view.proposals.release_chip.text() == "Released"
    assert any(text.startswith("Approved by Auditor") and "Matches the brief" in text for text in user.labels())

    office.act_as("Engineer")
    user.shell.show_mode("design")
    user.menu("design.run")
    options = user.shell.show_panel("negotiation")
    user.settle()
    options.select("most")
    user.type(options.bar.reason, "A thinner shelf would break")
    user.click(options.bar.accept)
    assert "waiting for the owner Product" in options.bar.notice.text()
    assert not user.shell.session.snapshot.overrides

    sits_down("Auditor")
    user.click("Approve…")
    user.click("Approve")

    sits_down("Engineer")
    user.click("Apply")
    assert not user.view.sign.isEnabled()
    user.shell.show_mode("design")
    user.menu("design.run")
    user.menu("signoff.matrix")
    assert user.view.headline.text() == "Ready for sign-off"
    user.click("Sign off…")
    user.click("Sign off")
    assert user.view.headline.text() == "Signed off by Engineer"
    assert set(user.column(SIGNATURE).values()) == {"Engineer"}
    assert verify(audit_path(office.path), keys=[office.key_of(who) for who in MEMBERS]).intact

    user.shell.ask_save_path = lambda *_: office.folder / "out.wbreview"
    user.menu("review.full_bundle")
    results = {check.subject: check.result for check in open_review(office.folder / "out.wbreview").checks}
    assert (results["Team"], results["Sign-off"]) == ("pass", "pass")

    edit(office.path, "widest: 80 mm", "widest: 85 mm")
    user.notices_the_disk()
    assert user.view.headline.text() == "The sign-off is stale"
    assert user.column(STATE) == {"strong": "Satisfied", "light": "Satisfied", "fits": "Stale"}
    assert user.column(EVIDENCE)["fits"] == "Widest changed from 80 mm to 85 mm."
    assert user.view.detail.text().startswith("Undo the edit, or have an expert propose this version, under Proposals.")
    assert user.view.team.fingerprint.text() == f"Team {fingerprint(governed(office.study).team.id)}"
    user.click("Re-check")
    assert user.column(STATE)["fits"] == "Satisfied"
    assert not user.view.sign.isEnabled()
    assert user.view.proposals.release_chip.text() == "Edited"


def test_an_approver_sees_the_evidence_and_must_own_up_to_examples_that_fail(user, office, open_study):
    office.found().release()
    edit(office.path, "value: 6 mm", "value: 1 mm")
    office.act_as("Engineer")
    open_study(office.path)
    user.menu("signoff.proposals")
    assert user.refusal("Propose this version…") == "Engineer does not have the expert role."
    user.view.tabs.setCurrentWidget(user.view.team)
    assert user.refusal("Add member…") == "Engineer does not have the administrator role."

    proposal = office.propose()
    office.act_as("Auditor")
    user.menu("signoff.proposals")
    user.click("Approve…")
    view = user.form.findChild(ImpactView)
    assert "Loosened · Strong (constraint)" in view.account.accessibleDescription()
    assert "too_thin should fail" in view.account.accessibleDescription()
    assert (view.before.chip.text(), view.after.chip.text()) == ("No design exists", "Feasible")
    assert [pane.plot.setup.study.parameters["least"].value for pane in (view.before, view.after)] == [6, 1]
    user.type("Remark", "The example is out of date")
    assert not user.form.submit.isEnabled()
    user.click("Approve although examples do not pass")
    user.click("Approve")
    assert "did not pass: too_thin" in governed(office.study).find(proposal).tally.approvals[0].body.comment


def test_a_lone_engineer_attests_and_signs_off_with_no_key_or_team(user, office, open_study):
    words = "unchecked:\n  safe: {text: No sharp edge., source: {document: Brief, quote: <b>It cuts nobody</b>}}\n"
    office.path.write_text(SHELF.replace("value: 4 mm", "value: 8 mm") + words)
    open_study(office.path)
    user.menu("design.run")
    user.menu("signoff.sign")
    assert user.form is None
    assert not user.view.tabs.isTabVisible(user.view.tabs.indexOf(user.view.proposals))
    assert user.column(SOURCE)["safe"] == "<b>It cuts nobody</b>"
    user.click("Attest…")
    user.type("Your name", "Inspector")
    user.type("How you know", "Glove test")
    user.click("Attest")
    assert (user.column(STATE)["safe"], user.column(SIGNATURE)["safe"]) == ("Satisfied, attested", "Inspector")

    user.click("Sign off…")
    edit(office.path, words, "")
    user.click("Sign off")
    assert "has changed since" in user.form.notice.text()
    user.click("Cancel")
    user.click("Sign off…")
    user.click("Sign off")
    assert user.view.headline.text().startswith("Signed off by")
    user.click("Copy hash")
    assert QGuiApplication.clipboard().text() == verify(audit_path(office.path)).head
    user.type("Filter requirements", "ALCOVE")
    assert list(user.column(STATE)) == ["fits"]
    assert own_key() is None


def test_a_team_is_set_up_and_its_keys_are_added_and_revoked_in_the_window(user, office, open_study):
    open_study(office.path)
    user.menu("signoff.team")
    user.click("Set up a team…")
    user.type("Team name", "Furniture")
    user.type("Your name", "Administrator")
    user.click("Set up the team")
    user.click("Add member…")
    user.type("Name", "Auditor")
    user.type("Public key", "not a key")
    user.click("compliance")
    user.click("Add")
    assert "64 hexadecimal digits" in user.form.notice.text()
    user.type("Public key", key := office.key_of("Auditor"))
    user.click("Add")
    table = user.view.team.table
    assert table.row_of(key)[1].text == "Engineer, compliance"
    table.selectRow(1)
    user.click("Revoke key…")
    user.click("Revoke")
    assert table.row_of(key)[1].text == "Revoked"


def test_failed_advice_is_not_counted_as_a_violation(user, office, open_study):
    advice = "  slim: {assert: 'depth <= 2 [mm]', severity: advisory}\nexamples:"
    office.path.write_text(SHELF.replace("value: 4 mm", "value: 8 mm").replace("examples:", advice))
    open_study(office.path)
    user.menu("design.run")
    user.menu("signoff.matrix")
    assert [name for name, chip in user.view.counts.items() if not chip.isHidden()] == ["satisfied", "advisory"]
