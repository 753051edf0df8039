"""The panel that lays out the details of whatever is selected."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from urllib.parse import quote, unquote

from PySide6.QtCore import QUrl
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTextBrowser

from workbench.gui import kit, theme
from workbench.gui.design.details import Details, Section, details_of
from workbench.gui.session import Session, selection_of

_MOST_LINES = 200


class Inspector(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._details: Details | None = None
        self.page = QTextBrowser()
        self.page.setAccessibleName("Details of the selection")
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(self._follow_link)
        hint = "Select a constraint to see its trace, or a task to see exactly what it may see."
        self.addWidget(kit.EmptyState("pointer", "Nothing is selected", hint))
        self.addWidget(self.page)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._refresh)
        theme.on_change(self._draw)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        snapshot, selection, jobs = self._session.snapshot, self._session.selection, self._session.jobs
        if snapshot is None or selection is None:
            jobs.cancel("details", self)
            self._show(None)
        elif self.isVisible():
            jobs.start("details", lambda job: details_of(snapshot, selection), self._show, owner=self)

    def _show(self, details: Details | None) -> None:
        self.setCurrentIndex(0 if details is None else 1)
        if details != self._details:
            self._details = details
            self._draw()

    def _draw(self) -> None:
        if (details := self._details) is None:
            return
        colours, badge = theme.current(), details.badge
        status = f'&nbsp;&nbsp;<b style="color:{colours.ink(badge.tone)}">{badge.word}</b>' if badge else ""
        text = f'&nbsp;&nbsp;<span style="color:{colours.muted}">{escape(details.text)}</span>'
        columns = "".join(f'<td width="50%">{self._sections(side)}</td>' for side in (details.left, details.right))
        self.page.setHtml(f'<b>{escape(details.title)}</b>{status}{text}<table width="100%"><tr>{columns}</tr></table>')

    def _sections(self, sections: Sequence[Section]) -> str:
        muted, rows = theme.current().muted, []
        for section in filter(lambda section: section.lines, sections):
            style = f"color:{muted}; font-size:11px; padding-top:4px"
            rows.append(f'<tr><td colspan="2" style="{style}"><b>{section.title.upper()}</b></td></tr>')
            rest = len(section.lines[_MOST_LINES:])
            for name, value in [*section.lines[:_MOST_LINES], *[("…", f"and {rest} more")] * bool(rest)]:
                label = f'<td style="color:{muted}; padding-right:10px; white-space:pre">{self._link(name)}</td>'
                rows.append(
                    f'<tr>{label}<td style="padding-right:14px; white-space:pre-wrap">{escape(value)}</td></tr>'
                )
        return f'<table cellspacing="0" cellpadding="1">{"".join(rows)}</table>'

    def _link(self, name: str) -> str:
        if self._session.snapshot is None or selection_of(self._session.snapshot, name) is None:
            return escape(name)
        style = f"text-decoration:none; color:{theme.current().accent}"
        return f'<a href="name:{quote(name, safe="")}" style="{style}">{escape(name)}</a>'

    def _follow_link(self, link: QUrl) -> None:
        if snapshot := self._session.snapshot:
            self._session.select(selection_of(snapshot, unquote(link.path())))
