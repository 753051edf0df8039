"""What a cell shows once its formula is worked out, and the conditions that a requirement makes of that."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.formulas.tree import NEGATED
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.calculation import terms
from workbench.importers.workbooks.calculation.selectors import Steps
from workbench.importers.workbooks.calculation.terms import FALSE, TRUE, Operation, joined, literal, negation
from workbench.importers.workbooks.calculation.values import (
    WRONG_TYPE,
    LiveText,
    PickedValue,
    Value,
    fold,
    is_live,
    is_logical,
    is_number,
    leaves,
    needs_of,
    number,
    numeral,
    over,
    plain,
    settled,
    truth,
)
from workbench.importers.workbooks.checks import is_pass
from workbench.importers.workbooks.sheets import CellError

_DEEPEST_PICK = 7


def finished(value: Value) -> Value:
    """A formula shows 0 for an empty cell. A pick among numbers, or among truth values, becomes one term."""
    if not isinstance(value, PickedValue):
        return 0.0 if value is None else value
    kinds = [leaf for leaf in leaves(value) if not isinstance(leaf, CellError)]
    if all(leaf is None or is_number(leaf) for leaf in kinds):
        return plain(number(value))
    if all(map(is_logical, kinds)):
        return plain(truth(value))
    return over(finished, value) if None in kinds else value


def named(value: Value, cell: CellRef) -> tuple[Value, Operation | None]:
    """A live value whose number goes by the cell's name, and that number if the value may also be something else."""
    if isinstance(value, Operation) and not value.logical:
        return terms.built("cell", (value,), cell), None
    if not isinstance(value, PickedValue):
        return value, None
    own = None
    if any(is_number(leaf) and is_live(leaf) for leaf in leaves(value)):
        own = terms.built("cell", (as_number(value),), cell)
        value = over(lambda leaf: own if is_number(leaf) else leaf, value)
    assert isinstance(value, PickedValue)
    if _depth(value) > _DEEPEST_PICK:
        value = _flattened(value)
    if own and all(leaf is own or (isinstance(leaf, str) and numeral(leaf) is None) for leaf in leaves(value)):
        value.number = own
    return value, own


def as_number(value: Value) -> Operation:
    """For a limit or an objective: TRUE is 1, and text is undefined."""
    return fold(value, lambda leaf: number(WRONG_TYPE if isinstance(leaf, str | LiveText) else leaf))


def passing(value: Value, passes: str) -> Operation:
    """True just where a check shows a pass. Elsewhere it may be false or undefined."""

    def leaf(shown: Value) -> Operation:
        if isinstance(shown, Operation):
            return shown if shown.logical else FALSE
        text = shown.known if isinstance(shown, LiveText) else shown
        return terms.strict(TRUE, needs_of(shown)) if isinstance(text, str | bool) and is_pass(text, passes) else FALSE

    return holding(fold(value, leaf))


def holding(test: Operation) -> Operation:
    """A plainer condition that is true in the same places. An error and FALSE need no longer be told apart."""
    parts = test.parts
    match test.op:
        case "picked":
            return holding(parts[0])
        case "error":
            return FALSE
        case "and":
            return _all(*map(holding, parts))
        case "or":
            return joined("or", map(holding, parts))
        case "strict":
            core = holding(parts[0])
            implied = {each for part in _conjuncts(core) for each in terms.certain_parts(part)}
            return joined("and", [core, terms.strict(TRUE, [need for need in parts[1:] if need not in implied])])
        case "not":
            return _failing(parts[0])
        case "if":
            holds, fails, then, otherwise = holding(parts[0]), _failing(parts[0]), holding(parts[1]), holding(parts[2])
            if then is TRUE and parts[0].total:
                return joined("or", [holds, otherwise])
            return joined("or", [_all(holds, then), _all(fails, otherwise)])
    return test


def _all(*tests: Operation) -> Operation:
    """Of several numbers that bound one value on one side, as in a ladder of IFs, only the tightest is kept."""
    parts = [part for test in tests for part in _conjuncts(test)]
    probes = {part for part in parts if part.op == "strict" and part.parts[0] is TRUE}
    known = {each for part in parts if probes and part not in probes for each in terms.certain_parts(part)}
    parts = [part for part in parts if part not in probes or not all(_follows(need, known) for need in part.parts)]
    sides: dict[tuple[Operation, str], list[Operation]] = {}
    for part in parts:
        if part.op in NEGATED and part.parts[1].op == "number":
            sides.setdefault((part.parts[0], part.op[0]), []).append(part)

    def tightness(bound: Operation) -> tuple[float, bool]:
        return (bound.parts[1].fixed or 0) * (1 if bound.op[0] == ">" else -1), "=" not in bound.op

    looser = {bound for bounds in sides.values() for bound in set(bounds) - {max(bounds, key=tightness)}}
    return joined("and", [part for part in parts if part not in looser])


def _follows(term: Operation, defined: set[Operation]) -> bool:
    """Whether the term has a value wherever these have."""
    harmless = term.op in ("+", "-", "*", "neg", "abs", "round")
    return term.total or term in defined or (harmless and all(_follows(part, defined) for part in term.parts))


def _failing(test: Operation) -> Operation:
    if test.op in NEGATED:
        return terms.apply(NEGATED[test.op], *test.parts)
    if test.op in ("and", "or"):
        return joined("or" if test.op == "and" else "and", map(_failing, test.parts))
    if test.op in ("picked", "not", "strict"):
        return _failing(test.parts[0]) if test.op == "picked" else holding(negation(test))
    return negation(test)


def _conjuncts(test: Operation) -> Iterator[Operation]:
    if test.op == "and":
        for part in test.parts:
            yield from _conjuncts(part)
    else:
        yield test


def _depth(pick: PickedValue) -> int:
    level, depth = {pick}, 0
    while level:
        level, depth = {arm for each in level for arm in each.arms if isinstance(arm, PickedValue)}, depth + 1
    return depth


def _flattened(pick: PickedValue) -> PickedValue:
    """The same outcomes by their number, so that picks do not nest without end along a chain of cells."""

    def key(leaf: Value) -> tuple[type, Value]:
        return type(outcome := leaf if is_live(leaf) else settled(leaf)), outcome

    places = {each: place for place, each in enumerate(dict.fromkeys(map(key, leaves(pick))))}
    code = fold(pick, lambda leaf: literal(places[key(leaf)]))
    return PickedValue(
        Steps(code, tuple(place + 0.5 for place in range(len(places) - 1))), [each for _, each in places]
    )
