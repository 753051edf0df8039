"""Work out one formula."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from workbench.importers.workbooks.addresses import Area
from workbench.importers.workbooks.calculation import errors, terms, values
from workbench.importers.workbooks.calculation.functions import FUNCTIONS, constants, places
from workbench.importers.workbooks.calculation.functions.lookups import by_index
from workbench.importers.workbooks.calculation.ranges import CellRange, CellSource
from workbench.importers.workbooks.calculation.terms import Operation
from workbench.importers.workbooks.calculation.values import (
    BAD_REFERENCE,
    NA,
    WRONG_TYPE,
    PickedValue,
    Untranslatable,
    Value,
    ValueArray,
    ValueBlock,
    ValueBlocks,
    choose,
    leaves,
    over,
    spread,
    truth,
)
from workbench.importers.workbooks.references import FormulaSite
from workbench.importers.workbooks.sheets import CellError
from workbench.importers.workbooks.syntax import OMITTED, Array, ExcelCall, Literal, Named, Node, Reference

_MOST_NESTED_NAMES = 30
_NIL, _EMPTY = Literal(0.0), Literal("")
_Later = Callable[[], Value]


@dataclass(frozen=True, slots=True)
class FormulaEvaluation:
    """Outside an array formula, a range where one value is wanted gives the cell in the formula's row or column."""

    cells: CellSource
    site: FormulaSite
    array: bool = False
    bound: Mapping[str, Value] = field(default_factory=dict)
    depth: int = 0

    def value(self, node: Node) -> Value:
        """It may be a range. Raises Untranslatable."""
        if type(node) is Reference:
            ranges = [CellRange(area, self.cells) for area in self.cells.references.areas(node, self.site)]
            return ranges[0] if len(ranges) == 1 else ValueBlocks(tuple(ranges)) if ranges else BAD_REFERENCE
        if type(node) is ExcelCall:
            return self._call(node)
        if isinstance(node, Literal):
            return node.value
        if isinstance(node, Named):
            return self._named(node)
        if isinstance(node, Array):
            return ValueArray([[self.single(item) for item in row] for row in node.rows])
        raise Untranslatable(getattr(node, "cause", ""))

    def single(self, node: Node) -> Value:
        """One value, or an array that the caller must spread over."""
        if type(node) is Literal:
            return node.value
        if type(node) is Reference and (cell := self.cells.references.cell(node, self.site)):
            return self.cells.read(cell)
        return value if type(value := self.value(node)) is Operation else self.narrowed(value)

    def narrowed(self, value: Value) -> Value:
        if isinstance(value, ValueBlock):
            if value.height == value.width == 1:
                return value.at(0, 0)
            return (
                value if self.array or not isinstance(value, CellRange) else places.intersected(value, self.site.cell)
            )
        if isinstance(value, PickedValue) and any(isinstance(leaf, ValueBlock | ValueBlocks) for leaf in leaves(value)):
            value = over(self.narrowed, value)
            if blocks := [leaf for leaf in leaves(value) if isinstance(leaf, ValueBlock)]:
                return _array_of_picks(value, blocks)
        return WRONG_TYPE if isinstance(value, ValueBlocks) else value

    def _named(self, node: Named) -> Value:
        if node.name in self.bound:
            return self.bound[node.name]
        meaning = self.cells.references.meaning(node, self.site)
        if meaning is None:
            if not node.name and node.brackets:
                raise Untranslatable("It reads another file")
            return BAD_REFERENCE if node.brackets else CellError("#NAME?")
        return CellRange(meaning, self.cells) if isinstance(meaning, Area) else self._within_name({}).value(meaning)

    def _within_name(self, bound: Mapping[str, Value]) -> FormulaEvaluation:
        if self.depth > _MOST_NESTED_NAMES:
            raise Untranslatable("It uses a name that is defined by itself")
        return FormulaEvaluation(self.cells, self.site.within_name, True, bound, self.depth + 1)

    def _call(self, call: ExcelCall) -> Value:
        name, nodes = call.function, call.arguments
        if name in _FORMS:
            return _FORMS[name](self, nodes)
        if (
            name in ("=", "<>", ">")
            and type(length := nodes[0]) is ExcelCall
            and length.function == "LEN"
            and nodes[1] == _NIL
        ):
            # A live number's length is not known, but whether it is empty is.
            name, nodes = "=" if name == "=" else "<>", (ExcelCall("&", (*length.arguments, _EMPTY)), _EMPTY)
        if (function := FUNCTIONS.get(name)) is None:
            return self._other(name, nodes)
        if not function.fewest <= len(nodes) <= function.most:
            raise Untranslatable(f"It gives {name} the wrong number of values")
        arguments, arrays, picks = [], [], []
        for place, node in enumerate(nodes):
            kind = function.kind(place)
            if kind == "s":
                if type(value := self.single(node)) is not Operation and isinstance(value, ValueBlock):
                    arrays.append(place)
            else:
                value = (self if kind == "r" else replace(self, array=True)).value(node)
                if isinstance(value, PickedValue) and any(
                    isinstance(leaf, ValueBlock | ValueBlocks) for leaf in leaves(value)
                ):
                    picks.append(place)
            arguments.append(value)
        run = partial(function.run, self.site.cell, self.cells) if function.placed else function.run
        if not arrays and not picks:
            return run(*arguments)

        def at_picks(*chosen: Value) -> Value:
            given = _replaced(arguments, picks, chosen)
            if not arrays:
                return run(*given)
            return spread(lambda *items: run(*_replaced(given, arrays, items)), [given[place] for place in arrays])

        return over(at_picks, *[arguments[place] for place in picks])

    def _other(self, name: str, nodes: tuple[Node, ...]) -> Value:
        """A LAMBDA of the workbook's own, or a function that can be had only at constants."""
        meaning = self.cells.references.meaning(Named("", name.lower()), self.site)
        if isinstance(meaning, ExcelCall) and meaning.function == "LAMBDA" and len(meaning.arguments) == len(nodes) + 1:
            names = [each.name for each in meaning.arguments[:-1] if isinstance(each, Named)]
            bound = dict(zip(names, map(self.value, nodes), strict=False))
            return self._within_name(bound).value(meaning.arguments[-1])
        constants.require_known(name)
        arguments = [self.value(node) for node in nodes]
        singles = [v.at(0, 0) if isinstance(v, ValueBlock) and v.height == v.width == 1 else v for v in arguments]
        return over(partial(constants.evaluate, name), *singles, settle=True)

    def _decided(self, decide: Callable[..., Value], subject: Value, branches: list[_Later]) -> Value:
        """Only the branches that `decide` asks for are worked out, unless the subject is an array."""
        if not isinstance(subject, ValueBlock):
            return decide(subject, *branches)
        given = [self.narrowed(branch()) for branch in branches]
        return spread(lambda item, *rest: decide(item, *[partial(_itself, each) for each in rest]), [subject, *given])

    def _later(self, node: Node) -> _Later:
        return partial(self.value, Literal(0.0) if node is OMITTED else node)

    def _if(self, nodes: tuple[Node, ...]) -> Value:
        if len(nodes) not in (2, 3):
            raise Untranslatable("It gives IF the wrong number of values")
        return self._decided(_if, self.single(nodes[0]), [self._later(n) for n in (*nodes[1:], Literal(False))[:2]])

    def _ifs(self, nodes: tuple[Node, ...]) -> Value:
        return self._if((*nodes[:2], ExcelCall("IFS", nodes[2:]))) if len(nodes) > 1 else NA

    def _switch(self, nodes: tuple[Node, ...]) -> Value:
        if len(nodes) < 3:
            return self.value(nodes[1]) if nodes[1:] else NA
        return self._if((ExcelCall("=", nodes[:2]), nodes[2], ExcelCall("SWITCH", (nodes[0], *nodes[3:]))))

    def _choose(self, nodes: tuple[Node, ...]) -> Value:
        def decide(index: Value, *branches: _Later) -> Value:
            return by_index(
                index, len(branches), lambda k: branches[k - 1]() if 1 <= k <= len(branches) else WRONG_TYPE
            )

        return self._decided(decide, self.single(nodes[0]), [self._later(node) for node in nodes[1:]]) if nodes else NA

    def _if_error(self, nodes: tuple[Node, ...], only_na: bool = False) -> Value:
        if len(nodes) != 2:
            raise Untranslatable("It gives IFERROR the wrong number of values")

        def decide(value: Value, otherwise: _Later) -> Value:
            caught = errors.is_not_available(value) if only_na else errors.is_error(value)
            return _if(values.plain(caught), otherwise, lambda: 0.0 if value is None else value)

        return self._decided(decide, self.single(nodes[0]), [self._later(nodes[1])])

    def _let(self, nodes: tuple[Node, ...]) -> Value:
        if len(nodes) < 3 or not isinstance(nodes[0], Named):
            return self.value(nodes[0]) if len(nodes) == 1 else WRONG_TYPE
        return replace(self, bound={**self.bound, nodes[0].name: self.value(nodes[1])})._let(nodes[2:])


def _if(condition: Value, then: _Later, otherwise: _Later) -> Value:
    test: Operation = truth(condition)
    if test.op == "error":
        return values.plain(test)
    core = test.parts[0] if test.op == "strict" else test
    return choose(test, None if core is terms.FALSE else then(), None if core is terms.TRUE else otherwise())


def _itself(value: Value) -> Value:
    return value


def _replaced(arguments: list[Value], where: list[int], given: tuple[Value, ...]) -> list[Value]:
    new = dict(zip(where, given, strict=True))
    return [new.get(place, value) for place, value in enumerate(arguments)]


def _array_of_picks(pick: Value, blocks: list[ValueBlock]) -> Value:
    if len({(block.height, block.width) for block in blocks}) > 1:
        raise Untranslatable("The size of one of its arrays depends on the design")

    def item(row: int, column: int) -> Value:
        return over(lambda leaf: leaf.at(row, column) if isinstance(leaf, ValueBlock) else leaf, pick)

    return ValueArray([[item(row, column) for column in range(len(line))] for row, line in enumerate(blocks[0].rows())])


_FORMS: dict[str, Callable[[FormulaEvaluation, tuple[Node, ...]], Value]] = {
    "IF": FormulaEvaluation._if,
    "IFS": FormulaEvaluation._ifs,
    "SWITCH": FormulaEvaluation._switch,
    "CHOOSE": FormulaEvaluation._choose,
    "IFERROR": FormulaEvaluation._if_error,
    "IFNA": partial(FormulaEvaluation._if_error, only_na=True),
    "LET": FormulaEvaluation._let,
}
"""These work out only the values that they need."""
SPECIAL_FORMS = frozenset(_FORMS)
