"""Grant one term so much, and see the verified least that each other owner must then give."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.formulas.decimals import show_exact, simplest_between
from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.negotiation.fields import caption, chooser, text_field
from workbench.gui.negotiation.session import negotiation_of
from workbench.gui.negotiation.tradeoff_chart import SHAPES, Point, TradeOffChart, series_colour
from workbench.gui.session import Session, watch_of
from workbench.negotiation.menu import Menu, MenuOption
from workbench.negotiation.options import relative_change
from workbench.negotiation.tradeoffs import TradeOff, TradeOffReply, curve, grant_span, tradable_terms, trade_off
from workbench.negotiation.wording import term_words
from workbench.study.changes import Term, parse_change, term_owner, term_unit
from workbench.study.model import Study

DRAG_STEPS = 100
REPLY_SECONDS = 10.0


class TradeOffPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._negotiation = session, negotiation_of(session)
        self._basis: tuple[Study, Menu] | None = None
        self._terms: tuple[Term, ...] = ()
        self._span = (Fraction(0), Fraction(0))
        self._wanted = Fraction(0)
        self._asking = False
        self._seconds = REPLY_SECONDS
        self._curves: dict[int, list[Point]] = {}
        self.shown: TradeOff | None = None
        self.cards: dict[Term, kit.Card] = {}

        self.term = chooser("Term that is granted")
        self.value = text_field("Value that is granted")
        self.notice = kit.Notice()
        self.chart = TradeOffChart()
        self._replies = kit.column(spacing=6)
        replies = QWidget()
        replies.setLayout(kit.column(self._replies, kit.STRETCH))
        scroller = kit.scrolled(replies)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        grant = kit.row(kit.label("If"), (self.term, 3), kit.label("is granted"), (self.value, 2))
        page = QWidget()
        page.setLayout(kit.column(grant, self.notice, (self.chart, 5), (scroller, 4), margins=12))
        self._pages = QStackedLayout(self)
        advice = "With two terms or more that may move, drag one here to see what the others must give."
        self._pages.addWidget(kit.EmptyState("scales", "Nobody to share the change with", advice))
        self._pages.addWidget(page)

        self.term.activated.connect(self._start)
        self.value.editingFinished.connect(self._read_value)
        self.chart.dragged.connect(self._drag)
        self._negotiation.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        study, menu, old = self._negotiation.study, self._negotiation.menu, self._basis
        if old and menu and old[0] is study and old[1].pinned == menu.pinned:
            self._basis = (old[0], menu)
            if old[1].margin != menu.margin:
                self._grant(self._wanted)
            return
        self._stop()
        self._basis = None
        # Curves are many searches, so they wait until someone looks.
        self._terms = tradable_terms(study, menu) if study and menu and self.isVisible() else ()
        self._pages.setCurrentIndex(len(self._terms) > 1)
        if study and menu and len(self._terms) > 1:
            self._basis = (study, menu)
            chosen = self.term.currentText()
            self.term.clear()
            self.term.addItems([term_words(study, term) for term in self._terms])
            self.term.setCurrentText(chosen)
            self._start()

    def _stop(self) -> None:
        for key in ("curve", "replies"):
            self._session.jobs.cancel(key, self)
        self._asking, self.shown, self.cards, self._curves = False, None, {}, {}
        kit.clear(self._replies)

    def _start(self) -> None:
        assert self._basis
        self._stop()
        (study, menu), term = self._basis, self._terms[self.term.currentIndex()]
        first, last = self._span = grant_span(study, menu, term)
        symbol = term_unit(study, term).symbol
        self.chart.set_span(f"{self.term.currentText()}{f' ({symbol})' if symbol else ''}", float(first), float(last))
        self._drag(float(first + last) / 2, 10)

        def trace(job: Job) -> None:
            job.compute(job.relay(self._extend_curves).each, partial(curve, study, menu, term, watch=watch_of(job)))

        self._session.jobs.start("curve", trace, title="Tracing the trade-off", owner=self)

    def _drag(self, position: float, steps: int = DRAG_STEPS) -> None:
        low, high = sorted(self._span)
        half, place = (high - low) / steps / 2, Fraction(position)
        ends = [end for end in (low, high) if abs(place - end) <= half]
        self._grant(ends[0] if ends else simplest_between(place - half, place + half))

    def _read_value(self) -> None:
        if self._basis and self.value.isModified():
            key = self._terms[self.term.currentIndex()].key
            try:
                value = parse_change(self._basis[0], f"{key}={self.value.text()}").value
            except ValueError as error:
                self.notice.show_message(str(error))
                return
            if value is not None:
                self._grant(value)

    def _grant(self, value: Fraction) -> None:
        assert self._basis
        self._seconds = self._seconds if value == self._wanted else REPLY_SECONDS
        self._wanted = value
        self.notice.clear()
        self.value.setText(show_exact(value, term_unit(self._basis[0], self._terms[self.term.currentIndex()])))
        self.chart.handle.setValue(float(value))
        for card in self.cards.values():
            card.setEnabled(False)
        # One question at a time: replacing it at every move of the pointer would never give an answer.
        if not self._asking:
            self._ask()

    def _try_longer(self) -> None:
        if not self._asking:
            self._seconds *= 4
            self._grant(self._wanted)

    def _ask(self) -> None:
        assert self._basis
        (study, menu), term, value = self._basis, self._terms[self.term.currentIndex()], self._wanted
        self._asking, seconds = True, self._seconds
        self._session.jobs.start(
            "replies",
            lambda job: job.compute(trade_off, study, menu, term, value, time_limit=seconds, watch=watch_of(job)),
            self._show,
            title="Searching for longer" * (seconds > REPLY_SECONDS),
            owner=self,
        )

    def _height(self, reply: TradeOffReply) -> float:
        assert self._basis
        share = relative_change(self._basis[0], reply.needed) if reply.needed else None
        return math.nan if share is None else 100 * share

    def _points(self, answer: TradeOff) -> dict[int, Point]:
        across = float(answer.grant.smallest or 0)
        if answer.alone:
            return {index: (across, 0.0) for index, term in enumerate(self._terms) if term != answer.grant.term}
        settled = (reply for reply in answer.replies if reply.settled)
        return {self._terms.index(reply.term): (across, self._height(reply)) for reply in settled}

    def _extend_curves(self, step: TradeOff) -> None:
        for index, point in self._points(step).items():
            self._curves.setdefault(index, []).append(point)
        self.chart.set_curves(
            {index: points for index, points in self._curves.items() if any(y > 0 for _, y in points)}
        )

    def _show(self, answer: TradeOff) -> None:
        assert self._basis and answer.grant.smallest is not None
        study, self.shown, self._asking, self.cards = self._basis[0], answer, False, {}
        self.chart.set_marks({index: point for index, point in self._points(answer).items() if point[1] > 0})
        kit.clear(self._replies)
        granted = answer.grant.show(answer.grant.smallest)
        if answer.alone:
            self._add_card(answer.grant.term, f"{granted} is enough by itself", "Nobody else need give.", answer.alone)
        else:
            self._replies.addWidget(kit.label(f"With {granted}, any one of these ends the paradox:", "section", True))
        for reply in sorted(answer.replies, key=lambda reply: reply.option is None):
            self._add_card(reply.term, _reply_words(study, reply), term_owner(study, reply.term), reply.option)
        if not all(reply.settled for reply in answer.replies):
            longer = kit.button("Try for longer", self._try_longer, "flat", tip="Search four times as long.")
            self._replies.addLayout(kit.row((caption("The search ran out of time."), 1), longer))
        if answer.grant.smallest != self._wanted:
            self._grant(self._wanted)

    def _add_card(self, term: Term, words: str, detail: str, option: MenuOption | None) -> None:
        card = self.cards[term] = kit.Card()
        card.setAccessibleName(words)
        card.body.setContentsMargins(10, 4, 6, 4)
        said = caption(words, "body" if option else "muted")
        line = kit.row(_Marker(self._terms.index(term)), (said, 1))
        line.addWidget(kit.ElidedLabel(detail, "caption"))
        if option and not self._session.read_only:
            tip = "Put this among the ways out, to accept with a reason."
            line.addWidget(kit.button("Choose", partial(self._negotiation.offer, option), "flat", tip=tip))
        card.body.addLayout(line)
        self._replies.addWidget(card)


class _Marker(QWidget):
    def __init__(self, index: int) -> None:
        super().__init__()
        self._index = index
        self.setFixedSize(16, 24)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(series_colour(self._index)))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, SHAPES[self._index % len(SHAPES)][1])


def _reply_words(study: Study, reply: TradeOffReply) -> str:
    needed, label = reply.needed, term_words(study, reply.term)
    if needed and needed.smallest is not None and needed.before is not None:
        if not reply.settled:
            return f"{label} at {needed.show(needed.smallest)} is enough; a smaller change may be too"
        way = "rise" if needed.smallest > needed.before else "fall"
        return f"{label} must {way} to {needed.show(needed.smallest)}"
    ending = "no allowed value is enough" if reply.verdict == "paradox" else "undecided"
    return f"{label}: {ending}"
