"""Say what the selected cells are for. Each role is a box to tick, with its range or limits beneath."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Literal, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from workbench.gui import icons, inputs, kit
from workbench.gui.workbook import assigning, words
from workbench.gui.workbook.session import WorkbookSession
from workbench.importers.workbooks.api import CellRef, ObjectiveCell, RequiredCell, Roles, VariedCell, Workbook

_Value = TypeVar("_Value")
_Sense = Literal["minimise", "maximise"]
_MOST_CHOICES_SHOWN = 6


def _box(text: str, mark: words.RoleMark | None, clicked: Callable[[bool], object], tip: str = "") -> QCheckBox:
    box = QCheckBox(text)
    kit.set_tip(box, tip)
    if mark:
        icons.bind(box, mark.icon, mark.tone)
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def _titled(field: QLineEdit) -> QLayout:
    return kit.column(kit.label(field.accessibleName(), "caption"), field, spacing=1)


def _form(*items: kit.Item, indent: int = 23) -> QWidget:
    form = QWidget()
    form.setLayout(kit.column(*items, spacing=6, margins=(indent, 0, 0, 4 if indent else 0)))
    return form


def _fill(field: QLineEdit, text: str) -> None:
    """Setting the same text would lose the selection of a field that was just tabbed to."""
    if field.text() != text:
        field.setText(text)
        field.setCursorPosition(0)
    field.setModified(False)
    kit.set_invalid(field, False)


class RoleEditor(QWidget):
    def __init__(self, session: WorkbookSession) -> None:
        super().__init__()
        self._session = session
        self.varied = _box("The design chooses it", words.VARIED, self._vary)
        self.negotiable = _box("It may be negotiated", words.NEGOTIABLE, self._negotiate, "A way out may change it.")
        self.required = _box("", words.REQUIRED, self._require)
        self.aims = {
            "minimise": _box("Minimise it", words.AIMS["minimise"], partial(self._aim, "minimise")),
            "maximise": _box("Maximise it", words.AIMS["maximise"], partial(self._aim, "maximise")),
        }
        self.frozen = _box("Freeze it at Excel's value", words.FROZEN, self._freeze, "It stays a doubt of the study.")
        self.span = (inputs.line("From"), inputs.line("To"))
        self.limits = (inputs.line("At least", "No limit"), inputs.line("At most", "No limit"))
        for limit in self.limits:
            kit.set_tip(limit, "A number, or a cell such as D12.")
        self.integer = _box("Whole numbers only", None, lambda on: self._commit_span())
        self.listed = _box("Only the listed values", None, self._use_choices)
        self.choices = QListWidget()
        self.choices.setAccessibleName("Choices")
        self.passes = inputs.line("Passes when it shows", "PASS, OK or TRUE")
        self.owner, self.text = inputs.line("Owner", "Who must agree"), inputs.line("In words", "Why it is needed")
        self.remark, self.error = kit.label(role="caption", wrap=True, tone="warn"), kit.Notice()
        self.confirm = kit.button("This range is right", self._commit_span, "flat", "check")
        self.further = kit.label(role="caption", wrap=True)
        self._offered: tuple[float | str | bool, ...] = ()
        self._span = _form(kit.row(*map(_titled, self.span)), indent=0)
        self._limits = _form(kit.row(*map(_titled, self.limits)), indent=0)
        self._passes, self._text = _form(_titled(self.passes), indent=0), _form(_titled(self.text), indent=0)
        self._owner = _form(_titled(self.owner), indent=0)
        self._range = _form(
            self.listed, self._span, self.integer, self.choices, self.remark, kit.row(self.confirm, kit.STRETCH)
        )
        self._requirement = _form(self._limits, self.further, self._passes, self._text)
        self.only = kit.button("Require only this", self._require_only, "flat", tip="Leave the other requirements out.")
        self._ownership = _form(self._owner, kit.row(self.only, kit.STRETCH))
        self._layout = kit.column(self.varied, self.negotiable, self._range, self.required, self._requirement)
        for widget in (self._ownership, *self.aims.values(), self.frozen, self.error):
            self._layout.addWidget(widget)
        self.setLayout(self._layout)
        for fields, commit in (
            (self.span, self._commit_span),
            ((*self.limits, self.passes), self._commit_limits),
            ((self.owner, self.text), self._commit_words),
        ):
            for field in fields:
                field.editingFinished.connect(partial(self._finished, field, commit))
        self.choices.itemChanged.connect(self._commit_choices)
        # Finding a cell's choices reads every formula that it feeds.
        self._choices_of = cache(lambda ref: self._book.choices(ref))
        session.loaded.connect(self._choices_of.cache_clear)
        session.selected.connect(self._show)
        session.roles_changed.connect(self._show)
        session.changed.connect(self._offer_range)
        session.finishing.connect(self._finish)
        self._show()

    @property
    def _book(self) -> Workbook:
        assert self._session.book is not None
        return self._session.book

    @property
    def _ref(self) -> CellRef:
        return self._session.selection[0]

    def _targets(self) -> dict[QCheckBox, list[CellRef]]:
        """For each role, the selected cells that can have it."""
        book, roles, selection = self._session.book, self._session.roles, self._session.selection
        if book is None:
            return {}
        kinds = {ref: cell.kind if (cell := book.cell(ref)) else "" for ref in selection}
        numbers = [ref for ref in selection if kinds[ref] in ("input", "formula") and assigning.is_number(book, ref)]
        results = [ref for ref in selection if kinds[ref] in ("formula", "check")]
        one, aimed = len(selection) == 1, roles.objective is not None and (roles.objective.cell,) == selection
        circular = self._session.circular if one else ()
        aims = list(selection) if aimed or (one and numbers and results) else []
        return {
            self.varied: [r for r in selection if r in roles.varied or r in circular or assigning.can_vary(book, r)],
            self.negotiable: [r for r in selection if r in roles.negotiable or (r in numbers and kinds[r] == "input")],
            self.required: [
                r for r in selection if r in roles.required or kinds[r] == "check" or (one and r in results)
            ],
            **dict.fromkeys(self.aims.values(), aims),
            self.frozen: [ref for ref in selection if ref in roles.frozen or (one and kinds[ref] == "formula")],
        }

    def _show(self) -> None:
        roles, targets, one = self._session.roles, self._targets(), len(self._session.selection) == 1
        aim = {self.aims[roles.objective.sense]: [roles.objective.cell]} if roles.objective else {}
        held = {self.varied: roles.varied, self.negotiable: roles.negotiable, self.required: roles.required}
        for box, cells in targets.items():
            holders = {**held, self.frozen: roles.frozen, **aim}.get(box, ())
            box.setVisible(bool(cells))
            box.setChecked(bool(cells) and all(ref in holders for ref in cells))
        self.setVisible(any(targets.values()))
        self.error.clear()
        self._session.mistyped = False
        self.varied.setText(f"The design chooses {'it' if one else 'them'}")
        self.negotiable.setText(f"{'It' if one else 'They'} may be negotiated")
        self.required.setText("The checks must pass")
        self._range.setVisible(one and (self.varied.isChecked() or self.negotiable.isChecked()))
        self._requirement.setVisible(one and self.required.isChecked())
        self._ownership.setVisible(one and (self.required.isChecked() or self.negotiable.isChecked()))
        if one and targets:
            if self._book.cell(self._ref) and self._book.has_formula(self._ref):
                self.varied.setText("Its solution lies in a range")
            self._show_range(roles)
            self._show_requirement(roles)

    def _offer_range(self) -> None:
        """That a cell is circular is known only once it is translated."""
        if self.varied.isHidden() and len(self._session.selection) == 1 and self._ref in self._session.circular:
            self._show()

    def _show_range(self, roles: Roles) -> None:
        book, ref = self._book, self._ref
        varied, role = roles.varied.get(ref), roles.varied.get(ref) or roles.negotiable.get(ref)
        if role is None:
            return
        if self._layout.indexOf(self._range) != (place := 1 if varied else 2):
            self._layout.removeWidget(self._range)
            self._layout.insertWidget(place, self._range)
        chosen, offered = varied.choices if varied else (), self._choices_of(ref) if varied else ()
        for field, end in zip(self.span, (role.low, role.high), strict=True):
            _fill(field, words.show(book, ref, end))
        self._span.setVisible(not chosen)
        self.integer.setVisible(varied is not None and not chosen and not book.has_formula(ref))
        self.integer.setChecked(varied is not None and varied.integer)
        self.listed.setVisible(bool(offered) and assigning.is_number(book, ref))
        self.listed.setChecked(bool(chosen))
        self.choices.setVisible(bool(chosen))
        self._offered = tuple(dict.fromkeys((*offered, *chosen))) if chosen else ()
        with QSignalBlocker(self.choices):
            while self.choices.count() > len(self._offered):
                self.choices.takeItem(self.choices.count() - 1)
            for row, choice in enumerate(self._offered):
                item = self.choices.item(row) or QListWidgetItem(self.choices)
                item.setText(words.show(book, ref, choice))
                item.setCheckState(Qt.CheckState.Checked if choice in chosen else Qt.CheckState.Unchecked)
        self.choices.setFixedHeight(self.choices.sizeHintForRow(0) * min(len(self._offered), _MOST_CHOICES_SHOWN) + 4)
        self.remark.setText(role.review)
        self.remark.setVisible(bool(role.review))
        self.confirm.setVisible(bool(role.review) and not chosen)

    def _show_requirement(self, roles: Roles) -> None:
        book, ref = self._book, self._ref
        role, cell = roles.required.get(ref, RequiredCell()), book.cell(ref)
        check = cell is not None and (cell.kind == "check" or not assigning.is_number(book, ref))
        check = check and not role.limits
        self.required.setText("It must pass" if check else "It must stay within limits")
        self._limits.setVisible(not check)
        self.only.setVisible(ref in roles.required and len(roles.required) > 1)
        self._passes.setVisible(check and (bool(role.passes) or (cell is not None and cell.kind != "check")))
        for field, limit in zip(self.limits, (role.low, role.high), strict=True):
            _fill(field, words.show(book, ref, limit))
        self.further.setText(f"Also {words.describe_limits(book, ref, role.further)}")
        self.further.setVisible(bool(role.further))
        negotiable = roles.negotiable.get(ref)
        _fill(self.passes, role.passes)
        _fill(self.text, role.text)
        _fill(self.owner, negotiable.owner if negotiable else role.owner)

    def _vary(self, on: bool) -> None:
        self._edit(partial(assigning.vary, book=self._book, cells=self._targets()[self.varied], on=on))

    def _negotiate(self, on: bool) -> None:
        self._edit(partial(assigning.negotiate, book=self._book, cells=self._targets()[self.negotiable], on=on))

    def _require(self, on: bool) -> None:
        if on and len(self._session.selection) == 1 and not self._limits.isHidden():
            # It is no requirement until it has a limit.
            self._requirement.show()
            self.limits[0].setFocus()
        else:
            self._edit(partial(assigning.require_to_pass, cells=self._targets()[self.required], on=on))

    def _require_only(self) -> None:
        self._finish()
        others = [ref for ref in self._session.roles.required if ref != self._ref]
        self._edit(partial(assigning.require_to_pass, cells=others, on=False))

    def _aim(self, sense: _Sense, on: bool) -> None:
        self._edit(lambda roles: replace(roles, objective=ObjectiveCell(self._ref, sense) if on else None))

    def _freeze(self, on: bool) -> None:
        self._edit(partial(assigning.freeze, cells=self._targets()[self.frozen], on=on))

    def _use_choices(self, on: bool) -> None:
        choices = self._choices_of(self._ref)
        numbers = [choice for choice in choices if not isinstance(choice, str)]
        role = VariedCell(choices=choices) if on else VariedCell(min(numbers, default=None), max(numbers, default=None))
        self._edit(partial(assigning.with_varied, ref=self._ref, role=role))

    def _edit(self, change: Callable[[Roles], Roles]) -> None:
        self._session.edit(change)
        self._show()

    def _finish(self) -> None:
        if isinstance(field := self.focusWidget(), QLineEdit):
            field.editingFinished.emit()

    def _finished(self, field: QLineEdit, commit: Callable[[], None]) -> None:
        if field.isModified() and len(self._session.selection) == 1:
            commit()

    def _read(self, fields: tuple[QLineEdit, ...], read: Callable[..., _Value]) -> list[_Value | None] | None:
        """The values of a lower and an upper field. If they cannot be used, the person is told why."""
        values: list[_Value | None] = []
        for field in fields:
            try:
                values.append(read(self._book, self._ref, field.text()) if field.text().strip() else None)
            except ValueError as error:
                self._refuse(field, str(error))
                return None
        if isinstance(values[0], float) and isinstance(values[1], float) and values[0] > values[1]:
            self._refuse(fields[1], f"{fields[0].text().strip()} is above {fields[1].text().strip()}.")
            return None
        return values

    def _refuse(self, field: QLineEdit, cause: str) -> None:
        kit.set_invalid(field, True)
        self._session.mistyped = True
        self.error.show_message(f"{cause} Nothing has been changed yet.")

    def _commit_span(self) -> None:
        if (ends := self._read(self.span, words.read_number)) is None:
            return
        (low, high), ref, roles = ends, self._ref, self._session.roles
        if (negotiable := roles.negotiable.get(ref)) is None:
            self._edit(partial(assigning.with_varied, ref=ref, role=VariedCell(low, high, self.integer.isChecked())))
        elif low is None or high is None:
            self._refuse(self.span[low is not None], "Give both ends of the range.")
        else:
            role = replace(negotiable, low=low, high=high, review="")
            self._edit(partial(assigning.with_negotiable, ref=ref, role=role))

    def _commit_choices(self) -> None:
        ticks = (self.choices.item(row).checkState() == Qt.CheckState.Checked for row in range(self.choices.count()))
        if chosen := tuple(choice for choice, ticked in zip(self._offered, ticks, strict=True) if ticked):
            self._edit(partial(assigning.with_varied, ref=self._ref, role=VariedCell(choices=chosen)))
        else:
            self._show()
            self.error.show_message("Keep at least one choice.")

    def _commit_limits(self) -> None:
        if (limits := self._read(self.limits, words.read_limit)) is not None:
            role = self._session.roles.required.get(self._ref, RequiredCell(text=self.text.text().strip()))
            role = replace(role, low=limits[0], high=limits[1], passes=self.passes.text().strip())
            empty = not role.limits and not self._limits.isHidden()
            self._edit(partial(assigning.with_required, ref=self._ref, role=None if empty else role))

    def _commit_words(self) -> None:
        ref, roles, owner = self._ref, self._session.roles, self.owner.text().strip()
        if negotiable := roles.negotiable.get(ref):
            self._edit(partial(assigning.with_negotiable, ref=ref, role=replace(negotiable, owner=owner)))
        elif required := roles.required.get(ref):
            role = replace(required, owner=owner, text=self.text.text().strip())
            self._edit(partial(assigning.with_required, ref=ref, role=role))
