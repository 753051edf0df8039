"""What the other modes say of a study's workbook, and the progress of reading one."""

from __future__ import annotations

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar

from workbench.gui import kit
from workbench.gui.window.activity import PATIENCE_MS, show_progress
from workbench.gui.workbook.files import WorkbookFiles
from workbench.gui.workbook.session import MODE


class Notices(QObject):
    def __init__(self, files: WorkbookFiles) -> None:
        super().__init__(files)
        self._files, self._shell = files, files.session.shell
        self.changed, self.offer = kit.Notice("warn"), kit.Notice("neutral")
        self.review = kit.button("See what changed", lambda: self._shell.show_mode(MODE))
        self.write = kit.button("Write it into a copy…", files.write_design, icon="export")
        self.changed.add_button(self.review)
        self.offer.add_button(self.write)
        self.offer.add_button(kit.tool_button("close", "Dismiss", self._dismiss))
        self._dismissed: object = None
        for notice in (self.changed, self.offer):
            self._shell.window.add_notice(notice)
        for signal in (files.changed, self._shell.session.changed, self._shell.mode_changed):
            signal.connect(self._show)

    def _show(self) -> None:
        origin, snapshot, mode = self._files.origin, self._shell.session.snapshot, self._shell.mode
        name, state = (origin.path.name, origin.state) if origin and snapshot else ("", "")
        stale = state == "changed" and mode not in (MODE, "start")
        self.changed.show_message(f"{name} has changed. This study is of its earlier version." if stale else "")
        feasible = snapshot is not None and snapshot.analysis is not None and snapshot.analysis.verdict == "feasible"
        offered = state == "same" and mode == "design" and feasible and self._subject() != self._dismissed
        which = "This design" if snapshot and snapshot.run.outcome == "converged" else "A design that passes"
        relaxed = ", as relaxed," if snapshot and snapshot.overrides else ""
        self.offer.show_message(f"{which}{relaxed} can go back to Excel, in a copy of {name}." if offered else "")

    def _subject(self) -> object:
        snapshot = self._shell.session.snapshot
        return snapshot and (snapshot.digest, len(snapshot.decisions))

    def _dismiss(self) -> None:
        self._dismissed = self._subject()
        self._show()


class ReadingDialog(QDialog):
    """Appears if reading a workbook takes more than a moment."""

    def __init__(self, files: WorkbookFiles) -> None:
        super().__init__(files.session.shell.window)
        self._files = files
        self.setWindowTitle("Open a workbook")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setFixedWidth(420)
        self.title, self.stage, self._bar = (
            kit.ElidedLabel(role="heading"),
            kit.ElidedLabel(role="muted"),
            QProgressBar(),
        )
        self._bar.setAccessibleName("Progress")
        self.cancel = kit.button("Cancel", self.reject)
        buttons = kit.row(kit.STRETCH, self.cancel)
        self.setLayout(kit.column(self.title, self._bar, self.stage, buttons, spacing=10, margins=20))
        self._slow = QTimer(self, singleShot=True, interval=2 * PATIENCE_MS)
        self._slow.timeout.connect(self.show)
        self.rejected.connect(self._stop)
        files.changed.connect(self._show)
        files.session.shell.jobs.changed.connect(self._show)

    def _show(self) -> None:
        if (job := self._files.reading) is None or job.cancelled():
            self._slow.stop()
            self.hide()
            return
        self.title.setText(job.title)
        self.stage.setText(job.text)
        show_progress(self._bar, job.fraction)
        if self.isHidden() and not self._slow.isActive():
            self._slow.start()

    def _stop(self) -> None:
        if self._files.reading:
            self._files.reading.cancel()
