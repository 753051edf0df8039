"""Whether a temperature or a pressure is a level or a difference, as far as its name, size and formula tell."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.quantity import Quantity
from workbench.formulas.tree import Expression
from workbench.formulas.unit_text.units import KELVIN, PASCAL
from workbench.study.doubts.model import ExaminedStudy
from workbench.study.doubts.terms import Factor, factors_of, near

_DIFFERENCE = re.compile(
    r"^(?!.*\b(?:after|phase|before|superheat temp\w*)\b)"
    r"(?:.*\b(?:rise|delta ?[tp]?|diff(?=$| temp)|difference|differential|lmtd|superheat"
    r"|subcool(?:ing)?|glide|swing|hysteresis|deadband|increase|d ?t ?\d*)\b|.*(?:δ|温升|温差|温降|过热度|过冷度)"
    r"|.*\b(?:temp|temperature|t|thermal) (?:drop|lift|margin|change|step|spread|gradient|span|range|approach)$"
    r"|.*(?:\b(?:accuracy|error|uniformity|stability|tolerance|deviation|resolution)|偏差|精度|误差|均匀[度性]|波动度?)$"
    r"|(?:(?:min|max) )?approach(?: temp(?:erature)?)?$)"
)
_GAS = re.compile(
    r"^(?:r|r ?\d|r ?(?:u|s|g|d|v|air|gas|spec|specific|bar|univ\w*)|k ?b)$|\bgas const|boltzmann|气体常数"
)
# In SI: molar, Boltzmann's, and those of air, steam, N₂, O₂, CO₂, CH₄, Ar, He, H₂ and NH₃.
_GAS_CONSTANTS = (8.314, 1.3806e-23, 287.05, 461.5, 296.8, 259.8, 188.9, 518.3, 208.1, 2077, 4124, 488.2)
_COLDEST, _WARMEST_RISE = 200, 230


def names_a_difference(words: str) -> bool:
    """Whether a name, as `words_of` gives it, suggests a rise, a margin or the like. It is a guess."""
    return bool(_DIFFERENCE.search(words))


def levels_in(node: Expression, model: ExaminedStudy) -> int | None:
    """How many temperatures a value in kelvin adds up: 0 for a difference, and None if nothing tells."""
    match node:
        case tree.Sum(terms, signs):
            counts = [levels_in(term, model) for term in terms]
            return (
                None if None in counts else sum(sign * (count or 0) for sign, count in zip(signs, counts, strict=True))
            )
        case tree.Call("abs" | "min" | "max", arguments):
            return levels_in(arguments[0], model)
        case tree.Product():
            return _of_product(list(factors_of(node, model)), model)
    unit = model.kind(node).unit
    if unit.offset or unit.flavour == "difference":
        return int(bool(unit.offset))
    if names_a_difference(words := model.words(node)):
        return 0
    if isinstance(node, tree.Name) and node.id in model.study.derived:
        return level_of_derived(node.id, model)
    if not (ends := _ends(node, model)):
        return None
    if ends[0] >= _COLDEST or (ends[1] > _WARMEST_RISE and re.search(r"temp|^t\b|ambient|温度", words)):
        return 1
    return 0 if ends[1] <= _WARMEST_RISE else None


def size_of(node: Expression, model: ExaminedStudy) -> Fraction | None:
    """A number's or a parameter's value in SI, without its unit's offset."""
    if isinstance(node, tree.Name) and (parameter := model.study.parameters.get(node.id)):
        given = parameter.quantity
    elif isinstance(node, tree.Number):
        given = Quantity(node.value, node.unit)
    else:
        return None
    return given.number * given.unit.factor


def has_gas_constant(factors: Sequence[Factor], model: ExaminedStudy) -> bool:
    """Whether a factor has a gas constant's dimension, and its name or its value. Kelvin is then meant."""
    for each in factors:
        powers = dict(each.unit.dimension)
        if powers.get("K") == -1 and powers.get("s") == -2:
            size = size_of(each.node, model)
            if _GAS.search(model.words(each.node)) or (
                size and any(near(float(size), r, 5e-3) for r in _GAS_CONSTANTS)
            ):
                return True
    return False


def level_of_derived(name: str, model: ExaminedStudy) -> int | None:
    """`levels_in` its formula. If that is not in kelvin, 1 if a temperature is a factor of it, as of an enthalpy."""
    if not model.levels:
        # In order, since chains are too long for recursion.
        model.levels.update(dict.fromkeys(model.study.derived))
        for each in model.study.derived.values():
            in_kelvin = each.unit.dimension == KELVIN
            model.levels[each.name] = (
                levels_in(each.expression, model) if in_kelvin else int(_carries_level(each.expression, model))
            )
    return model.levels[name]


def _carries_level(node: Expression, model: ExaminedStudy) -> bool:
    if isinstance(node, tree.Sum | tree.Negate | tree.Product):
        sized = isinstance(node, tree.Sum) and model.kind(node.terms[0]).dimension == KELVIN
        return levels_in(node, model) != 0 if sized else any(_carries_level(n, model) for n in tree.children(node))
    if not isinstance(node, tree.Name | tree.Number):
        return False
    if model.kind(node).dimension == KELVIN:
        return levels_in(node, model) != 0
    return isinstance(node, tree.Name) and node.id in model.study.derived and bool(level_of_derived(node.id, model))


def _of_product(factors: Sequence[Factor], model: ExaminedStudy) -> int | None:
    sized = [each for each in factors if each.unit.dimension]
    degrees = [each for each in sized if each.unit.dimension == KELVIN]
    if degrees:
        return 0 if all(levels_in(each.node, model) == 0 for each in degrees) else None
    if any(each.rooted or each.unit.dimension == PASCAL for each in sized) or has_gas_constant(sized, model):
        return None
    if any(_carries_level(each.node, model) for each in sized):
        return None
    # Heat over a conductance or a heat capacity.
    return 0 if any("K" in dict(each.unit.dimension) for each in sized) else None


def _ends(node: Expression, model: ExaminedStudy) -> tuple[Fraction, Fraction] | None:
    study = model.study
    if isinstance(node, tree.Name) and (entry := study.variables.get(node.id) or study.unknowns.get(node.id)):
        return entry.low * entry.unit.factor, entry.high * entry.unit.factor
    return None if (size := size_of(node, model)) is None else (size, size)
