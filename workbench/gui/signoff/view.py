"""Sign-off mode's layout, and the banner that says whether the design can be signed."""

from __future__ import annotations

from collections import Counter

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from workbench.gui import icons, kit
from workbench.gui.doubts import DoubtBar
from workbench.gui.session import watch_of
from workbench.gui.shell import Shell
from workbench.gui.signoff.matrix import MatrixPage
from workbench.gui.signoff.monitor import SignOffMonitor, SignOffStatus
from workbench.gui.signoff.proposals import ProposalsPage
from workbench.gui.signoff.record import RecordColumn
from workbench.gui.signoff.signing import ask_sign_off
from workbench.gui.signoff.team import TeamPage
from workbench.gui.signoff.wording import LOOKS, allow, requirement_label, sentence, some_of
from workbench.gui.theme import Tone
from workbench.ledger.obligations import Obligation
from workbench.ledger.times import show_time
from workbench.wording import counted, listed
from workbench.workspace.signoff.obligations import recheck

_COUNTS: dict[str, tuple[Tone, str]] = {
    **dict(LOOKS.items()),
    "advisory": ("neutral", "info"),
    "waived": ("neutral", "info"),
}
_PLACES = {
    **dict.fromkeys(("run", "solve"), ", in Design mode"),
    **dict.fromkeys(("trust", "simulators"), ", in Design mode under Simulators"),
    **dict.fromkeys(("propose", "release", "relax"), ", under Proposals"),
}
"""Where the window does what each command does, if it is not on the first page."""


class SignOffView(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        session = self._session = shell.session
        self.monitor = SignOffMonitor(shell, self)
        self._glyph = kit.Glyph("question", "muted", 28)
        self.headline, self.detail = kit.ElidedLabel("", "heading"), kit.ElidedLabel("", "muted")
        self.counts = {count: kit.Chip() for count in _COUNTS}
        self.recheck = kit.button(
            "Re-check", self._recheck, icon="refresh", tip="Check only what lacks fresh evidence."
        )
        self.sign = kit.button("Sign off…", lambda: self.perform("sign"), "primary", "signature")
        self._banner = QFrame()
        self._banner.setProperty("role", "notice")
        words = kit.column(self.headline, self.detail, spacing=2)
        counts = kit.row(*self.counts.values(), spacing=4)
        parts = (self._glyph, (words, 1), counts, self.recheck, self.sign)
        self._banner.setLayout(kit.row(*parts, spacing=12, margins=(14, 8, 12, 8)))

        self.doubts = DoubtBar(shell, session)
        self.matrix = MatrixPage(session, self.monitor)
        self.proposals = ProposalsPage(session, self.monitor)
        self.team = TeamPage(session, self.monitor)
        self.record = RecordColumn(session, self.monitor)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Sign-off")
        for page, title in ((self.matrix, "Traceability"), (self.proposals, "Proposals"), (self.team, "Key and team")):
            self.tabs.addTab(page, title)
        panel = kit.frame("panel")
        panel.setLayout(kit.column(self.tabs, margins=(1, 2, 1, 4)))
        body = kit.row((panel, 1), self.record, spacing=6)
        self.setLayout(kit.column(self._banner, self.doubts, (body, 1), spacing=6))
        self.monitor.changed.connect(self._refresh)
        session.busy_changed.connect(self._enable)
        self.monitor.changed.emit()

    def perform(self, request: str) -> None:
        """Carry a menu command out, once the summary is up to date."""
        self.monitor.refresh(lambda reading: self._perform(request, reading))

    def showEvent(self, event: QShowEvent) -> None:
        self.monitor.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.monitor.set_active(False)

    def _perform(self, request: str, reading: SignOffStatus) -> None:
        summary = reading.summary
        if request == "recheck":
            self._recheck()
        elif request == "verify":
            self.record.verify()
        elif request == "sign" and summary.blockers:
            self._session.notified.emit(
                f"Sign-off is refused: {some_of(summary.snapshot.study, summary.blockers)}.", "warn"
            )
        elif request == "sign" and (objection := reading.objection()):
            self._session.notified.emit(f"You cannot sign off: {objection}.", "warn")
        elif request == "sign":
            ask_sign_off(self, self._session, reading)
        else:
            pages = {"matrix": self.matrix, "proposals": self.proposals if summary.governance else self.team}
            self.tabs.setCurrentWidget(pages.get(request, self.team))

    def _recheck(self) -> None:
        def done(names: tuple[str, ...]) -> None:
            snapshot = self._session.snapshot
            labels = [requirement_label(snapshot.study, name) for name in names] if snapshot else []
            said = f"Re-checked {listed(labels)}." if names else "Nothing could be re-checked."
            self._session.notified.emit(said, "info")

        self._session.command("Re-checking", lambda workspace, job: recheck(workspace, watch_of(job)), done)

    def _refresh(self) -> None:
        reading = self.monitor.reading
        tone, icon, headline, detail = _verdict(reading, self.monitor.fault)
        kit.restyle(self._banner, "tone", tone)
        self._glyph.set(icon, tone)
        self.headline.setText(headline)
        self.detail.setText(detail)
        counts = Counter(map(_counted_as, reading.summary.obligations.values() if reading else ()))
        for state, chip in self.counts.items():
            chip.set(f"{counts[state]} {state}", *_COUNTS[state])
            chip.setVisible(bool(counts[state]))
        signed = reading is not None and reading.summary.signed_off
        kit.restyle(self.sign, "kind", "normal" if signed else "primary")
        icons.bind(self.sign, "signature", "muted" if signed else "on_accent")
        waiting = sum(submission.standing == "waiting" for submission in reading.submissions) if reading else 0
        tab = self.tabs.indexOf(self.proposals)
        self.tabs.setTabVisible(tab, bool(reading and reading.summary.governance))
        self.tabs.setTabText(tab, f"Proposals ({waiting} waiting)" if waiting else "Proposals")
        self._enable()

    def _enable(self) -> None:
        reading = self.monitor.reading
        free = not (self._session.busy or self._session.read_only)
        self.recheck.setEnabled(free and reading is not None and bool(reading.summary.due))
        allow(self.sign, objection := reading.objection() if reading else "")
        ready = reading is not None and reading.summary.can_sign_off and not reading.behind
        self.sign.setEnabled(free and ready and not objection)


def _counted_as(obligation: Obligation) -> str:
    """What cannot block a sign-off raises no alarm beside it."""
    if obligation.blocking or obligation.state == "satisfied":
        return obligation.state
    return "waived" if obligation.waived else "advisory"


def _verdict(reading: SignOffStatus | None, fault: str) -> tuple[Tone, str, str, str]:
    if reading is None:
        return (
            ("fail", "error", "The evidence cannot be read", fault) if fault else ("neutral", "clock", "Reading…", "")
        )
    summary = reading.summary
    if reading.behind:
        return "warn", "clock", "The study has changed on disk", "What is shown below is for the earlier version."
    if fresh := [signature.record for signature in summary.signatures if signature.fresh]:
        names = listed(record.by for record in fresh)
        return "pass", "signature", f"Signed off by {names}", f"{show_time(fresh[0].time)}. Nothing has changed since."
    violated = any(each.blocking and each.state == "violated" for each in summary.obligations.values())
    # One line has room for what to do. The matrix and the signature's card say why.
    step = (
        f"{summary.snapshot.study.labelled(then.sentence)}{_PLACES.get(then.command, '')}."
        if (then := reading.next_step)
        else ""
    )
    if summary.signatures and not violated:
        why = sentence(some_of(summary.snapshot.study, summary.signatures[0].stale_because))
        return "warn", "clock", "The sign-off is stale", step or why
    if summary.can_sign_off:
        detail = "Every blocking requirement is satisfied, on fresh evidence."
        if objection := reading.objection():
            detail = f"You cannot sign: {objection}."
        elif summary.actions:
            detail = (
                f"Every blocking requirement is satisfied. Still open: {counted(len(summary.actions), 'action item')}."
            )
        return "info", "pass", "Ready for sign-off", detail
    if summary.proof:
        return "fail" if violated else "warn", "warn", "Not ready for sign-off", summary.proof
    if reading.next_step and reading.next_step.command == "run" and not summary.design:
        return "info", "info", "No design is on record yet", "In Design mode, keep a design or run the study."
    why = step or sentence(some_of(summary.snapshot.study, summary.blockers))
    return (
        ("fail", "fail", "Not ready for sign-off", why) if violated else ("warn", "warn", "Not ready for sign-off", why)
    )
