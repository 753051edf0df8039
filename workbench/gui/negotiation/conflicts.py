"""What conflicts, in its owners' words: how far apart the sides are, or which requirement is in which conflict."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from workbench.gui import kit
from workbench.gui.cell_table import PADDING, ROW_HEIGHT, CellTable, TableCell
from workbench.gui.negotiation.fields import caption
from workbench.gui.session import Selection, Session
from workbench.negotiation.explanations import boundaries_of, quote
from workbench.negotiation.menu import Explanation, Requirement
from workbench.negotiation.wording import closes_all, owner_of
from workbench.solver.conflicts.minimal import Conflict
from workbench.study.model import Study
from workbench.wording import capitalised, counted

NAME, OWNER, WORDS, FIRST_MARK = range(4)
MOST_CONFLICTS = 12
_MOST_WITH_GAPS = 4
_ROWS_IN_SIGHT = 6
_MOST_MEASURED = 40
_LONGEST_QUOTE = 600


class ConflictView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._study: Study | None = None
        self.explanations: tuple[Explanation, ...] = ()
        self.heading, self.gap = kit.ElidedLabel(role="heading"), kit.Chip(tone="fail")
        self.notes, self.forms = caption(), caption()
        self.table = _Requirements()
        self.causes = kit.tool_button("graph", "See what drives this conflict", session.causes_asked.emit)
        title = kit.row(self.heading, self.gap, kit.STRETCH, self.causes, margins=(10, 2, 4, 0))
        small_print = kit.column(self.notes, self.forms, spacing=0, margins=(10, 2, 10, 4))
        self.setLayout(kit.column(title, self.table, small_print, spacing=0))
        self.table.clicked.connect(self._click)
        self.table.picked.connect(lambda name: session.select(Selection("constraint", name)))
        self.table.horizontalHeader().sectionClicked.connect(self._focus_on)
        session.changed.connect(self._follow)
        session.focus_changed.connect(self._show_current)
        self._follow()

    @property
    def current(self) -> int:
        """The conflict that the heading and the plot show."""
        names = [each.conflict.constraints for each in self.explanations]
        return names.index(self._session.conflict) if self._session.conflict in names else 0

    def _follow(self) -> None:
        snapshot = self._session.snapshot
        study = snapshot.study if snapshot else None
        explanations: tuple[Explanation, ...] = ()
        if snapshot and snapshot.menu:
            explanations = snapshot.menu.explanations
        elif snapshot and snapshot.analysis:
            conflicts = snapshot.analysis.conflicts[:MOST_CONFLICTS]
            explanations = tuple(quote(snapshot.study, Conflict(names)) for names in conflicts)
        if study is not self._study or explanations != self.explanations:
            self._study, self.explanations = study, explanations
            self._show_current()

    def _show_current(self) -> None:
        study, count = self._study, len(self.explanations)
        self.setVisible(bool(study and count))
        self._session.jobs.cancel("forms", self)
        self.forms.hide()
        if study is None or not count:
            self.table.show_conflicts(Study(), (), 0)
            return
        explanation = self.explanations[self.current]
        gap = explanation.gap
        words = f"{gap.subject} must be {gap.first.words}, but {gap.second.words}" if gap else explanation.headline
        number = f"Conflict {self.current + 1} of {count}: " if count > 1 else ""
        self.heading.setText(number + study.labelled(words, "" if gap else "constraints"))
        self.gap.set(capitalised(gap.size.removeprefix("a ")) if gap else "", "fail")
        self.gap.setVisible(gap is not None)
        notes = [*map(study.labelled, explanation.notes)]
        menu = self._session.snapshot.menu if self._session.snapshot else None
        if gap and count > 1 and not (menu and closes_all(study, menu, gap)):
            notes.append("This gap is for this conflict alone. Ending all of them may take more.")
        if count > MOST_CONFLICTS:
            notes.append(f"{counted(count - MOST_CONFLICTS, 'more conflict')} will be recorded with the decision.")
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))
        self.table.show_conflicts(study, self.explanations[:MOST_CONFLICTS], min(self.current, MOST_CONFLICTS - 1))

    def _click(self, index: QModelIndex) -> None:
        self._focus_on(index.column())

    def _focus_on(self, column: int) -> None:
        """Plot this conflict, and solve its requirements for a variable."""
        if (study := self._study) is None or column < FIRST_MARK:
            return
        explanation = self.explanations[column - FIRST_MARK]
        self._session.set_focus(explanation.conflict.constraints)
        self._session.jobs.start(
            "forms", lambda job: list(job.compute(boundaries_of, study, explanation)), self._show_forms, owner=self
        )

    def _show_forms(self, forms: Sequence[tuple[str, str]]) -> None:
        assert self._study
        label = self._study.label
        self.forms.setText("\n".join(f"{label(constraint, 'constraints')}: {form}" for constraint, form in forms))
        self.forms.setVisible(bool(forms))


class _Requirements(CellTable):
    """A row for each requirement. One conflict has a column for what each side demands; several have one each."""

    def __init__(self) -> None:
        super().__init__("Requirements in conflict", ["Requirement", "Owner", "In their words", ""], stretch=WORDS)
        self._study = Study()
        self._explanations: Sequence[Explanation] = ()
        self._members: list[frozenset[str]] = []
        self._requirements: dict[str, Requirement] = {}
        self._current = 0
        self.horizontalHeader().setSectionsClickable(True)

    def show_conflicts(self, study: Study, explanations: Sequence[Explanation], current: int) -> None:
        self.rows.set_names(())
        self._study, self._explanations, self._current = study, explanations, current
        self._members = [frozenset(each.conflict.constraints) for each in explanations]
        found = {own.name: own for each in explanations for own in each.requirements}
        leading = [name for each in explanations if each.gap for name in each.gap.first.constraints]
        self._requirements = {name: found[name] for name in (*leading, *found)}
        marks = [_mark_heading(n, each, len(explanations)) for n, each in enumerate(explanations, 1)]
        owned = any(owner_of(study, name) for name in list(found)[:_MOST_MEASURED])
        self.rows.set_headings(["Requirement", "Owner" if owned else "Cell", "In their words", *marks])
        self.rows.set_names(tuple(self._requirements))
        self.horizontalHeader().setVisible(len(explanations) > 1)
        self.horizontalHeader().setSectionResizeMode(WORDS, self.horizontalHeader().ResizeMode.Stretch)
        self.setColumnHidden(OWNER, not any(self._owner(name, "").text for name in list(found)[:_MOST_MEASURED]))
        self.clearSpans()
        if len(explanations) == 1 and explanations[0].gap and len(found) > 2:
            self.setSpan(1, FIRST_MARK, len(found) - 1, 1)
        self._fit()

    def cells(self, row: int) -> tuple[TableCell, ...]:
        own = self._requirements[self.rows.names[row]]
        ink = "text" if own.name in self._members[self._current] else "muted"
        words = " ".join((own.text or own.assertion).split())[:_LONGEST_QUOTE]
        return (
            TableCell(
                self._study.label(own.name, "constraints"),
                ink,
                tip=f"{own.name}\n{own.assertion[:_LONGEST_QUOTE]}",
                note="fatal" * (own.severity == "fatal"),
            ),
            self._owner(own.name, ink),
            TableCell(words, "muted", wrap=True),
            *(self._mark(own.name, position) for position in range(len(self._explanations))),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _owner(self, name: str, ink: str) -> TableCell:
        """A workbook's check that has no owner is known by its cell."""
        if owner := owner_of(self._study, name):
            return TableCell(owner, ink, bold=True)
        remarks = self._study.remarks.get(("constraints", name))
        return TableCell(remarks.cell if remarks else "", "muted", tip="No owner is named. Give it one in Author mode.")

    def _mark(self, name: str, position: int) -> TableCell:
        gap = self._explanations[position].gap
        if self._explanations[1:]:
            inside, chosen = name in self._members[position], position == self._current
            tip = f"It is {'in' if inside else 'not in'} conflict {position + 1}. Click to see that conflict."
            return TableCell("", "fail", "dot" * inside, tip=tip, wash="fail" if chosen else None)
        if gap is None:
            return TableCell()
        demand = gap.first if name in gap.first.constraints else gap.second
        words = f"together, {demand.words}" if demand.constraints[1:] else demand.words
        tip = f"{self._study.labelled(gap.sentence)}\nClick to see each requirement solved for a variable."
        return TableCell(words if name in self.rows.names[:2] else "", "fail", tip=tip, wash="fail")

    def _fit(self) -> None:
        if not self.rows.names:
            return
        measure, width = self.fontMetrics().horizontalAdvance, self.viewport().width()
        for column, heading in enumerate(self.rows.headings):
            needed = max(self.width_needed(column), measure(heading) + 2 * PADDING) + 6 * (column == OWNER)
            if column != WORDS:
                self.setColumnWidth(column, min(needed, width // 3))
        others = sum(self.columnWidth(column) for column in range(len(self.rows.headings)) if column != WORDS)
        area = QRect(0, 0, max(width - others - 2 * PADDING, 60), 0)
        heights = []
        for row in range(min(_MOST_MEASURED, len(self.rows.names))):
            text = self.fontMetrics().boundingRect(area, Qt.TextFlag.TextWordWrap, self.rows.cell(row, WORDS).text)
            heights.append(max(ROW_HEIGHT, min(text.height(), 3 * self.fontMetrics().lineSpacing()) + 8))
            self.setRowHeight(row, heights[-1])
        header = ROW_HEIGHT * (not self.horizontalHeader().isHidden())
        self.setFixedHeight(header + min(sum(heights), _ROWS_IN_SIGHT * ROW_HEIGHT) + 1)


def _mark_heading(number: int, explanation: Explanation, count: int) -> str:
    size = explanation.gap.size if explanation.gap and count <= _MOST_WITH_GAPS else ""
    return f"{number}: {size.removeprefix('a gap of ')}" if size.startswith("a gap of") else str(number)
