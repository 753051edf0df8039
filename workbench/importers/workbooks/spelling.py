"""Write terms in the study's language. A part that is long and shared, or too deep, gets a name of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.calculation.selectors import LookupTable
from workbench.importers.workbooks.calculation.terms import NOT_AVAILABLE, RELATIONS, Operation, ordered
from workbench.importers.workbooks.naming import PART

_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_BINARY = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT} | dict.fromkeys(RELATIONS, _COMPARE)
_DEEPEST, _LONGEST, _LONGEST_SHARED, _LONGEST_CONDITION = 24, 10_000, 60, 300


class SpeltFormula(NamedTuple):
    text: str
    level: int = _ATOM
    """How tightly its outermost operation binds."""
    depth: int = 0


class OwningEntry(NamedTuple):
    """The entry whose formula a term is part of."""

    name: str
    cell: CellRef


def number_text(number: float) -> str:
    """With the 15 digits that Excel has."""
    return f"{number:.15g}" if abs(number) >= 1e-300 else "0"


class Spelling:
    """`formulas` holds each name's formula after those that it reads, and `owners` the cell that each belongs to."""

    def __init__(self, roots: Mapping[Operation, OwningEntry], name_of: Callable[[CellRef], str]) -> None:
        self.cells: list[Operation] = []
        self.formulas: dict[str, str] = {}
        self.owners: dict[str, OwningEntry] = {}
        self.tables: dict[LookupTable, str] = {}
        self.columns: dict[CellRef, dict[str, tuple[float, ...]]] = {}
        """The attributes of each catalogue variable."""
        self._spelt: dict[Operation, SpeltFormula] = {}
        self._parts = Counter[str]()
        order = ordered(roots, _written_parts)
        owners = dict(roots) | {term: OwningEntry(name_of(term.data), term.data) for term in order if term.op == "cell"}
        used, shared = set[Operation](), set[Operation]()
        for term in reversed(order):
            if term.parts:
                owner = owners[term]
                for part in _written_parts(term):
                    (shared if part in used else used).add(part)
                    if part.op != "cell":
                        owners[part] = owner
        for term in order:
            if len(term.parts) > 2:
                self._shorten(term.parts, owners[term])
            spelt = self._spell(term, owners[term])
            longest = _LONGEST if term not in shared else _LONGEST_CONDITION if term.logical else _LONGEST_SHARED
            if spelt.depth > _DEEPEST or len(spelt.text) > longest:
                spelt = self._set_apart(spelt, term.logical, owners[term])
            self._spelt[term] = spelt

    def text(self, term: Operation) -> str:
        return self._spelt[term].text

    def _shorten(self, parts: tuple[Operation, ...], owner: OwningEntry) -> None:
        """Many parts that are each short enough can still be too long together."""
        if sum([len(self._spelt[part].text) for part in parts]) > _LONGEST:
            for part in parts:
                if len(self._spelt[part].text) > _LONGEST_CONDITION:
                    self._spelt[part] = self._set_apart(self._spelt[part], part.logical, owner)

    def _set_apart(self, spelt: SpeltFormula, logical: bool, owner: OwningEntry) -> SpeltFormula:
        name = self._part_name(owner, "")
        self.formulas[name] = f"if({spelt.text}, 1, 0)" if logical else spelt.text
        return SpeltFormula(f"{name} > 1 / 2", _COMPARE) if logical else SpeltFormula(name)

    def _part_name(self, owner: OwningEntry, kind: str) -> str:
        stem = f"{owner.name}{PART}{kind}"
        self._parts[stem] += 1
        name = stem if kind and self._parts[stem] == 1 else f"{stem}{self._parts[stem]}"
        self.owners[name] = owner
        return name

    def _at(self, term: Operation, level: int) -> SpeltFormula:
        spelt = self._spelt[term]
        return spelt if spelt.level >= level else SpeltFormula(f"({spelt.text})", _ATOM, spelt.depth + 1)

    def _condition(self, term: Operation, level: int = _OR) -> SpeltFormula:
        return SpeltFormula(f"{self.text(term)} > 0", _COMPARE, 1) if term.op == "error" else self._at(term, level)

    def _spell(self, term: Operation, owner: OwningEntry) -> SpeltFormula:
        op, parts = term.op, term.parts
        if op in _BINARY:
            level = _BINARY[op]
            left, right = self._at(parts[0], level), self._at(parts[1], level + 1)
            return SpeltFormula(f"{left.text} {op} {right.text}", level, max(left.depth, right.depth))
        match op:
            case "cell":
                self.cells.append(term)
                if parts and parts[0].op != "variable":
                    self.formulas[owner.name] = self.text(parts[0])
                return SpeltFormula(owner.name)
            case "number":
                text = number_text(term.fixed or 0)
                return SpeltFormula(text, _SIGN, 1) if text[0] == "-" else SpeltFormula(text)
            case "pi" | "variable":
                return SpeltFormula(op)
            case "truth":
                return SpeltFormula("1 > 0" if term.fixed else "0 > 1", _COMPARE)
            case "error":
                return SpeltFormula("0 / 0" if term.data == NOT_AVAILABLE else "1 / 0", _PRODUCT)
            case "picked":
                return self._spelt[parts[0]]
            case "neg":
                operand = self._at(parts[0], _ATOM)
                return SpeltFormula(f"-{operand.text}", _SIGN, operand.depth + 1)
            case "^":
                return _joined("^", [self._at(part, _ATOM) for part in parts], _POWER, 1)
            case "sum":
                return _joined(" + ", [self._at(part, _SUM) for part in parts], _SUM)
            case "and" | "or":
                level = _AND if op == "and" else _OR
                return _joined(f" {op} ", [self._at(part, level if part.op == op else _NOT) for part in parts], level)
            case "not" if parts[0].op == "==":
                return _joined(" != ", [self._at(part, _SUM) for part in parts[0].parts], _COMPARE)
            case "not":
                operand = self._at(parts[0], _ATOM)
                return SpeltFormula(f"not {operand.text}", _NOT, operand.depth + 1)
            case "if" if term.logical:
                return self._chosen_condition(self._spelt[parts[0]], [self._condition(p) for p in parts[1:]], owner)
            case "strict":
                return self._strict(term, owner)
            case "attribute":
                return self._attribute(term, owner)
            case "table":
                if term.data not in self.tables:
                    self.tables[term.data] = self._part_name(owner, "table")
                op = self.tables[term.data]
        return _called(op, [self._spelt[part] for part in parts])

    def _chosen_condition(self, test: SpeltFormula, branches: list[SpeltFormula], owner: OwningEntry) -> SpeltFormula:
        """The reader writes such a test out four times, so it must be short and hold no other of its kind."""
        if len(test.text) > _LONGEST_CONDITION or "if(" in test.text:
            test = self._set_apart(test, True, owner)
        if all(branch.level == _ATOM for branch in branches):
            # The reader tells an `if` of conditions by a branch that is plainly one.
            branches = [branches[0]._replace(text=f"{branches[0].text} and 1 > 0"), branches[1]]
        return _called("if", [test, *branches])

    def _strict(self, term: Operation, owner: OwningEntry) -> SpeltFormula:
        """Arithmetic is undefined when an operand is, even times 0."""
        core, needs = term.parts[0], [self._at(need, _SUM) for need in term.parts[1:]]
        total = _joined(" + ", needs, _SUM) if needs[1:] else needs[0]
        nothing = SpeltFormula(
            f"0 * {total.text}" if total.level == _ATOM else f"0 * ({total.text})", _PRODUCT, total.depth + 1
        )
        if not term.logical:
            return _joined(" + ", [self._at(core, _SUM), nothing], _SUM)
        probe = SpeltFormula(f"{nothing.text} {'>' if core.fixed == 0 else '<'} 1", _COMPARE, nothing.depth)
        if core.op == "truth":
            return probe
        return self._chosen_condition(probe, [self._spelt[core], SpeltFormula("0 > 1", _COMPARE)], owner)

    def _attribute(self, term: Operation, owner: OwningEntry) -> SpeltFormula:
        variable = term.parts[0]
        columns = self.columns.setdefault(variable.data, {})
        name, number = "value" if owner.cell == variable.data else owner.name, 1
        stem = name
        while columns.setdefault(name, term.data) != term.data:
            name, number = f"{stem}{PART}{number}", number + 1
        return SpeltFormula(f"{self.text(variable)}.{name}")


def _written_parts(term: Operation) -> tuple[Operation, ...]:
    return term.parts[0].parts if term.op == "not" and term.parts[0].op == "==" else term.parts


def _joined(sign: str, parts: list[SpeltFormula], level: int, deeper: int = 0) -> SpeltFormula:
    return SpeltFormula(sign.join([part.text for part in parts]), level, max([part.depth for part in parts]) + deeper)


def _called(name: str, arguments: list[SpeltFormula]) -> SpeltFormula:
    inner = _joined(", ", arguments, _ATOM, 1)
    return SpeltFormula(f"{name}({inner.text})", _ATOM, inner.depth)
