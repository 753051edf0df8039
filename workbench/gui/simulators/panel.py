"""Each of the study's outside tools: what it is, whether it may run, and what a person can do about that."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.session import Session, message_of
from workbench.gui.shell import Shell
from workbench.gui.simulators.alerts import OUTDATED, SimulatorAlerts
from workbench.gui.simulators.trust_dialog import TrustDialog, facts, previews
from workbench.gui.theme import Tone
from workbench.simulators.runs import allow_repeat
from workbench.simulators.tools import InstalledTool
from workbench.simulators.trust import set_trust
from workbench.wording import counted
from workbench.workspace.simulators import ToolStanding, standings

_BADGES: dict[str, tuple[str, Tone, str]] = {
    "trusted": ("Trusted", "pass", "shield"),
    "untrusted": ("Not trusted", "warn", "lock"),
    "unavailable": ("Cannot run", "fail", "error"),
    "unknown_result": ("Interrupted", "warn", "question"),
}


class SimulatorsPanel(QWidget):
    def __init__(self, shell: Shell, session: Session, alerts: SimulatorAlerts) -> None:
        super().__init__()
        self._shell, self._session = shell, session
        self.standings: tuple[ToolStanding, ...] = ()
        self.fault, self.outdated = kit.Notice(), kit.Notice("warn")
        self.outdated.add_button(kit.action_button(shell.action("design.reset")))
        manual = kit.button("About simulators", lambda: shell.show_help("simulators.md"), "flat", "book")
        self._cards, self._searched = kit.column(spacing=12), kit.label(role="muted", wrap=True)
        content = QWidget()
        foot = kit.row((self._searched, 1), manual)
        content.setLayout(kit.column(self.fault, self.outdated, self._cards, foot, kit.STRETCH, spacing=12, margins=12))
        self.setLayout(kit.column(kit.scrolled(content)))
        alerts.looked.connect(self.refresh)
        session.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        snapshot = self._session.snapshot
        if not self.isVisible() or snapshot is None:
            return
        self.outdated.show_message(OUTDATED if self._session.outdated else "")
        tried = len(snapshot.analysis.samples) if snapshot.analysis else 0
        self._searched.setText(f"The last search tried {counted(tried, 'design')}." if tried else "")
        self._session.jobs.start("read", lambda job: standings(snapshot.study), self._show, self._fail, owner=self)

    def _fail(self, error: Exception) -> None:
        self.fault.show_message(message_of(error))

    def _show(self, found: tuple[ToolStanding, ...]) -> None:
        self.fault.clear()
        if found != self.standings:
            self.standings = found
            kit.clear(self._cards)
            for standing in found:
                self._cards.addWidget(self._card(standing))

    def _card(self, standing: ToolStanding) -> kit.Card:
        tool, card, badge = standing.tool, kit.Card(), _BADGES[standing.state]
        head = kit.row(kit.ElidedLabel(self._label(tool), "heading"), kit.Chip(*badge), kit.STRETCH)
        if not standing.doubt:
            revoke = partial(self._do, partial(set_trust, [tool], False), f"{self._label(tool)} is no longer trusted.")
            head.addWidget(kit.button("Stop trusting", revoke, "flat"))
        elif not tool.fault:
            head.addWidget(kit.button("Inspect and trust…", partial(self._inspect, tool), "primary", "shield"))
        card.body.setSpacing(8)
        card.body.addLayout(head)
        if tool.simulator.text:
            card.body.addWidget(kit.label(tool.simulator.text, "muted", wrap=True))
        if standing.sentences:
            notice = kit.Notice(badge[1])
            card.body.addWidget(notice)
            notice.show_message("\n".join(standing.sentences))
            if standing.interrupted:
                notice.add_button(kit.button("Allow a repeat…", partial(self._ask_repeat, standing)))
        card.body.addLayout(facts(tool))
        return card

    def _label(self, tool: InstalledTool) -> str:
        snapshot = self._session.snapshot
        return snapshot.study.label(tool.name, "simulators") if snapshot else tool.name

    def _inspect(self, tool: InstalledTool) -> None:
        def ask(texts: dict[str, str]) -> None:
            dialog = TrustDialog(self, tool, texts)
            said = f"{self._label(tool)} is trusted. Press Run to use it."
            dialog.accepted.connect(partial(self._do, partial(set_trust, [tool], True), said))
            dialog.open()

        self._session.jobs.start("preview", lambda job: previews(tool), ask, owner=self)

    def _ask_repeat(self, standing: ToolStanding) -> None:
        def allow() -> None:
            for run in standing.interrupted:
                allow_repeat(run)

        text = "The tool may have done some or all of its work, and may still be running. Check that first."
        said = f"{self._label(standing.tool)} may run again. Press Run to go on."
        kit.confirm(self, "Repeat an interrupted run?", text, "Allow a repeat", partial(self._do, allow, said))

    def _do(self, change: Callable[[], None], said: str) -> None:
        def work(job: Job) -> None:
            change()

        def done(_: None) -> None:
            self._shell.notify(said, "info")
            self.refresh()

        # Not a command, which would wait: trust can be withdrawn in the middle of a run.
        self._session.jobs.start(said, work, done, self._session.report, owner=self)
