"""The panel that lays out the details of whatever is selected."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from urllib.parse import quote, unquote

from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QResizeEvent, QShowEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from workbench.gui import theme
from workbench.gui.design.details import Details, DetailSection, details_of
from workbench.gui.session import Session, selection_of

_MOST_LINES = 200
_PICTURE_HEIGHT, _PICTURE_WIDTHS = 120, (260, 520)
_HINT = "Select a row to see where its value comes from."


class Inspector(QTextBrowser):
    def __init__(self, session: Session, wide: bool = True) -> None:
        super().__init__()
        self._session, self._wide = session, wide
        self._details: Details | None = None
        self._drawn_width = 0
        self.setAccessibleName("Details of the selection")
        self.setOpenLinks(False)
        self.anchorClicked.connect(self._follow_link)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._refresh)
        theme.on_change(self._draw)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._details and self._details.scatter and self._drawn_width != self._picture_width():
            self._draw()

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
        left, right = self._sections(details.left), self._sections(details.right)
        if self._wide:
            columns = f'<td width="50%">{left}</td><td width="50%">{self._picture(details)}{right}</td>'
            page += f'&nbsp;&nbsp;{escape(details.text)}<table width="100%"><tr>{columns}</tr></table>'
        else:
            page += f'<p style="margin:4px 0">{escape(details.text)}</p>' * bool(details.text)
            picture = self._picture(details)
            page += left + picture + right if picture else self._sections([*details.left, *details.right])
        if self._session.selection is None:
            page += f'<p style="margin:8px 0; color:{colours.muted}">{_HINT}</p>'
        self.setHtml(page)

    def _picture_width(self) -> int:
        least, most = _PICTURE_WIDTHS
        return min(max(self.width() // (1 + self._wide) - 40, least), most)

    def _picture(self, details: Details) -> str:
        if details.scatter is None:
            return ""
        from workbench.gui.histogram import histogram_png

        self._drawn_width = width = self._picture_width()
        image = QImage.fromData(histogram_png(details.scatter, (width, _PICTURE_HEIGHT), theme.current()))
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl("picture:scatter"), image)
        return f'<p style="margin:6px 0"><img src="picture:scatter" width="{width}" height="{_PICTURE_HEIGHT}"></p>'

    def _sections(self, sections: Sequence[DetailSection]) -> str:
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
        snapshot = self._session.snapshot
        if snapshot is None or selection_of(snapshot, name) is None:
            return escape(snapshot.study.label(name, "cases") if snapshot and name in snapshot.study.cases else name)
        style = f"text-decoration:none; color:{theme.current().accent}"
        return f'<a href="name:{quote(name, safe="")}" style="{style}">{escape(snapshot.study.label(name))}</a>'

    def _follow_link(self, link: QUrl) -> None:
        if snapshot := self._session.snapshot:
            self._session.select(selection_of(snapshot, unquote(link.path())))
