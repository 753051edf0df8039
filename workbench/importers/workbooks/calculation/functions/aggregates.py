"""Functions of many numbers: sums, extremes, means, and their forms with criteria."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from workbench.importers.workbooks.addresses import Area, CellRef
from workbench.importers.workbooks.calculation import errors, terms
from workbench.importers.workbooks.calculation.functions.arithmetic import exp, ln, power, size, sqrt
from workbench.importers.workbooks.calculation.functions.logic import contents, is_kind
from workbench.importers.workbooks.calculation.functions.lookups import by_index, matches
from workbench.importers.workbooks.calculation.functions.registry import FUNCTIONS, function
from workbench.importers.workbooks.calculation.ranges import CellRange
from workbench.importers.workbooks.calculation.terms import (
    FALSE,
    TRUE,
    Operation,
    apply,
    combined,
    joined,
    literal,
    when,
)
from workbench.importers.workbooks.calculation.values import (
    BAD_NUMBER,
    MAX_ARMS,
    NA,
    WRONG_TYPE,
    LiveText,
    PickedValue,
    Untranslatable,
    Value,
    ValueArray,
    ValueBlock,
    block,
    compare,
    fold,
    is_logical,
    is_number,
    leaves,
    number,
    numeral,
    over,
    plain,
    settled,
    truth,
)
from workbench.importers.workbooks.sheets import CellError
from workbench.importers.workbooks.syntax import ExcelCall, walk

_CRITERION = re.compile(r"(<=|>=|<>|<|>|=|)(.*)", re.DOTALL)
_RUN = 8
_MOST_RANKED = 5_000
_BAD = terms.error(BAD_NUMBER.code)


class ConditionalNumber(NamedTuple):
    """A number that counts only where a condition holds."""

    counts: Operation
    value: Operation


def members(arguments: Sequence[Value]) -> list[ConditionalNumber]:
    """In a range, only numbers and errors count. A value that is given directly is made a number."""
    found = []
    for argument in arguments:
        if (held := contents(argument)) is None:
            found.append(ConditionalNumber(TRUE, number(argument)))
        else:
            found += [each for each in map(member, held) if each.counts is not FALSE]
    return found


def member(value: Value) -> ConditionalNumber:
    if type(value) is Operation and not value.logical:
        return ConditionalNumber(TRUE, value)
    if all(map(_counts, leaves(value))):
        return ConditionalNumber(TRUE, number(value))
    counts = fold(value, lambda leaf: TRUE if _counts(leaf) else FALSE)
    return ConditionalNumber(counts, fold(value, lambda leaf: number(leaf if _counts(leaf) else 0.0)))


def _counts(value: Value) -> bool:
    return is_number(value) or isinstance(value, CellError)


def _total(group: Sequence[ConditionalNumber], of: Callable[[Operation], Operation] = lambda x: x) -> Operation:
    return combined("sum", [when(counts, of(value), 0) for counts, value in group])


def _count(group: Sequence[ConditionalNumber]) -> Operation:
    return _count_of([counts for counts, _ in group])


def _count_of(tests: Sequence[Operation], further: int = 0) -> Operation:
    certain = further + sum(test is TRUE for test in tests)
    return combined("sum", [when(t, 1, 0) for t in tests if t.fixed is None] + [literal(certain)] * bool(certain))


def _mean(group: Sequence[ConditionalNumber]) -> Operation:
    return _total(group) / _count(group)


def _extreme(op: str, group: Sequence[ConditionalNumber]) -> Operation:
    """One that does not count is replaced by one that does. With none, Excel gives 0."""
    if (stand_in := next((value for counts, value in group if counts is TRUE), None)) is None:
        stand_in = literal(0)
        for counts, value in reversed(group):
            stand_in = when(counts, value, stand_in)
    return combined(op, [when(counts, value, stand_in) for counts, value in group])


def _product(group: Sequence[ConditionalNumber]) -> Operation:
    product = combined("*", [when(counts, value, 1) for counts, value in group])
    return when(joined("or", [counts for counts, _ in group]), product, 0)


def _spread(group: Sequence[ConditionalNumber]) -> Operation:
    mean = _mean(group)
    return _total(group, lambda x: (x - mean) ** 2)


def _mean_deviation(group: Sequence[ConditionalNumber]) -> Operation:
    mean = _mean(group)
    return _total(group, lambda x: size(x - mean)) / _count(group)


def _ranked(group: Sequence[ConditionalNumber], count: int, largest: bool) -> list[Operation]:
    """The first `count` in order, by inserting each value into those kept so far. Those that do not count come last."""
    better, worse = ("max", "min") if largest else ("min", "max")
    if any(counts is not TRUE for counts, _ in group):
        last = _extreme(worse, group)
        group = [ConditionalNumber(TRUE, when(counts, value, last)) for counts, value in group]
    fixed = sorted((v for _, v in group if v.fixed is not None), key=lambda v: v.fixed or 0, reverse=largest)
    terms.bake(*fixed)
    live, kept = [value for _, value in group if value.fixed is None], fixed[:count]
    if len(live) * count > _MOST_RANKED:
        raise Untranslatable("It ranks too many live values")
    for value in live:
        for place, other in enumerate(kept):
            kept[place], value = apply(better, other, value), apply(worse, other, value)
        kept = [*kept, value][:count]
    return kept


def _median(group: Sequence[ConditionalNumber]) -> Operation:
    if not group:
        return _BAD
    order = _ranked(group, len(group) // 2 + 1, largest=False)

    def middle(count: int) -> Value:
        if not 0 < count <= len(group):
            return BAD_NUMBER
        return plain(order[count // 2] if count % 2 else (order[count // 2 - 1] + order[count // 2]) / 2)

    return number(by_index(_count(group), len(group), middle))


_SUMMARIES: dict[str, Callable[[Sequence[ConditionalNumber]], Operation]] = {
    "SUM": _total,
    "SUMSQ": lambda group: _total(group, lambda x: x**2),
    "PRODUCT": _product,
    "AVERAGE": _mean,
    "MIN": lambda group: _extreme("min", group),
    "MAX": lambda group: _extreme("max", group),
    "MEDIAN": _median,
    "DEVSQ": _spread,
    "AVEDEV": _mean_deviation,
    "VAR VAR.S": lambda group: _spread(group) / (_count(group) - 1),
    "VARP VAR.P": lambda group: _spread(group) / _count(group),
    "STDEV STDEV.S": lambda group: sqrt(_spread(group) / (_count(group) - 1)),
    "STDEVP STDEV.P": lambda group: sqrt(_spread(group) / _count(group)),
    "GEOMEAN": lambda group: exp(_total(group, ln) / _count(group)),
    "HARMEAN": lambda group: _count(group) / _total(group, lambda x: when(x > 0, 1 / x, _BAD)),
}


def _summary(names: str, summarise: Callable[[Sequence[ConditionalNumber]], Operation]) -> None:
    function(names, "r")(lambda *arguments: plain(summarise(members(arguments))))


for _names, _summarise in _SUMMARIES.items():
    _summary(_names, _summarise)


@function("SUM", "r")
def _sum(*arguments: Value) -> Value:
    """Running totals such as `SUM(C$3:C900)` share their first rows, or a column of them would grow as its square."""
    if (
        len(arguments) != 1
        or not isinstance(whole := arguments[0], CellRange)
        or not 4 * _RUN < whole.height <= MAX_ARMS
    ):
        return plain(_total(members(arguments)))
    sums, area, done = whole.cells.sums, whole.area, whole.height // _RUN * _RUN

    def first_rows(count: int) -> Area:
        return area._replace(bottom=area.top + count - 1)

    while done and first_rows(done) not in sums:
        done -= _RUN
    parts = [sums[first_rows(done)]] if done else []
    runs: dict[int, list[ConditionalNumber]] = {}
    for row, _, value in whole.part(done, 0, whole.height - done, whole.width).filled() if done < whole.height else ():
        runs.setdefault((done + row) // _RUN, []).append(member(value))
    for run in range(done // _RUN, whole.height // _RUN + 1):
        parts += [when(counts, value, 0) for counts, value in runs.get(run, ()) if counts is not FALSE]
        if parts and (run + 1) * _RUN <= whole.height:
            parts = [sums.setdefault(first_rows((run + 1) * _RUN), combined("sum", parts))]
    return plain(combined("sum", parts))


def _kth(largest: bool, values: Value, k: Value) -> Value:
    group = members([block(values)])

    def kth(n: int) -> Value:
        return (
            plain(when(_count(group) >= n, _ranked(group, n, largest)[-1], _BAD)) if 0 < n <= len(group) else BAD_NUMBER
        )

    return by_index(k, len(group), kth)


def _counting_text(name: str) -> None:
    """AVERAGEA and its kin take text in a range as 0, and TRUE as 1."""

    def as_numbers(argument: Value) -> list[Operation]:
        if (held := contents(argument)) is None:
            return [number(argument)]
        return [fold(value, lambda leaf: number(0.0 if isinstance(leaf, str | LiveText) else leaf)) for value in held]

    @function(f"{name}A", "r")
    def summary(*arguments: Value) -> Value:
        return plain(
            _SUMMARIES[name]([ConditionalNumber(TRUE, term) for each in arguments for term in as_numbers(each)])
        )


for _name in ("AVERAGE", "MIN", "MAX"):
    _counting_text(_name)
function("LARGE", "as")(lambda values, k: _kth(True, values, k))
function("SMALL", "as")(lambda values, k: _kth(False, values, k))


@function("PERCENTILE PERCENTILE.INC", "as")
def _percentile(values: Value, share: Value) -> Value:
    group = members([block(values)])

    def at(k: Value) -> Value:
        if isinstance(k, Operation) or any(counts is not TRUE for counts, _ in group):
            raise Untranslatable("It calls PERCENTILE with a share, or a count of numbers, that depends on the design")
        if not isinstance(k, float) or not group or not 0 <= k <= 1:
            return k if isinstance(k, CellError) else BAD_NUMBER
        whole, part = divmod(terms.snapped(k * (len(group) - 1)), 1)
        order = _ranked(group, int(whole) + 1 + bool(part), largest=False)
        return plain(order[-2] + (order[-1] - order[-2]) * part if part else order[-1])

    return over(at, plain(number(share)), settle=True)


@function("QUARTILE QUARTILE.INC", "as")
def _quartile(values: Value, quarter: Value) -> Value:
    return by_index(quarter, 4, lambda k: _percentile(values, k / 4))


@function("RANK RANK.EQ", "srs")
def _rank(value: Value, among: Value, rising: Value = 0.0) -> Value:
    x, group = number(value), members([block(among)])
    below, above = (_count_of([joined("and", [c, apply(op, other, x)]) for c, other in group]) for op in "<>")
    present = joined("or", [joined("and", [counts, other.equals(x)]) for counts, other in group])
    rank = 1 + when(truth(rising), below, above)
    return plain(rank if any(c is TRUE and other is x for c, other in group) else when(present, rank, number(NA)))


@function("COUNT", "r")
def _count_numbers(*arguments: Value) -> Value:
    tests = []
    for argument in arguments:
        held = contents(argument)
        tests += [is_kind(is_number, value) for value in ([plain(number(argument))] if held is None else held)]
    return plain(_count_of(tests))


function("COUNTA", "r")(lambda *all: float(sum(1 if (held := contents(each)) is None else len(held) for each in all)))


@function("NPV", "sr")
def _present_value(rate: Value, *flows: Value) -> Value:
    growth, worths = 1 + number(rate), []
    period = literal(0)
    for counts, flow in members(flows):
        period = literal(period.fixed + 1) if counts is TRUE and period.fixed is not None else period + number(counts)
        worths.append(when(counts, flow / growth**period, 0))
    return plain(combined("sum", worths))


@function("SERIESSUM", "sssa")
def _series(x: Value, start: Value, step: Value, coefficients: Value) -> Value:
    exponents = (number(start) + index * number(step) for index in range(10_000))
    return plain(combined("sum", [number(c) * power(number(x), next(exponents)) for c in block(coefficients).flat()]))


@function("SUMPRODUCT", "a")
def _sum_of_products(first: Value, *others: Value) -> Value:
    blocks = [block(each) for each in (first, *others)]
    if failed := next((each for each in (first, *others) if isinstance(each, CellError)), None):
        return failed
    if len({(each.height, each.width) for each in blocks}) > 1 and len({len(each.flat()) for each in blocks}) > 1:
        return WRONG_TYPE
    products = []
    for values in zip(*(each.flat() for each in blocks), strict=True):
        factors = [member(value).value for value in values]
        product = combined("*", factors)
        if product.fixed == 0 or (product.total and any(f.op == "number" and not f.fixed for f in factors)):
            terms.bake(*(factor for factor in factors if factor.fixed is not None))
        else:
            products.append(product)
    return plain(combined("sum", products))


def pairs(first: Value, second: Value) -> list[tuple[Operation, Operation, Operation]] | None:
    """Where both hold a number, and those numbers. None if their sizes differ."""
    xs, ys = block(first).flat(), block(second).flat()
    if len(xs) != len(ys):
        return None
    both = [(member(x), member(y)) for x, y in zip(xs, ys, strict=True)]
    found = [(joined("and", [x.counts, y.counts]), x.value, y.value) for x, y in both]
    return [each for each in found if each[0] is not FALSE]


def _paired(name: str, formula: Callable[[Operation, Operation], Operation]) -> None:
    @function(name, "a")
    def total(first: Value, second: Value) -> Value:
        if (found := pairs(first, second)) is None:
            return NA
        return plain(_total([ConditionalNumber(counts, formula(x, y)) for counts, x, y in found]))


_paired("SUMXMY2", lambda x, y: (x - y) ** 2)
_paired("SUMX2PY2", lambda x, y: x**2 + y**2)
_paired("SUMX2MY2", lambda x, y: x**2 - y**2)


class Criterion(NamedTuple):
    relation: str
    operand: Value


def _criterion(criterion: Value) -> Criterion:
    if isinstance(criterion, LiveText):
        if not criterion.operand or criterion.known.strip() not in ("", "<", "<=", ">", ">=", "=", "<>"):
            raise Untranslatable("Its criterion is text that holds a live number")
        return Criterion(criterion.known.strip() or "=", criterion.operand)
    if not isinstance(criterion, str):
        return Criterion("=", 0.0 if criterion is None else criterion)
    match = _CRITERION.fullmatch(criterion)
    assert match
    relation, rest = match.groups()
    if not rest and relation in ("=", "<>"):
        return Criterion(relation, None)
    typed = {"TRUE": True, "FALSE": False}.get(rest.upper(), numeral(rest))
    return Criterion(relation or "=", rest if typed is None else typed)


def _meets(value: Value, relation: str, operand: Value) -> Operation:
    """A cell meets a criterion only if it is of the same kind, so an error meets none."""
    if relation == "<>":
        return terms.negation(_meets(value, "=", operand))

    def test(leaf: Value) -> Operation:
        if operand is None or (operand == "" and relation == "="):
            return TRUE if leaf is None or leaf == operand else FALSE
        if isinstance(operand, CellError):
            return TRUE if leaf == operand else FALSE
        if relation == "=":
            spelt = numeral(leaf) if isinstance(leaf, str) and is_number(operand) else None
            return matches(operand, leaf if spelt is None else spelt, wild=True)
        alike = (
            is_number(leaf) if is_number(operand) else is_logical(leaf) if is_logical(operand) else type(leaf) is str
        )
        return compare(relation, leaf, operand) if alike else FALSE

    if (met := fold(value, test)).total:
        return met
    met = joined("and", [errors.defined(met), met])
    met.total = True
    return met


def _selected(shape: ValueBlock, conditions: Sequence[Value]) -> list[Operation] | None:
    """For each cell, whether it meets every criterion. None if the ranges differ in shape."""
    columns = []
    for cells, criterion in zip(map(block, conditions[::2]), conditions[1::2], strict=True):
        if (cells.height, cells.width) != (shape.height, shape.width):
            return None
        wanted = settled(criterion)
        columns.append([truth(over(lambda c, v=v: plain(_meets(v, *_criterion(c))), wanted)) for v in cells.flat()])
    return [joined("and", tests) for tests in zip(*columns, strict=True)]


def _where(summarise: Callable[[Sequence[ConditionalNumber]], Operation], values: Value, *conditions: Value) -> Value:
    cells = block(values)
    if len(conditions) % 2 or (tests := _selected(cells, conditions)) is None:
        return WRONG_TYPE
    width = cells.used[1] if isinstance(cells, CellRange) else cells.width
    chosen = [(test, member(cells.at(*divmod(place, width)))) for place, test in enumerate(tests) if test is not FALSE]
    group = [
        ConditionalNumber(joined("and", [test, counts]), value)
        for test, (counts, value) in chosen
        if counts is not FALSE
    ]
    return plain(summarise(group))


def _conditional(name: str, summarise: Callable[[Sequence[ConditionalNumber]], Operation]) -> None:
    function(f"{name}IFS", "rrs", repeated=2)(lambda values, *conditions: _where(summarise, values, *conditions))
    if name in ("SUM", "AVERAGE"):

        @function(f"{name}IF", "rsr")
        def single(tested: Value, criterion: Value, values: Value = None) -> Value:
            shape = block(tested)
            values = values.part(0, 0, shape.height, shape.width) if isinstance(values, CellRange) else values
            return _where(summarise, tested if values is None else values, tested, criterion)


for _name in ("SUM", "AVERAGE", "MIN", "MAX"):
    _conditional(_name, _SUMMARIES[_name])


@function("COUNTIF COUNTIFS", "rs", repeated=2)
def _count_ifs(cells: Value, *conditions: Value) -> Value:
    shape = block(cells)
    if not len(conditions) % 2 or (tests := _selected(shape, [cells, *conditions])) is None:
        return WRONG_TYPE
    # The cells of a whole column that were left out are all like the last, which is empty.
    left_out = shape.height * shape.width - len(tests)
    return plain(
        _count_of(tests) + when(tests[-1], left_out, 0) if left_out and tests[-1] is not FALSE else _count_of(tests)
    )


function("COUNTBLANK", "r")(lambda cells: _count_ifs(cells, ""))


@function("SUBTOTAL", "sr")
def _subtotal(kind: Value, *ranges: Value) -> Value:
    """It leaves out other subtotals, and rows that a filter hides. Kinds above 100 leave out any hidden row."""
    names = ("AVERAGE", "COUNT", "COUNTA", "MAX", "MIN", "PRODUCT", "STDEV", "STDEVP", "SUM", "VAR", "VARP")
    if isinstance(kind := settled(kind), Operation | PickedValue):
        raise Untranslatable("The kind of its SUBTOTAL depends on the design")
    if not isinstance(kind, float) or not 1 <= kind % 100 <= len(names):
        return WRONG_TYPE

    def counted(cells: CellRange, cell: CellRef) -> bool:
        references = cells.cells.references
        sheet, formula = references.contents.sheets[cell.sheet], references.formula(cell)
        if cell.row in sheet.hidden_rows and (kind > 100 or sheet.filtered):
            return False
        return not formula or not any(isinstance(n, ExcelCall) and n.function == "SUBTOTAL" for n in walk(formula[0]))

    values = [
        cells.cells.read(cell)
        for cells in ranges
        if isinstance(cells, CellRange)
        for cell in cells.cells.filled(cells.area)
        if counted(cells, cell)
    ]
    if not all(isinstance(cells, CellRange) for cells in ranges):
        raise Untranslatable("It gives SUBTOTAL something other than plain ranges")
    return FUNCTIONS[names[int(kind % 100) - 1]].run(ValueArray([values or [None]]))
