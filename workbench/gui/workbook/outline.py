"""The left-hand panel: the model as its roles, the translated values beside Excel's, and what has changed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QTabWidget, QWidget

from workbench.gui import icons, inputs, kit
from workbench.gui.workbook import assigning, words
from workbench.gui.workbook.cell_list import CellList, CellListLine, Lazy
from workbench.gui.workbook.session import WorkbookSession
from workbench.importers.workbooks.api import CellRef, Compared, Workbook
from workbench.study.doubts import doubts_of
from workbench.wording import counted
from workbench.workspace.workbooks import in_order

_MOST_SENTENCES = 500
_FIXED = "These inputs reach a requirement. Tick one to let the design choose it."
_REQUIREMENTS = "Requirements"
_CHANGES = {"moved": "arrow-right", "added": "plus", "removed": "minus"}
_Sentence = tuple[str, str, str, CellRef | None]


class Outline(QFrame):
    def __init__(self, session: WorkbookSession) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "panel")
        self.roles, self.values = CellList("The model"), CellList("Translated values")
        self.agreement = kit.label(role="caption", wrap=True)
        self.notes, self.changes = inputs.sentences("Notes"), inputs.sentences("Changes")
        values = QWidget()
        values.setLayout(kit.column(kit.row(self.agreement, margins=(8, 8, 8, 0)), (self.values, 1), spacing=0))
        self.tabs = QTabWidget()
        for page, title in ((self.roles, "Model"), (values, "Values"), (self.notes, ""), (self.changes, "")):
            self.tabs.addTab(page, title)
        self.setLayout(kit.column(self.tabs, margins=3))
        self._outdated = False
        for cells in (self.roles, self.values):
            cells.chosen.connect(session.revealed)
        for sentences in (self.notes, self.changes):
            sentences.itemClicked.connect(self._reveal)
            sentences.itemActivated.connect(self._reveal)
        self.roles.ticked.connect(self._tick)
        session.changed.connect(self._show)
        session.loaded.connect(self.roles.scrollToTop)
        session.selected.connect(self._let_go)
        self._show()

    def _tick(self, line: CellListLine) -> None:
        session, ref = self._session, line.cell
        if ref and line.group == _REQUIREMENTS:
            role = None if line.ticked else session.requirements[ref]
            session.edit(partial(assigning.with_required, ref=ref, role=role))
        elif ref and session.book:
            session.edit(partial(assigning.vary, book=session.book, cells=[ref], on=not line.ticked))

    def _reveal(self, item: QListWidgetItem) -> None:
        if address := item.data(Qt.ItemDataRole.UserRole):
            self._session.revealed.emit(CellRef.parse(address))

    def _let_go(self) -> None:
        for cells in (self.roles, self.values):
            if not cells.hasFocus():
                cells.clearSelection()

    def _show(self) -> None:
        session, book = self._session, self._session.book
        self.roles.show_lines(list(self._model(book)) if book else [], keep_place=True)
        self._show_values(book)
        if book and not session.current:
            return
        derivation = session.derivation
        notes: list[_Sentence] = [
            ("warn", "fail", str(p), p.cell) for p in derivation.problems if p.kind != "incomplete"
        ]
        notes += [("warn", "warn", d.text, None) for d in (doubts_of(derivation.study) if derivation.study else ())]
        notes += [("info", "info", r, None) for r in (derivation.translation.remarks if derivation.translation else ())]
        notes += [("info", "info", remark, None) for remark in session.roles.remarks]
        self._list(self.notes, "Notes", list(dict.fromkeys(notes)))
        changes = derivation.changes if session.dirty else ()
        if study := derivation.study:
            changes = tuple(replace(c, name=study.label(c.name)) if c.kind != "removed" else c for c in changes)
        self._list(self.changes, "Changes", [(_CHANGES.get(c.kind, "edit"), "muted", str(c), c.cell) for c in changes])
        if session.outdated and changes and not self._outdated:
            self.tabs.setCurrentWidget(self.changes)
        self._outdated = session.outdated and bool(changes)

    def _list(self, view: QListWidget, title: str, sentences: list[_Sentence]) -> None:
        view.clear()
        for icon, tone, text, cell in sentences[:_MOST_SENTENCES]:
            item = QListWidgetItem(icons.icon(icon, tone), text[:600], view)
            item.setData(Qt.ItemDataRole.UserRole, str(cell or ""))
        if more := len(sentences[_MOST_SENTENCES:]):
            view.addItem(f"And {more:,} more.")
        if not sentences and self.tabs.currentWidget() is view:
            self.tabs.setCurrentIndex(0)
        self.tabs.setTabText(self.tabs.indexOf(view), f"{title} ({len(sentences):,})")
        self.tabs.setTabVisible(self.tabs.indexOf(view), bool(sentences))

    def _model(self, book: Workbook) -> Iterator[Lazy]:
        session, roles = self._session, self._session.roles
        yield CellListLine(_REQUIREMENTS, heading=True)
        yield from (partial(self._requirement, book, ref) for ref in in_order(book, [*session.requirements]))
        if not session.requirements:
            yield CellListLine("Click a result in the sheet to set its limits.")
        if aim := roles.objective:
            yield CellListLine(aim.sense.capitalize(), heading=True)
            value = words.with_unit(book, aim.cell, words.show(book, aim.cell, session.value_of(aim.cell), 5))
            yield CellListLine(words.title_of(book, aim.cell), aim.cell, (value,), "pass", words.AIMS[aim.sense])
        # A line of advice here would move every other line from under the pointer when it went.
        yield CellListLine("The design chooses", details=() if roles.varied else ("nothing yet",), heading=True)
        yield from (partial(self._variable, book, ref) for ref in in_order(book, [*roles.varied]))
        for sheet in filter(None, session.derivation.inputs):
            yield from self._fixed(book, sheet, sheet)
        if roles.negotiable:
            yield CellListLine("May be negotiated", heading=True)
            yield from (partial(self._negotiable, book, ref) for ref in in_order(book, [*roles.negotiable]))
        if roles.frozen:
            yield CellListLine("Frozen", heading=True)
            for ref in in_order(book, [*roles.frozen]):
                yield CellListLine(words.title_of(book, ref), ref, (words.value_in(book, ref),), mark=words.FROZEN)
        yield from self._fixed(book, "", "Tables and ranges")

    def _fixed(self, book: Workbook, group: str, title: str) -> Iterator[Lazy]:
        roles, inputs = self._session.roles, self._session.derivation.inputs.get(group, ())
        if fixed := [ref for ref in inputs if ref not in roles.varied and ref not in roles.negotiable]:
            yield CellListLine(title, details=("fixed inputs",), heading=True, tip=_FIXED)
            yield from (partial(_input, book, ref) for ref in fixed)

    def _requirement(self, book: Workbook, ref: CellRef) -> CellListLine:
        session, title = self._session, self._session.title_of(ref)
        if (role := session.roles.required.get(ref)) is None:
            return CellListLine(title, ref, ("left out",), ticked=False, group=_REQUIREMENTS)
        detail, tone = words.describe_limits(book, ref, role.limits) or "must pass", "muted"
        tip, outcome = session.roles.reasons.get(ref, detail), session.outcome
        if ref in session.conflicting:
            detail, tone = "Conflict", "fail"
        elif outcome and outcome.design is not None:
            aside = (name for name, constraint in outcome.study.constraints.items() if not constraint.blocking)
            detail, tone = ("Set aside", "warn") if ref in map(session.cell_of, aside) else ("Met", "pass")
        return CellListLine(title, ref, (detail,), tone, ticked=True, tip=tip, group=_REQUIREMENTS)

    def _variable(self, book: Workbook, ref: CellRef) -> CellListLine:
        title = self._session.title_of(ref)
        if (role := self._session.roles.varied.get(ref)) is None:
            return CellListLine(title, ref)
        span = words.describe_varied(book, ref, role)
        if (value := self._session.value_of(ref)) is not None:
            chosen = words.with_unit(book, ref, words.show(book, ref, value))
            return CellListLine(title, ref, (f"→ {chosen}",), "pass", ticked=True, tip=span)
        tone = "warn" if role.review or not role.complete else "muted"
        return CellListLine(title, ref, (span,), tone, ticked=True, tip=role.review)

    def _negotiable(self, book: Workbook, ref: CellRef) -> CellListLine:
        role = self._session.roles.negotiable.get(ref)
        span = words.describe_span(book, ref, role.low, role.high) if role else ""
        value, cell = self._session.value_of(ref), book.cell(ref)
        if (
            value is not None
            and cell
            and (relaxed := words.show(book, ref, value)) != words.show(book, ref, cell.value)
        ):
            change = words.with_unit(book, ref, f"{words.shown_in(cell)} → {relaxed}")
            return CellListLine(words.title_of(book, ref), ref, (change,), "warn", words.NEGOTIABLE, tip="As decided.")
        return CellListLine(
            words.title_of(book, ref), ref, (span,), mark=words.NEGOTIABLE, tip=role.review if role else ""
        )

    def _show_values(self, book: Workbook | None) -> None:
        translation = self._session.derivation.translation
        compared = translation.compared if translation else ()
        stored = sum(each.excel is not None for each in compared)
        if not (book and compared):
            self.agreement.setText("Once the model is translated, each formula's value stands here beside Excel's.")
            self.values.show_lines([])
            return
        unstored = f" The file stores no value for {len(compared) - stored:,}, so nothing could be compared there."
        self.agreement.setText(
            f"{counted(len(compared), 'formula')} translated, of {book.formulas:,}. "
            + (f"{'All' if stored == len(compared) else f'{stored:,}'} agree with Excel." if stored else "")
            + (unstored if stored < len(compared) else "")
        )
        heading = CellListLine("Cell", details=("Excel", "Translated"), heading=True)
        self.values.show_lines([heading, *(partial(_compared, book, each) for each in compared)], keep_place=True)


def _input(book: Workbook, ref: CellRef) -> CellListLine:
    line = CellListLine(words.title_of(book, ref), ref, (words.value_in(book, ref),), ticked=False)
    if assigning.can_vary(book, ref):
        return line
    return replace(line, ticked=None, mark=words.RoleMark("minus", "faint"), tip="The workbook lists no other choice.")


def _compared(book: Workbook, each: Compared) -> CellListLine:
    short, full = (
        [words.show(book, each.cell, v, digits) or "–" for v in (each.excel, each.value)] for digits in (6, 15)
    )
    tip = f"In the study: {each.name}\nExcel: {full[0]}\nTranslated: {full[1]}"
    return CellListLine(words.title_of(book, each.cell), each.cell, tuple(short), "text", tip=tip)
