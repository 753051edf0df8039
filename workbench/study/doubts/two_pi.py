"""Turns taken for radians, or radians for turns. A rotation enters formulas in rad/s, and Hz or 1/min as 1/s."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.quantity import Dimension, Unit
from workbench.formulas.turns import hides_pi
from workbench.formulas.unit_text.unit_questions import words_of
from workbench.formulas.unit_text.units import PER_SECOND, counts_turns, multiply
from workbench.study.doubts.conversions import repeated_in
from workbench.study.doubts.doubt import Doubt
from workbench.study.doubts.model import ExaminedStudy, Splice
from workbench.study.doubts.terms import (
    RADIAN,
    Factor,
    FormulaPart,
    dimension_of,
    factors_of,
    is_written,
    near,
    product_of,
    text_of,
)

_LENGTH, _AREA, _VOLUME, _TIME = dimension_of(m=1), dimension_of(m=2), dimension_of(m=3), dimension_of(s=1)
_SPEED, _TORQUE, _POWER = dimension_of(m=1, s=-1), dimension_of(kg=1, m=2, s=-2), dimension_of(kg=1, m=2, s=-3)
_RESISTANCE = dimension_of(kg=1, m=2, s=-3, A=-2)
_REACTANCE = re.compile(r"reactance|impedance|^[xz] ?[lc]?$")
_DEEPEST_NAME = 4
# The first modes of beams, as the factors of sqrt(EI / mL⁴) that give rad/s.
_ANGULAR_FACTORS = (1, math.pi**2, 3.516, 15.42, 22.03, 22.37, 4 * math.pi**2, 61.67)
# The powers of speed and diameter in a tip speed or an advance ratio, and in a stirrer's or a propeller's numbers.
_SIMILARITY = {(1, 1), (1, 2), (1, 3), (2, 4), (2, 5), (3, 5)}
_PER_TURN = re.compile(
    r"^(?!.*(?:radius|dia|circle))(?:.*\b(?:lead|pitch|feed|fz|circumference|rev|chip load)\b|.*导程)"
)
_DIAMETER = re.compile(r"\bdia(?:meter)?\b|^d\b|直径")


@dataclass(frozen=True, slots=True)
class _Product:
    """A product sorted into what turns, what repeats, and the rest."""

    turning: list[Factor]
    repeating: list[Factor]
    sized: list[Factor]
    plain: list[Factor]

    @property
    def rotations(self) -> float:
        return sum(each.power for each in self.turning)

    @property
    def cycles(self) -> float:
        return sum(each.power for each in self.repeating)

    @property
    def in_turns(self) -> bool:
        return any(each.unit.pi_power for each in self.turning)

    @property
    def pis(self) -> float:
        return sum(each.power * hides_pi(Fraction(each.number)) for each in self.plain if each.number)

    @property
    def rest(self) -> Dimension:
        return _combined(self.sized)


def of_part(part: FormulaPart, model: ExaminedStudy) -> Iterator[Doubt]:
    """A doubt if a product with a rate in it seems to be off by a power of 2π."""
    target = part.target
    if not (target and target.dimension == PER_SECOND) and not any(
        each.unit.dimension == PER_SECOND for each in part.factors
    ):
        return
    factors = list(_opened(part.factors, model, 0))
    if any(_counts_angles(each) for each in factors) or (target and target.dimension and _per_angle(target)):
        return
    beside = factors_of(part.beside, model) if isinstance(part.beside, tree.Product) else ()
    if any(_counts_angles(each) or hides_pi(Fraction(each.number or 0)) for each in beside):
        part = replace(part, target=None) if target and target.dimension == PER_SECOND else part
    product = _Product([], [], [], [])
    for each in factors:
        unit = each.unit
        group = product.turning if unit.flavour == "rotation" else product.repeating if _repeats(unit) else None
        (group if group is not None else product.sized if unit.dimension else product.plain).append(each)
    if not (found := _fault(part, product, model)):
        return
    if any(hides_pi(Fraction(each.number or 0)) for each in repeated_in(part, model)):
        return
    cause, power = found
    formula, shown = part.formula, text_of(part, part.node)
    step = "1 [rev]" if abs(power) == 1 else f"(1 [rev])^{abs(power)}"
    cure = f"{'Multiply' if power > 0 else 'Divide'} by {step}"
    spliced = f"{{}} {'*' if power > 0 else '/'} {step}"
    splices: list[Splice] = [(part.node.span, f"({spliced})" if part.inside else spliced)]
    poles = next((each for each in part.factors if each.number == 120 and each.power == power), None)
    if poles and not product.sized:
        # 120 f / poles is 2 f / poles, with the 60 that the unit supplies.
        start, end = poles.node.span
        whole = part.formula.text[part.node.span[0] : start] + "2" + part.formula.text[end : part.node.span[1]]
        splices = [(part.node.span, spliced.replace("{}", whole))] if "[" not in formula.name and start < end else []
        cure = f"Write 2 for 120, and {cure.lower()}"
    remedy = model.remedy(cure, formula, splices) if is_written(part, part.node) else None
    yield from model.doubt("two_pi", formula.section, formula.name, f"{shown} {cause}. {cure}.", [remedy])


def _fault(part: FormulaPart, product: _Product, model: ExaminedStudy) -> tuple[str, int] | None:
    """What is wrong, and the power of a turn that mends it."""
    target, rotations, pis = part.target, product.rotations, product.pis
    if rotations * product.cycles < 0 and abs(rotations) == abs(product.cycles) and not pis:
        return "sets a rotation, in rad/s, against a frequency, and is off by 2π", -round(rotations)
    if target and target.flavour == "rotation":
        return _as_rotation(product, target, model)
    if target and _repeats(target):
        return _as_frequency(product, target)
    if product.turning:
        return _of_rotation(part, product, model)
    if abs(product.cycles) == 1 and not pis:
        natural = product.rest == multiply((PER_SECOND, -round(product.cycles))) and all(
            each.rooted for each in product.sized
        )
        if (
            natural
            and near(product_of([each for each in product.plain if not each.rooted]), 1)
            and not any(hides_pi(Fraction(each.number or 0)) for each in product.plain)
        ):
            return "sets a frequency against a natural one in rad/s, and is off by 2π", round(product.cycles)
        if (
            len(product.sized) == 1
            and target
            and target.dimension == _RESISTANCE
            and _REACTANCE.search(words_of(part.formula.name))
        ):
            return "is a reactance without its 2π", round(product.cycles)
    if product.repeating and all(counts_turns(each.unit) for each in product.repeating) and not pis:
        torque = target if product.cycles < 0 else product.sized[0].unit if len(product.sized) == 1 else None
        if abs(product.cycles) == 1 and torque and torque.dimension == _TORQUE and re.search("N|lb", torque.text):
            return "takes 1/min as radians in a minute, so torque and power are off by 2π", round(product.cycles)
    return None


def _as_rotation(product: _Product, target: Unit, model: ExaminedStudy) -> tuple[str, int] | None:
    rotations, cycles, pis = product.rotations, product.cycles, product.pis
    if rotations == 1 and abs(pis) == 1 and not product.sized:
        return "is converted by π, though a rotation enters formulas in rad/s, so 2π is counted twice", -round(pis)
    below = [each for each in product.sized if each.power < 0 and not each.rooted]
    per_turn = _combined(below) == multiply((_VOLUME, -1)) and len(below) == 1 and below[0].power == -1
    per_turn |= any(each.unit.dimension == _LENGTH and _PER_TURN.search(model.words(each.node)) for each in below)
    # A rate that is given in 1/s, and not worked out, more often counts turns where it is wanted in rpm.
    rates = [each for each in product.sized if each.unit.dimension == PER_SECOND and model.is_stated(each.node)]
    if target.pi_power and len(rates) == len(product.sized) == 1 and rates[0].power == 1:
        per_turn |= not re.search(r"omega|ω|angular|^w\b", model.words(rates[0].node))
    if not rotations and (cycles, pis) in ((1, 0), (0, -1), (0, 0) if per_turn else None):
        return f"counts turns, but beside {target.text} it is read as radians: 2π too slow", 1
    return None


def _as_frequency(product: _Product, target: Unit) -> tuple[str, int] | None:
    cause = f"is an angular speed, but beside {target.text} each radian is read as a cycle: 2π too fast"
    if product.rotations == 1 and not product.cycles and not product.pis:
        return cause, -1
    if product.turning or product.repeating:
        return None
    outside = [each for each in (*product.sized, *product.plain) if not each.rooted]
    if any(each.number is None and not each.unit.dimension for each in outside):
        return None
    if any(each.rooted for each in product.sized):
        natural = _combined(outside) in ((), multiply((_AREA, -1))) and not any(
            each.rooted and hides_pi(Fraction(each.number or 0)) for each in product.plain
        )
        return (cause, -1) if natural and any(near(product_of(outside), each) for each in _ANGULAR_FACTORS) else None
    impedances = [each for each in product.sized if abs(dict(each.unit.dimension).get("A", 0)) == 2]
    return (cause, -1) if len(impedances) == len(product.sized) == 2 and product_of(outside) == 1 else None


def _of_rotation(part: FormulaPart, product: _Product, model: ExaminedStudy) -> tuple[str, int] | None:
    """A rotation in a product that gives something else, such as a speed, a power or a flow."""
    rotations, rest, sized, target = round(product.rotations), product.rest, product.sized, part.target
    if product.pis:
        usual = ((), _LENGTH, _TORQUE) if rotations > 0 else (_SPEED, _POWER)
        simple = len(sized) <= 2 and all(each.power == 1 for each in sized)
        if abs(rotations) == 1 and product.pis == rotations and simple and rest in usual:
            return "has π beside a rotation, which enters formulas in rad/s already: 2π is counted twice", -rotations
        if rotations != 1 or not any("stroke" in model.words(each.node) for each in sized):
            return None
    if not product.in_turns:
        return None
    names = [(each, model.words(each.node)) for each in sized]
    lengths = [(each, words) for each, words in names if each.unit.dimension == _LENGTH]
    if not sized:
        given = part.beside is None or (
            isinstance(part.beside, tree.Number | tree.Name) and _is_given(part.beside, model)
        )
        wanted = target is not None and (rotations == -1 or (rotations == 1 and given))
    elif rotations == 1 and rest == _TIME:
        wanted = target is not None and not target.text
    else:
        diameter = sum(each.power for each, words in lengths if _DIAMETER.search(words))
        literal = product_of([each for each in product.plain if not isinstance(each.node, tree.Name)])
        wanted = literal == 1 and rotations * diameter > 0 and (abs(rotations), abs(diameter)) in _SIMILARITY
        wanted |= any(each.power == rotations and _PER_TURN.search(words) for each, words in lengths)
        wanted |= rest == _VOLUME and (len(sized) == 1 or any("stroke" in words for _, words in names))
        wanted |= any(each.unit.dimension == _VOLUME and re.search("displace|swept", words) for each, words in names)
    if wanted and rotations and not product.repeating:
        return "seems to count turns, but a rotation enters formulas in rad/s, so it is off by 2π", -rotations
    return None


def _is_given(node: tree.Number | tree.Name, model: ExaminedStudy) -> bool:
    return isinstance(node, tree.Number) or node.id not in model.study.derived


def _opened(factors: Iterable[Factor], model: ExaminedStudy, depth: int) -> Iterator[Factor]:
    """The factors, with a derived rate or time replaced by those of its formula."""
    for each in factors:
        derived = model.study.derived.get(each.node.id) if isinstance(each.node, tree.Name) else None
        unit = each.unit
        rate = unit.dimension in (PER_SECOND, _TIME) and unit.flavour == "plain" and not counts_turns(unit)
        if (
            derived
            and depth < _DEEPEST_NAME
            and (rate or (unit.dimension == PER_SECOND and not model.is_stated(each.node)))
        ):
            inner = list(factors_of(derived.expression, model, each.power, each.rooted))
            # A time that rests on a rotation has been judged in its own formula.
            if unit.dimension == PER_SECOND or not any(part.unit.dimension == PER_SECOND for part in inner):
                yield from _opened(inner, model, depth + 1)
                continue
        # What is worked out for a sum or a call says nothing of 2π, unless all its terms are given.
        vague = tree.children(each.node) and not isinstance(each.node, tree.Lookup) and unit.dimension == PER_SECOND
        if vague and not all(map(model.is_stated, tree.children(each.node))):
            yield replace(each, unit=RADIAN)
        else:
            yield each


def _repeats(unit: Unit) -> bool:
    return unit.flavour == "frequency" or counts_turns(unit)


def _per_angle(unit: Unit) -> bool:
    return unit.flavour != "rotation" and bool(unit.pi_power or re.search(r"\b(?:rad|rev)\b", unit.text))


def _counts_angles(factor: Factor) -> bool:
    """With `1 [rev]` or `mm/rev` in a product, its author has thought about turns."""
    return not factor.rooted and _per_angle(factor.unit)


def _combined(factors: Iterable[Factor]) -> Dimension:
    return multiply(*((each.unit.dimension, Fraction(each.power).limit_denominator(100)) for each in factors))
