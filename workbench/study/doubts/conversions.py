"""A conversion that is done twice: by a number left over from a spreadsheet, and by the units themselves."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from workbench.formulas import tree
from workbench.formulas.quantity import Unit
from workbench.formulas.tree import Expression
from workbench.formulas.unit_text.unit_questions import words_of
from workbench.formulas.unit_text.units import PER_SECOND
from workbench.study.doubts.doubt import Doubt
from workbench.study.doubts.model import ExaminedStudy
from workbench.study.doubts.terms import (
    Factor,
    FormulaPart,
    dimension_of,
    factors_of,
    near,
    product_of,
    text_of,
    without,
)
from workbench.wording import listed

_MOST_NUMBERS = 6
_DEEPEST_NAME = 4
# A conversion may be made of several of these, or be any one number.
_STEPS = (math.pi, 2, 12, 24, 30, 60, 180, 360, 3600, 60_000, 3.6, *(10.0**power for power in range(-9, 10)))
_CONVERTER = re.compile(r"\b(?:per|to|conv|conversion)\b")
_SHARE = re.compile(
    r"deflect|sag\b|drift|sway|runout|straight|flat|camber|tol|clear|imperfect|bow|error|accura|leak|ripple|noise"
)
_LIMIT = re.compile(r"allow|limit|max")


def of_part(part: FormulaPart, model: ExaminedStudy) -> Iterator[Doubt]:
    """A doubt if the numbers in a product repeat a conversion that its units already make."""
    if not (numbers := repeated_in(part, model)):
        return
    formula, sized = part.formula, [each for each in part.factors if _scale(each, model, 0, False) != 1]
    written = " ".join(f"{'*' if each.power > 0 else '/'} {_shown(part, each)}" for each in numbers)
    size = product_of(numbers)
    units = [each.unit.text for each in sized if near(_scale(each, model, 0, False), size)][:1]
    if not units:
        scaled = (*(each.unit for each in sized), *([part.target] if part.target else []))
        units = list(dict.fromkeys(unit.text for unit in scaled if unit.scale != 1))
    text = (
        f"'{written}' in {text_of(part, part.node)} looks like a conversion done twice, "
        f"since {listed(units, 20) or 'the units'} {'is' if len(units) == 1 else 'are'} converted already. Remove it."
    )
    splices = without(part, part.node, [each.node for each in numbers])
    yield from model.doubt(
        "conversion", formula.section, formula.name, text, [model.remedy(f"Remove {written}", formula, splices)]
    )


def repeated_in(part: FormulaPart, model: ExaminedStudy) -> Sequence[Factor]:
    """The numbers in a product that a spreadsheet would need, to get from the factors' units to the target's."""
    numbers = [each for each in part.factors if each.number and each.power and _may_convert(each, model)]
    if not any(each.number > 3 or each.number < 0.8 for each in numbers if each.number):
        return ()
    named = [each for each in part.factors if each.number is None and not isinstance(each.node, tree.Number)]
    if not named or not (needed := _needed(part, named, model)):
        return ()
    steps = [each for each in numbers if any(near(each.number or 0, step) for step in _STEPS)][:_MOST_NUMBERS]
    groups = [group for count in range(len(steps), 1, -1) for group in combinations(steps, count)]
    alone = len(part.factors) == 2 and part.node is part.formula.expression and part.target is not None
    for group in (*groups, *((each,) for each in numbers)):
        size = product_of(group)
        telling = _is_telling(size) or (alone and (near(size, 10) or near(size, 0.1)))
        if telling and any(near(size, each) for each in needed) and not _is_share(part, named, size, model):
            return group
    return ()


def _needed(part: FormulaPart, named: Sequence[Factor], model: ExaminedStudy) -> list[float]:
    needed = []
    # A rotation may have been taken in radians or in turns.
    for turns in (False, True):
        scales = [(each, _scale(each, model, 0, turns)) for each in part.factors if each.number is None]
        target = _size(part.target, turns) if part.target else 1.0
        whole = math.prod(scale for _, scale in scales) / target
        if near(whole, 1):
            continue
        needed.append(whole)
        by_unit: dict[str, float] = {}
        for each, scale in scales:
            by_unit[each.unit.text] = by_unit.get(each.unit.text, 1) * scale
        sized = [each for each in named if each.unit.text]
        if len(sized) > 1 or any(PER_SECOND[0] in each.unit.dimension for each in sized):
            needed += [*by_unit.values(), 1 / target]
            needed += [scale for each, scale in scales if each in named and by_unit[each.unit.text] != 1]
    return needed


def _scale(factor: Factor, model: ExaminedStudy, depth: int, turns: bool) -> float:
    """The size in SI of one of a factor's units, as a spreadsheet that converts nothing would have it."""
    node, size = factor.node, _size(factor.unit, turns)
    if size == 1 and isinstance(node, tree.Name) and depth < _DEEPEST_NAME and not model.is_stated(node):
        size = _scale_of(model.study.derived[node.id].expression, model, depth + 1, turns)
    elif size == 1 and isinstance(node, tree.Sum) and factor.unit.dimension:
        size = _scale_of(node.terms[0], model, depth, turns)
    return math.exp(max(-200, min(200, factor.power * math.log(size)))) if size else 1.0


def _scale_of(node: Expression, model: ExaminedStudy, depth: int, turns: bool) -> float:
    factors = list(factors_of(node, model))
    return math.prod(_scale(each, model, depth, turns) for each in factors) if len(factors) < 8 else 1.0


def _size(unit: Unit, turns: bool) -> float:
    return unit.scale / math.tau if turns and unit.flavour == "rotation" and unit.pi_power else unit.scale


def _may_convert(number: Factor, model: ExaminedStudy) -> bool:
    return not isinstance(number.node, tree.Name) or bool(_CONVERTER.search(model.words(number.node)))


def _is_telling(size: float) -> bool:
    """Small whole numbers, and numbers near 1, have too many other uses."""
    larger = max(size, 1 / size) if size else 1
    return larger > 1.3 and not (larger < 10.5 and near(larger, round(larger), 1e-6))


def _is_share(part: FormulaPart, named: Sequence[Factor], size: float, model: ExaminedStudy) -> bool:
    """`span / 1000` may be a limit on a deflection."""
    if len(named) > 1 or named[0].unit.flavour == "percent" or not (near(size, 1e-3) or near(size, 1e-2)):
        return False
    if part.beside is not None and not model.is_stated(part.beside):
        return True
    words = f"{words_of(part.formula.name)} {model.words(part.beside)}"
    length = named[0].unit.dimension == dimension_of(m=1)
    return not part.inside and bool(_SHARE.search(words) or (length and _LIMIT.search(words)))


def _shown(part: FormulaPart, number: Factor) -> str:
    text = "pi" if isinstance(number.node, tree.Pi) else text_of(part, number.node)
    return f"{text}^{abs(number.power):g}" if number.number == 10 and abs(number.power) != 1 else text
