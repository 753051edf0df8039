"""A model's entries, as the study's file holds them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

from workbench.formulas.errors import quoted
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Choice, Workbook
from workbench.importers.workbooks.calculation.terms import Operation, snapped
from workbench.importers.workbooks.calculation.values import text_of
from workbench.importers.workbooks.model import WorkbookModel, present_number
from workbench.importers.workbooks.naming import PART, Namer, display_label
from workbench.importers.workbooks.roles import Roles
from workbench.importers.workbooks.spelling import OwningEntry, Spelling, number_text
from workbench.importers.workbooks.study_text import Document, Plain

SECTIONS = ("catalogues", "tables", "parameters", "variables", "unknowns", "derived", "constraints")
GUESSED = "Its negotiable range was guessed."
HELD = "Nothing that is varied reaches it, so it keeps the workbook's value."
BAKED = "Values that are kept from the workbook rest on it. Change it there, and update the study."
FROZEN = "It is frozen at the workbook's value, so it does not follow the design as its formula would."
_Entry = dict[str, Plain]


class Entries:
    def __init__(self, book: Workbook, roles: Roles, model: WorkbookModel, taken: Iterable[str] = ()) -> None:
        self._book, self._roles, self._model = book, roles, model
        self.sections: Document = {section: {} for section in SECTIONS}
        self.remarks: list[str] = []
        self.choices: dict[str, tuple[Choice, ...]] = {}
        """What the cell holds for each item of a catalogue, where that is not just the item's name."""
        namer = Namer(book, roles.names, taken)
        checked = {(cell.sheet, cell.row, book.label(cell)) for cell in roles.required}
        for cell in (*roles.varied, *model.cells):
            is_limit = cell in roles.negotiable and (cell.sheet, cell.row, book.label(cell)) in checked
            namer.name(cell, suffix="limit" * is_limit)
        given = Namer(book, {cell: role.name for cell, role in roles.required.items() if role.name}, taken=())
        self.constraints = {cell: given.name(cell, namer.names.get(cell, "")) for cell in model.conditions}
        roots = {
            term: OwningEntry(namer.name(cell), cell) for cell, term in (*model.cells.items(), *model.equations.items())
        }
        roots |= {
            term: OwningEntry(f"{self.constraints[cell]}{PART}check", cell) for cell, term in model.conditions.items()
        }
        self._spelling = spelling = Spelling(roots, namer.name)
        self.names = namer.names
        self._behind_held = model.calculation.behind_held()
        for term in spelling.cells:
            self._add_cell(term)
        cells = {name: cell for cell, name in self.names.items()}
        for name, formula in spelling.formulas.items():
            about = self._about(cells[name]) if name in cells else self._about_part(spelling.owners[name])
            self.sections["derived"][name] = {"formula": formula, **about}
        for table, name in spelling.tables.items():
            points = [[number_text(x), number_text(y)] for x, y in table.points]
            self.sections["tables"][name] = {"lookup": table.lookup, "points": points}
        for cell, condition in model.conditions.items():
            self._add_constraint(cell, condition)
        if objective := roles.objective:
            self.sections["objective"] = {objective.sense: self.names[objective.cell]}

    def _about(self, cell: CellRef) -> _Entry:
        label = display_label(self._book, cell)
        return {"label": label, "cell": _place(cell)} if label else {"cell": _place(cell)}

    def _about_part(self, owner: OwningEntry) -> _Entry:
        return {"label": f"Part of {self._book.label(owner.cell) or owner.name}", "cell": _place(owner.cell)}

    def _add_cell(self, term: Operation) -> None:
        cell: CellRef = term.data
        name = self.names[cell]
        if name in self._spelling.formulas:
            return
        entry: _Entry
        if cell in self._model.equations:
            section, entry = "unknowns", self._unknown(cell)
        elif cell in self._roles.varied:
            section, entry = "variables", self._variable(cell)
        elif term.fixed is None:
            section, entry = "parameters", self._parameter(cell)
        elif cell in self._roles.frozen:
            section, entry = "derived", {"formula": _constant(term.fixed), "doubt": FROZEN}
        elif self._book.has_formula(cell):
            section, entry = "derived", {"formula": _constant(term.fixed), "text": HELD}
        elif term.baked or cell in self._behind_held:
            # As a parameter it could be changed here, and what rests on it would silently stay as it is.
            section, entry = "derived", {"formula": number_text(term.fixed), "text": BAKED}
        else:
            section, entry = "parameters", self._parameter(cell)
        self.sections[section][name] = entry | self._about(cell)

    def _parameter(self, cell: CellRef) -> _Entry:
        entry: _Entry = {"value": number_text(present_number(self._book, cell) or 0)}
        if role := self._roles.negotiable.get(cell):
            entry["negotiable"] = [number_text(role.low), number_text(role.high)]
            entry |= _filled(owner=role.owner, consequence=role.consequence, text=GUESSED if role.review else "")
        return entry

    def _variable(self, cell: CellRef) -> _Entry:
        role, name, present = self._roles.varied[cell], self.names[cell], present_number(self._book, cell)
        entry: _Entry
        if cell in self._model.catalogues:
            entry = self._catalogue(cell)
        elif role.choices:
            entry = {"choices": [number_text(float(choice)) for choice in role.choices]}
            entry |= _filled(start=number_text(present or 0) if present in role.choices else "")
        else:
            low, high = snapped(role.low or 0), snapped(role.high or 0)
            entry = {"range": [number_text(low), number_text(high)], **_filled(type="integer" * role.integer)}
            if present is not None and low <= snapped(present) <= high and (present.is_integer() or not role.integer):
                entry["start"] = number_text(present)
        if role.review:
            self.remarks.append(f"{name} ({cell}): {role.review}")
        return entry | _filled(review=role.review)

    def _catalogue(self, cell: CellRef) -> _Entry:
        name, choices = self.names[cell], self._model.catalogues[cell]
        labels: list[str] = []
        for place, choice in enumerate(choices, 1):
            label = label_of(choice)
            labels.append(label if label and label not in labels and label != "<<" else f"{label} ({place})".strip())
        if any(label != choice for label, choice in zip(labels, choices, strict=True)):
            self.choices[name] = choices
        columns = self._spelling.columns.get(cell) or {"number": tuple(map(float, range(1, len(choices) + 1)))}
        items = {label: {key: number_text(each[i]) for key, each in columns.items()} for i, label in enumerate(labels)}
        self.sections["catalogues"][name] = {"units": dict.fromkeys(columns, "1"), "items": items}
        start = place_among(self._book.value(cell), choices)
        return {"catalogue": name, **_filled(start="" if start is None else labels[start])}

    def _unknown(self, cell: CellRef) -> _Entry:
        name, role, stored = self.names[cell], self._roles.varied.get(cell), present_number(self._book, cell)
        if role and role.low is not None and role.high is not None:
            span, review = [role.low, role.high], role.review
        else:
            size = 10.0 ** math.floor(math.log10(abs(stored))) if stored else 0
            span = (
                sorted([math.copysign(size / 100, stored), math.copysign(size * 100, stored)])
                if stored
                else [-1e6, 1e6]
            )
            review = "It is in a circular reference, and the range in which its value is sought was guessed."
        if review:
            self.remarks.append(f"{name} ({cell}): {review}")
        equation = f"{name} == {self._spelling.text(self._model.equations[cell])}"
        return {"equation": equation, "range": [number_text(end) for end in span], **_filled(review=review)}

    def _add_constraint(self, cell: CellRef, condition: Operation) -> None:
        role, name = self._roles.required[cell], self.constraints[cell]
        subject, assertion = self._book.label(cell) or name, self._spelling.text(condition)
        if condition.fixed is not None:
            flag, assertion = f"{name}{PART}passes", f"{name}{PART}passes > 1 / 2"
            about = self._about_part(OwningEntry(name, cell))
            self.sections["derived"][flag] = {"formula": number_text(condition.fixed), "text": HELD, **about}
        words = f"{subject} stays within its limits." if role.limits else f"The check {quoted(subject)} passes."
        severity = "" if role.severity == "critical" else role.severity
        entry = _filled(text=role.text or words, owner=role.owner, severity=severity)
        self.sections["constraints"][name] = {"assert": assertion, **entry, **self._about(cell)}


def label_of(choice: Choice) -> str:
    """A choice's name in its catalogue."""
    return " ".join(text_of(choice).split())[:200]


def place_among(value: object, choices: tuple[Choice, ...]) -> int | None:
    """Which of the choices a cell holds. Excel ignores the case of text."""
    keys = [(type(each), each.casefold() if isinstance(each, str) else each) for each in (value, *choices)]
    return keys.index(keys[0], 1) - 1 if keys[0] in keys[1:] else None


def _place(cell: CellRef) -> str:
    """In quotes only if the sheet's name starts with a space, which the study's reader would drop."""
    return cell.excel if cell.sheet[0].isspace() else str(cell)


def _filled(**fields: str) -> _Entry:
    return {key: text for key, text in fields.items() if text}


def _constant(number: float) -> str:
    """A stored third is written as one, so that three of them are still 1."""
    text, ratio = number_text(number), Fraction(number).limit_denominator(1000)
    if len(text) > 14 and math.isclose(ratio, number, rel_tol=4e-15) and ratio.denominator > 1:
        return f"{ratio.numerator} / {ratio.denominator}"
    return text
