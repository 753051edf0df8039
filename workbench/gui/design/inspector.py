"""The panel that lays out the details of whatever is selected."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from urllib.parse import quote, unquote

from PySide6.QtCore import QUrl
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from workbench.gui import theme
from workbench.gui.design.details import Details, Section, details_of
from workbench.gui.session import Session, selection_of

_MOST_LINES = 200
_HINT = "Select a constraint to see its trace, or a task to see exactly what it may see."


class Inspector(QTextBrowser):
    def __init__(self, session: Session, wide: bool = True) -> None:
        super().__init__()
        self._session, self._wide = session, wide
        self._details: Details | None = None
        self.setAccessibleName("Details of the selection")
        self.setOpenLinks(False)
        self.anchorClicked.connect(self._follow_link)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._refresh)
        theme.on_change(self._draw)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        snapshot, selection = self._session.snapshot, self._session.selection
        if snapshot is not None and self.isVisible():
            self._session.jobs.start("details", lambda job: details_of(snapshot, selection), self._show, owner=self)

    def _show(self, details: Details) -> None:
        if details != self._details:
            same_subject = self._details is not None and self._details.title == details.title
            self._details, scrolled = details, self.verticalScrollBar().value()
            self._draw()
            self.verticalScrollBar().setValue(scrolled if same_subject else 0)

    def _draw(self) -> None:
        if (details := self._details) is None:
            return
        colours, badge = theme.current(), details.badge
        page = f'<span style="font-size:14px; font-weight:600">{escape(details.title)}</span>'
        if badge:
            page += f'&nbsp;&nbsp;<span style="color:{colours.ink(badge.tone)}">{badge.word}</span>'
        if self._wide:
            columns = "".join(f'<td width="50%">{self._sections(side)}</td>' for side in (details.left, details.right))
            page += f'&nbsp;&nbsp;{escape(details.text)}<table width="100%"><tr>{columns}</tr></table>'
        else:
            page += f'<p style="margin:4px 0">{escape(details.text)}</p>' * bool(details.text)
            page += self._sections([*details.left, *details.right])
        if self._session.selection is None:
            page += f'<p style="margin:8px 0; color:{colours.muted}">{_HINT}</p>'
        self.setHtml(page)

    def _sections(self, sections: Sequence[Section]) -> str:
        muted, rows = theme.current().muted, []
        for section in filter(lambda section: section.lines, sections):
            style = f"color:{muted}; font-size:11px; font-weight:600; padding-top:8px"
            rows.append(f'<tr><td colspan="2" style="{style}">{section.title.upper()}</td></tr>')
            rest = len(section.lines[_MOST_LINES:])
            for name, value in [*section.lines[:_MOST_LINES], *[("…", f"and {rest} more")] * bool(rest)]:
                first, *more = map(escape, value.split("\n"))
                words = first + "".join(f'<br><span style="color:{muted}; font-size:12px">{m}</span>' for m in more)
                label = f'<td style="color:{muted}; padding-right:12px; white-space:pre">{self._link(name)}</td>'
                rows.append(f'<tr>{label}<td style="padding-right:8px">{words}</td></tr>')
        return f'<table cellspacing="0" cellpadding="1">{"".join(rows)}</table>' if rows else ""

    def _link(self, name: str) -> str:
        if self._session.snapshot is None or selection_of(self._session.snapshot, name) is None:
            return escape(name)
        style = f"text-decoration:none; color:{theme.current().accent}"
        return f'<a href="name:{quote(name, safe="")}" style="{style}">{escape(name)}</a>'

    def _follow_link(self, link: QUrl) -> None:
        if snapshot := self._session.snapshot:
            self._session.select(selection_of(snapshot, unquote(link.path())))
