"""The recording as a line to drag along, with its decisions and notes marked."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolTip

from workbench.gui import icons, kit, theme
from workbench.gui.review.session import ReviewSession

NOTE_ICONS = {"bookmark": "bookmark", "comment": "comment", "action": "flag"}
_INSET, _TRACK, _ICON = 10.0, 20.0, 13.0


class Scrubber(QSlider):
    def __init__(self, review_session: ReviewSession) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._review_session = review_session
        self.setAccessibleName("Place in the recording")
        self.setFixedHeight(40)
        self.setMinimumWidth(160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(review_session.go)
        review_session.moved.connect(self._follow)
        review_session.notes_changed.connect(self._follow)
        self._follow()

    def x_of(self, place: int) -> float:
        return _INSET + (self.width() - 2 * _INSET) * place / max(1, self.maximum())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(self._place_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._review_session.stops:
            QToolTip.showText(
                event.globalPos(), kit.tip(self._review_session.stops[self._place_at(event.x())].sentence), self
            )
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, review_session, here = theme.current(), self._review_session, self.x_of(self.value())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for end, ink in ((self.width() - _INSET, colours.border_strong), (here, colours.accent)):
                painter.setPen(QPen(QColor(ink), 3, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(_INSET, _TRACK), QPointF(end, _TRACK))
            painter.setPen(Qt.PenStyle.NoPen)
            for place in (
                range(len(review_session.stops))
                if len(review_session.stops) * 9 < self.width()
                else review_session.key_places
            ):
                painter.setBrush(QColor(colours.accent if place <= self.value() else colours.border_strong))
                radius = 4.5 if place in review_session.key_places else 3.0
                painter.drawEllipse(QPointF(self.x_of(place), _TRACK), radius, radius)
            last = -_ICON
            for place, (icon, tone) in sorted(self._marks().items()):
                if (x := self.x_of(place)) - last >= _ICON:
                    icons.paint(painter, QRectF(x - _ICON / 2, 0, _ICON, _ICON), icon, tone)
                    last = x
            painter.setPen(QPen(QColor(colours.accent), 3.5 if self.hasFocus() else 2))
            painter.setBrush(QColor(colours.surface))
            painter.drawEllipse(QPointF(here, _TRACK), 6, 6)

    def _marks(self) -> dict[int, tuple[str, str]]:
        review_session, places = self._review_session, self._review_session.review.recording.places
        marks = {
            places[note.anchor]: (NOTE_ICONS[note.kind], "accent")
            for note in review_session.notes
            if note.anchor in places
        }
        decisions = (place for place in review_session.key_places if review_session.stops[place].kind == "decision")
        return dict.fromkeys(decisions, ("signature", "warn")) | marks

    def _place_at(self, x: float) -> int:
        return max(0, min(self.maximum(), round((x - _INSET) / (self.width() - 2 * _INSET) * self.maximum())))

    def _follow(self) -> None:
        self.blockSignals(True)
        self.setRange(0, max(0, len(self._review_session.stops) - 1))
        self.setValue(self._review_session.place)
        self.blockSignals(False)
        self.setAccessibleDescription(self._review_session.stop.sentence if self._review_session.stop else "")
        self.update()
