"""The user's key, and the team that governs the study, if there is one."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.gui import kit
from workbench.gui.cell_table import CellTable, TableCell
from workbench.gui.session import Session
from workbench.gui.signoff.form import Command, Form
from workbench.gui.signoff.monitor import SignOffMonitor, SignOffStatus
from workbench.gui.signoff.wording import allow, sentence
from workbench.ledger.errors import LedgerError
from workbench.ledger.signing.keys import create_key, fingerprint, own_key, parse_key
from workbench.ledger.teams.team import ROLES, TeamMember
from workbench.workspace.team.members import create_team, revoke, set_member
from workbench.workspace.workspace import Workspace

_DUTIES = {
    "engineer": "Engineer: runs studies, asks for relaxations and signs off",
    "expert": "Expert: proposes changes to a study",
    "compliance": "Compliance: approves other people's proposals",
    "administrator": "Administrator: releases studies and manages the team",
}


class Members(CellTable):
    def __init__(self) -> None:
        super().__init__("Members", ["Member", "Roles", "Answers for", "Key"], stretch=2)
        self.members: dict[str, TeamMember] = {}

    def show_members(self, members: tuple[TeamMember, ...]) -> None:
        self.members = {member.key: member for member in members}
        self.rows.set_names(tuple(self.members))
        for column in (0, 1, 3):
            self.setColumnWidth(column, min(max(self.width_needed(column), 180), 320))

    def cells(self, row: int) -> tuple[TableCell, ...]:
        member = self.members[self.rows.names[row]]
        ink = "muted" if member.revoked else "text"
        return (
            TableCell(member.name, ink, "person", "muted"),
            TableCell("Revoked", "fail", "fail") if member.revoked else TableCell(", ".join(member.roles).capitalize()),
            TableCell(", ".join(member.owns) or "–", ink if member.owns else "muted"),
            TableCell(fingerprint(member.key), "muted", tip=member.key),
        )

    @property
    def chosen(self) -> TeamMember | None:
        selected = self.selectedIndexes()
        return self.members[self.rows.names[selected[0].row()]] if selected else None


class TeamPage(QWidget):
    def __init__(self, session: Session, monitor: SignOffMonitor) -> None:
        super().__init__()
        self._session, self._monitor = session, monitor
        self._key = kit.label(wrap=True)
        self.make_key = kit.button("Make a key…", self._ask_key, icon="key")
        self.copy_key = kit.button("Copy public key", self._copy, icon="copy", tip="Give it to an administrator.")
        self.set_up = kit.button("Set up a team…", self._ask_team)
        alone = "Working alone needs none. With a team, changes and relaxations wait for signed approvals."
        self._alone = kit.EmptyState("person", "No team governs this study", alone, self.set_up)
        self._name = kit.ElidedLabel("", "heading")
        self.fingerprint = kit.label(role="muted")
        self.fingerprint.setToolTip("Compare it with the one that your administrator sees.")
        self.add = kit.button("Add member…", lambda: self._ask_member(None), icon="plus")
        self.edit = kit.button("Change roles…", lambda: self._ask_member(self.table.chosen), icon="edit")
        self.revoke = kit.button("Revoke key…", self._ask_revoke, "danger")
        self.table = Members()
        self._team = QWidget()
        tools = kit.row((self._name, 1), self.fingerprint, self.add, self.edit, self.revoke, margins=12)
        self.why_not = kit.label(role="muted", wrap=True)
        self.why_not.setContentsMargins(12, 0, 12, 10)
        self._team.setLayout(kit.column(tools, self.why_not, (self.table, 1), spacing=0))
        key = kit.row(kit.Glyph("key"), (self._key, 1), self.make_key, self.copy_key, margins=12)
        self.setLayout(kit.column(key, kit.divider(), (self._alone, 1), (self._team, 1), spacing=0))
        self.table.picked.connect(self._enable)
        monitor.changed.connect(self._refresh)

    def _refresh(self) -> None:
        reading = self._monitor.reading
        signer, governance = (reading.signer, reading.summary.governance) if reading else (None, None)
        self._key.setText(_about_key(reading))
        self.make_key.setVisible(reading is not None and signer is None)
        self.copy_key.setVisible(signer is not None)
        self._alone.setVisible(reading is not None and governance is None and not reading.summary.team_fault)
        self._team.setVisible(reading is not None and self._alone.isHidden())
        self._name.setText(governance.team.name if governance else "The team file cannot be trusted")
        self.fingerprint.setText(f"Team {fingerprint(governance.team.id)}" if governance else "")
        self.table.show_members(governance.team.members if governance else ())
        self.set_up.setEnabled(reading is not None and not self._session.read_only)
        self._enable()

    def _enable(self) -> None:
        reading, chosen = self._monitor.reading, self.table.chosen
        objection = reading.objection("administrator") if reading else ""
        self.why_not.setText(f"Only an administrator changes the team. {sentence(objection)}")
        self.why_not.setVisible(bool(objection))
        allow(self.add, objection)
        for button in (self.edit, self.revoke):
            allow(button, objection or ("Choose an active member first" if chosen is None or chosen.revoked else ""))

    def _copy(self) -> None:
        if self._monitor.reading and (signer := self._monitor.reading.signer):
            QGuiApplication.clipboard().setText(signer.key)
            self._session.notified.emit("Your public key is on the clipboard.", "info")

    def _ask_key(self) -> None:
        text = "It stays on this computer, and signs your audit records from now on."
        form = Form(self, self._session, "Make a signing key", text, "Make the key")
        name = form.line(
            "Your name", self._monitor.reading.user if self._monitor.reading else "", "As your colleagues know it"
        )
        form.add(kit.label("Settings > Name and key can protect it with a passphrase.", "caption"))

        def command() -> Command:
            mine = name.text()
            return lambda _: f"Your key is {fingerprint(create_key(mine).key)}."

        self._ask(form, command)

    def _ask_team(self) -> None:
        assert self._monitor.reading and self._session.workspace
        folder = _folder(self._session.workspace)
        text = f"It will govern every study in or below the folder “{folder.name}”. You become its administrator."
        form = Form(self, self._session, "Set up a team", text, "Set up the team")
        name = form.line("Team name")
        reading = self._monitor.reading
        own_name = None if reading.signer else form.line("Your name", reading.user, "For your new signing key")

        def command() -> Command:
            team, mine = name.text(), own_name.text() if own_name else ""

            def work(_: Workspace) -> str:
                if own_key() is None:
                    create_key(mine)
                return f"{create_team(folder, team).name} now governs this folder. Add its members next."

            return work

        self._ask(form, command)

    def _ask_member(self, member: TeamMember | None) -> None:
        text = "Read the key's fingerprint back to its owner before you add it."
        title, text = (f"Roles of {member.name}", "They apply at once.") if member else ("Add a member", text)
        form = Form(self, self._session, title, text, "Save" if member else "Add")
        name = form.line("Name", member.name if member else "")
        key = form.line("Public key", member.key if member else "", "64 digits, from their Copy public key button")
        shown = form.add(kit.label(_about_pasted(key.text()), "caption"))
        key.textChanged.connect(lambda pasted: shown.setText(_about_pasted(pasted)))
        for field in (name, key):
            field.setReadOnly(member is not None)
            field.setCursorPosition(0)
        boxes = {role: form.add(QCheckBox(_DUTIES[role]), "Roles" if role == ROLES[0] else "") for role in ROLES}
        for role, box in boxes.items():
            box.setAccessibleName(role)
            box.setChecked(role in member.roles if member else role == "engineer")
        hint = "Owners named in studies, with semicolons between"
        owns = form.line("Answers for", "; ".join(member.owns) if member else "", hint, required=False)

        def command() -> Command:
            given = name.text(), key.text(), [r for r, box in boxes.items() if box.isChecked()], owns.text().split(";")
            return lambda workspace: f"{set_member(_folder(workspace), *given).rosters[-1].body.change}."

        self._ask(form, command)

    def _ask_revoke(self) -> None:
        member = self.table.chosen
        assert member
        text = "This cannot be undone. Its signatures stop counting, except for approvals already in a release."
        form = Form(self, self._session, f"Revoke the key of {member.name}", text, "Revoke")
        kit.restyle(form.submit, "kind", "danger")
        self._ask(form, lambda: lambda workspace: f"{revoke(_folder(workspace), member.key).rosters[-1].body.change}.")

    def _ask(self, form: Form, command: Callable[[], Command]) -> None:
        form.accepted.connect(self._monitor.refresh)
        form.ask(command)


def _folder(workspace: Workspace) -> Path:
    assert workspace.path
    return workspace.path.resolve().parent


def _about_pasted(text: str) -> str:
    try:
        return f"Fingerprint: {fingerprint(parse_key(text))}"
    except LedgerError:
        return "The fingerprint appears once the key is complete."


def _about_key(reading: SignOffStatus | None) -> str:
    if reading is None:
        return ""
    if reading.signer is None:
        return "You have no signing key. Without one, your records carry your name alone."
    mine = f"You sign as {reading.signer.name}, with the key {fingerprint(reading.signer.key)}."
    outside = reading.summary.governance and not reading.member
    return mine + (" It is not an active key of this team: ask an administrator to add it." if outside else "")
