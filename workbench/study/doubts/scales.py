"""Units whose zero is not nothing: a temperature that is a difference, and gauge against absolute pressure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text, show
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.tree import Expression
from workbench.formulas.unit_list import ABSOLUTE, GAUGE
from workbench.formulas.unit_text.unit_names import ATMOSPHERE_NOTE
from workbench.formulas.unit_text.units import KELVIN, PASCAL, si_unit
from workbench.study.doubts.doubt import Doubt, Remedy
from workbench.study.doubts.levels import has_gas_constant, level_of_derived, levels_in, names_a_difference, size_of
from workbench.study.doubts.model import ExaminedFormula, ExaminedStudy
from workbench.study.doubts.spellings import respelled
from workbench.study.doubts.terms import (
    Factor,
    FormulaPart,
    dimension_of,
    factors_of,
    is_written,
    near,
    product_of,
    text_of,
    without,
)

_THERMAL_RESISTANCE = dimension_of(K=1, kg=-1, m=-2, s=3)
_DROP = re.compile(r"\b(?:drop|loss|rise|differential|difference)$|^(?:d ?p|delta ?p)\b|δp|压差|压降")
_SAID_ABSOLUTE = re.compile(r"\b(?:abs|absolute|atm|atmospher\w*|ambient|vapou?r|sat|saturation|vap|baro\w*)\b|绝压")


def of_names(model: ExaminedStudy) -> Iterator[Doubt]:
    """Entries that are named as a difference, and given in a unit with an offset."""
    study = model.study
    for section in ("parameters", "variables", "unknowns"):
        for name, entry in getattr(study, section).items():
            unit = entry.unit
            if unit.flavour == "temperature" and "@" not in name and names_a_difference(model.words(tree.Name(name))):
                step, example = unit.difference.text, _in_kelvin(tree.Number(Fraction(10), unit))
                text = (
                    f"It is named as a difference, but {unit.text} is an absolute temperature: "
                    f"10 {unit.text} enters formulas as {example}. Give it in {step}."
                )
                yield from model.doubt("difference", section, name, text, [respelled(model, name, step)])
            elif unit.flavour == "gauge" and "@" not in name and _DROP.search(model.words(tree.Name(name))):
                step = unit.difference.text
                text = f"It is named as a difference, but {unit.text} adds an atmosphere to it. Give it in {step}."
                yield from model.doubt("gauge", section, name, text, [respelled(model, name, step)])


def of_signs(formula: ExaminedFormula, model: ExaminedStudy) -> Iterator[Doubt]:
    """`abs(p)` or `-p` for a value such as one in `barg`, whose sign is lost once it is counted from absolute zero."""
    # As a term or a factor, a minus sign belongs to the sum or the product. An objective is only turned round by it.
    found = [formula.expression] if formula.section == "derived" else []
    for parent in tree.walk(formula.expression):
        if type(parent) is tree.Call and parent.function == "abs":
            found.append(parent)
        if not isinstance(parent, tree.Sum | tree.Product):
            found += [child for child in tree.children(parent) if type(child) is tree.Negate]
    for node in found:
        match node:
            case tree.Negate(operand) if (unit := model.kind(operand).unit).offset:
                counted = "(0 [{0}] - ({1} - 0 [{0}]))"
            case tree.Call("abs", (operand,)) if (unit := model.kind(operand).unit).offset:
                counted = "(0 [{0}] + abs({1} - 0 [{0}]))"
            case _:
                continue
        part, gauge = FormulaPart(formula, node), unit.flavour == "gauge"
        new = counted.format(unit.text, text_of(part, operand))
        text = (
            f"{text_of(part, node)} is taken of an absolute {'pressure' if gauge else 'temperature'}, "
            f"which is never negative. To take it of the number in {unit.text}, write {new}."
        )
        before, after = counted.format(unit.text, "\n").split("\n")
        splices = [((node.span[0], operand.span[0]), before), ((operand.span[1], node.span[1]), after)]
        if operand.span[1] == node.span[1]:
            splices[1] = (operand.span, "{}" + after)
        # If it stands in one of the study's own functions, the text here is that function's call.
        written = formula.text[node.span[0] : operand.span[0]].strip(" (") in ("abs", "-", "−")
        remedy = model.remedy(f"Count from 0 [{unit.text}]", formula, splices) if written else None
        yield from _doubt("gauge" if gauge else "difference", part, model, text, remedy)


def of_part(part: FormulaPart, model: ExaminedStudy) -> Iterator[Doubt]:
    """The doubts about a part in which a temperature or a gauge pressure may be counted from the wrong zero."""
    node, formula = part.node, part.formula
    if isinstance(node, tree.Compare):
        for side, other in ((node.left, node.right), (node.right, node.left)):
            unit = model.kind(side).unit
            if unit.flavour == "temperature":
                yield from _limit_of_rise(part, side, unit, other, model)
            elif unit.flavour == "gauge":
                yield from _gauge_against(part, side, unit, other, model)
            elif unit.dimension == KELVIN and isinstance(side, tree.Sum):
                yield from _margin(part, side, other, model)
        return
    if isinstance(node, tree.Sum) and (zero := _zero_added_twice(part, node, model)):
        yield from _repeated(part, node, *zero, model)
        return
    if isinstance(node, tree.Sum) and (celsius := _made_fahrenheit(node, model)):
        shown = text_of(part, celsius)
        text = f"{text_of(part, node)} looks like a conversion done twice, since the unit does it. Write {shown}."
        yield from _doubt(
            "conversion",
            part,
            model,
            text,
            model.remedy(f"Write {shown}", formula, [] if "[" in formula.name else [(node.span, shown)]),
        )
        return
    if isinstance(node, tree.Sum):
        yield from _levels_added(part, node, model)
    if node is formula.expression and formula.unit:
        yield from _declared(part, formula.unit, model)
    for factor in part.factors if part.factors[1:] else ():
        if factor.unit.flavour == "temperature":
            yield from _temperature_factor(part, factor, model)
        elif factor.unit.flavour == "gauge":
            yield from _gauge_factor(part, factor, model)


def _doubt(kind: str, part: FormulaPart, model: ExaminedStudy, text: str, *remedies: Remedy | None) -> Iterator[Doubt]:
    return model.doubt(kind, part.formula.section, part.formula.name, text, remedies)


def _in_kelvin(number: tree.Number) -> str:
    return show(Quantity(number.value, number.unit).to(si_unit(KELVIN)), si_unit(KELVIN), 5)


def _as_difference(part: FormulaPart, node: Expression, unit: Unit, model: ExaminedStudy, lead: str) -> Iterator[Doubt]:
    """The doubt about a temperature that stands where a difference should."""
    if names_a_difference(model.words(node)) and isinstance(node, tree.Name) and model.section_of(node.id) != "derived":
        return
    shown, step = text_of(part, node), unit.difference.text
    if isinstance(node, tree.Number):
        new = f"{decimal_text(node.value)} [{step}]"
        fact, splice = f"is an absolute temperature, {_in_kelvin(node)}", new
    else:
        new, splice = f"({shown} - 0 [{unit.text}])", f"({{}} - 0 [{unit.text}])"
        fact = f"is in {unit.text}, so it enters as an absolute temperature in kelvin"
    remedy = model.remedy(f"Write {new}", part.formula, [(node.span, splice)]) if is_written(part, part.node) else None
    yield from _doubt("difference", part, model, f"{lead}{shown} {fact}. For a difference, write {new}.", remedy)


def _limit_of_rise(
    part: FormulaPart, side: Expression, unit: Unit, other: Expression, model: ExaminedStudy
) -> Iterator[Doubt]:
    size = size_of(side, model)
    # Against a temperature below freezing, a few kelvin may well be a temperature too.
    if (size is None or size > 0 or names_a_difference(model.words(other))) and levels_in(other, model) == 0:
        yield from _as_difference(part, side, unit, model, f"{text_of(part, other)} looks like a difference, but ")


def _margin(part: FormulaPart, side: tree.Sum, other: Expression, model: ExaminedStudy) -> Iterator[Doubt]:
    """`junction <= rated - 20 [degC]`, with the junction in kelvin."""
    last = side.terms[-1]
    if not (isinstance(last, tree.Number) and last.unit.offset and side.signs[-1] < 0 and last.value > 0):
        return
    if levels_in(side, model) == 0 and levels_in(other, model) == 1:
        yield from _as_difference(part, last, last.unit, model, f"{text_of(part, other)} is a temperature, but ")


def _levels_added(part: FormulaPart, node: tree.Sum, model: ExaminedStudy) -> Iterator[Doubt]:
    added = [term for term, sign in zip(node.terms, node.signs, strict=True) if sign > 0 and model.is_stated(term)]
    scaled = [(term, unit) for term in added if (unit := model.kind(term).unit).flavour == "temperature"]
    if scaled and not part.inside and len(added) > 1 and (levels_in(node, model) or 0) > 1:
        yield from _as_difference(part, *scaled[-1], model, "Temperatures are added: ")


def _zero_added_twice(part: FormulaPart, node: tree.Sum, model: ExaminedStudy) -> tuple[Expression, int, Unit] | None:
    """A term such as 273.15 K or an atmosphere, with its sign and the unit whose zero it repeats."""
    for term, sign in zip(node.terms, node.signs, strict=True) if len(node.terms) < 8 else ():
        if not (size := size_of(term, model)) or not 250 < size < 104_000:
            continue
        unit = model.kind(term).unit
        if unit.dimension == PASCAL:
            said = _SAID_ABSOLUTE.search(model.words(term)) or (part.target and part.target.text in ABSOLUTE)
            zero, flavour = near(float(size), 101_325, 0.03 if said else 0.004) and not unit.offset, "gauge"
        else:
            zeros = (273.15, 459.67) if not unit.text else (273.15 if unit.factor == 1 else 255.37,)
            zero = unit.dimension in ((), KELVIN) and any(near(float(size), each, 1e-3) for each in zeros)
            flavour = "temperature"
        if zero and sign > 0:
            others = (each for other in node.terms if other is not term for each in factors_of(other, model))
            if scale := next((each.unit for each in others if each.power == 1 and each.unit.flavour == flavour), None):
                return term, sign, scale
        elif zero and part.within is None and part.target and part.target.flavour == flavour:
            return term, sign, part.target
    return None


def _made_fahrenheit(node: tree.Sum, model: ExaminedStudy) -> tree.Name | None:
    """The name in `T * 9 / 5 + 32 [degF]`."""
    if node.signs != (1, 1) or not any(isinstance(term, tree.Number) and term.value == 32 for term in node.terms):
        return None
    factors = [each for term in node.terms if isinstance(term, tree.Product) for each in factors_of(term, model)]
    names = (each.node for each in factors if isinstance(each.node, tree.Name) and each.unit.flavour == "temperature")
    return next(names, None) if near(product_of(factors), 1.8) else None


def _repeated(
    part: FormulaPart, node: tree.Sum, term: Expression, sign: int, scale: Unit, model: ExaminedStudy
) -> Iterator[Doubt]:
    written = f"{'+' if sign > 0 else '-'} {text_of(part, term)}"
    text = (
        f"'{written}' looks like a conversion done twice, since a value in {scale.text} "
        f"{'enters formulas as' if sign > 0 else 'is worked out from'} an absolute one already. Remove it."
    )
    remedy = model.remedy(f"Remove {written}", part.formula, without(part, node, [term]))
    return _doubt("conversion", part, model, text, remedy)


def _declared(part: FormulaPart, unit: Unit, model: ExaminedStudy) -> Iterator[Doubt]:
    """A formula whose result is shown on another scale than it is worked out on."""
    name, node = part.formula.name, part.node
    if part.formula.section != "derived" or unit.dimension not in (KELVIN, PASCAL):
        return
    if unit.flavour == "temperature" and level_of_derived(name, model) == 0:
        step = unit.difference.text
        text = f"Its formula gives a difference, but {unit.text} is an absolute temperature. Give it in {step}."
        yield from _doubt("difference", part, model, text, respelled(model, name, step))
    elif unit.flavour == "gauge" and not any(_is_level(each, model) for each in tree.walk(node)):
        text = f"Its formula is read as an absolute pressure, and shown in {unit.text}. {ATMOSPHERE_NOTE}"
        cure = f"0 [{unit.text}]"
        remedy = model.remedy(f"Add {cure}", part.formula, [(node.span, f"{cure} + {{}}")])
        yield from _doubt("gauge", part, model, f"{text} If it gives a gauge pressure, add {cure}.", remedy)
    elif (
        _is_unsaid(unit, tree.Name(name), model)
        and not part.factors[1:]
        and (found := model.kind(node).unit).flavour == "gauge"
    ):
        text = (
            f"Its formula is in {found.text}, so in {unit.text} it is shown as an absolute pressure. {ATMOSPHERE_NOTE}"
        )
        offers = _pressures(unit, found)
        remedies = [respelled(model, name, each) for each in offers]
        yield from _doubt("gauge", part, model, f"{text} Give it in {' or '.join(offers)}.", *remedies)


def _temperature_factor(part: FormulaPart, factor: Factor, model: ExaminedStudy) -> Iterator[Doubt]:
    node, unit = factor.node, factor.unit
    others = [each for each in part.factors if each is not factor]
    top = next((each.node for each in others if each.unit.offset), None)
    if top and isinstance(node, tree.Number) and node.value == 1 and factor.power == -1:
        zero, one = f"0 [{unit.text}]", f"1 [{unit.difference.text}]"
        new = f"({text_of(part, top)} - {zero}) / {one}"
        text = f"1 [{unit.text}] is an absolute temperature, {_in_kelvin(node)}. For the degrees, write {new}."
        splices = [(top.span, f"({{}} - {zero})"), (node.span, one)]
        yield from _doubt("difference", part, model, text, model.remedy(f"Write {new}", part.formula, splices))
        return
    if _is_share_of_rating(part, factor, model):
        yield from _share_of_rating(part, factor, model)
        return
    if factor.rooted or abs(factor.power) != 1 or has_gas_constant(others, model):
        return
    degrees = [each for each in others if each.unit.dimension == KELVIN]
    if any(each.unit.dimension == PASCAL and each.power * factor.power < 0 for each in others):
        return
    if isinstance(node, tree.Number):
        doubted = all(levels_in(each.node, model) == 0 for each in degrees)
    else:
        # Enthalpies that balance each other, and the work of compression, are right in absolute temperatures.
        company = (each for each in tree.walk(part.formula.expression) if isinstance(each, tree.Product))
        balanced = any(_has_level(each, model) for each in company if not any(n is node for n in tree.walk(each)))
        ratio = any(each.rooted for each in others) or any(
            isinstance(inner, tree.Power) or _has_level(inner, model)
            for each in others
            if not each.unit.dimension
            for inner in tree.walk(each.node)
        )
        per_degree = [each for each in others if dict(each.unit.dimension).get("K", 0) * each.power == -factor.power]
        per_degree = [each for each in per_degree if each not in degrees and "A" not in dict(each.unit.dimension)]
        per_degree = [each for each in per_degree if not re.search(r"entropy|^d? ?s\b", model.words(each.node))]
        resistance = part.target is not None and part.target.dimension == _THERMAL_RESISTANCE
        doubted = bool(per_degree or resistance) and not (balanced or ratio or degrees)
    if doubted:
        yield from _as_difference(part, node, unit, model, "In a product, ")


def _is_share_of_rating(part: FormulaPart, factor: Factor, model: ExaminedStudy) -> bool:
    """`0.8 * rated`, as a temperature. A share of a melting or a critical point is rightly taken in kelvin."""
    others = [each for each in part.factors if each is not factor]
    alone = part.within is None and not part.inside and not isinstance(factor.node, tree.Sum)
    if not (alone and part.target and part.target.flavour == "temperature" and factor.power == 1):
        return False
    plain = all(not each.unit.dimension and not each.rooted and not tree.children(each.node) for each in others)
    return plain and not re.search(r"melt|crit|^t ?[mcg]$|solidus|liquidus|熔", model.words(factor.node))


def _share_of_rating(part: FormulaPart, factor: Factor, model: ExaminedStudy) -> Iterator[Doubt]:
    zero, shown = f"0 [{factor.unit.text}]", text_of(part, factor.node)
    new = _from_zero(part, factor)
    text = f"A share of {shown} is taken of its value in kelvin. For a share in {factor.unit.text}, write {new}."
    splices = [] if "[" in part.formula.name or not is_written(part, part.node) else [(part.node.span, new)]
    return _doubt("difference", part, model, text, model.remedy(f"Count from {zero}", part.formula, splices))


def _from_zero(part: FormulaPart, factor: Factor) -> str:
    """The product, with the factor counted from the zero of its own scale, as a value on that scale."""
    (start, end), (first, last) = part.node.span, factor.node.span
    text, zero = part.formula.text, f"0 [{factor.unit.text}]"
    return f"{zero} + {text[start:first]}({text_of(part, factor.node)} - {zero}){text[last:end]}"


def _has_level(node: Expression | None, model: ExaminedStudy) -> bool:
    if not isinstance(node, tree.Product):
        return False
    return any(each.unit.dimension == KELVIN and levels_in(each.node, model) == 1 for each in factors_of(node, model))


def _gauge_factor(part: FormulaPart, factor: Factor, model: ExaminedStudy) -> Iterator[Doubt]:
    others = [each for each in part.factors if each is not factor]
    if isinstance(node := factor.node, tree.Sum):
        if any(sign < 0 and _is_level(term, model) for term, sign in zip(node.terms, node.signs, strict=True)):
            return
    elif _DROP.search(model.words(node)) and isinstance(node, tree.Name) and node.id not in model.study.derived:
        return
    ratio = any(each.power * factor.power < 0 and _is_level(each.node, model) for each in others)
    if ratio or any("K" in dict(each.unit.dimension) for each in others):
        return
    shown, zero = text_of(part, factor.node), f"0 [{factor.unit.text}]"
    splices = [(factor.node.span, f"({{}} - {zero})")]
    new = f"({shown} - {zero})"
    if part.target and part.target.flavour == "gauge" and part.within is None:
        new = _from_zero(part, factor)
        splices = [] if "[" in part.formula.name else [(part.node.span, new)]
    text = (
        f"{shown} is a gauge pressure, and enters the product as an absolute one. {ATMOSPHERE_NOTE} "
        f"For a force or a stress, write {new}."
    )
    remedy = model.remedy("Use the gauge pressure", part.formula, splices) if is_written(part, part.node) else None
    yield from _doubt("gauge", part, model, text, remedy)


def _gauge_against(
    part: FormulaPart, side: Expression, gauge: Unit, other: Expression, model: ExaminedStudy
) -> Iterator[Doubt]:
    unit = model.kind(other).unit
    if not _is_unsaid(unit, other, model) or any(_is_level(each, model) for each in tree.walk(other)):
        return
    shown, offers = text_of(part, other), _pressures(unit, gauge)
    text = f"{text_of(part, side)} is a gauge pressure, and {shown} is read as an absolute one. {ATMOSPHERE_NOTE}"
    if isinstance(other, tree.Number) and unit.text in GAUGE.values():
        offers = [f"{decimal_text(other.value)} [{each}]" for each in offers]
        remedies = [model.remedy(f"Write {each}", part.formula, [(other.span, each)]) for each in offers]
        cure = f"Write {' or '.join(offers)}."
    elif isinstance(other, tree.Name) and other.id not in model.study.derived and unit.text in GAUGE.values():
        remedies = [respelled(model, other.id, each) for each in offers]
        cure = f"Give it in {' or '.join(offers)}."
    else:
        zero = f"0 [{gauge.text}]"
        remedies = [model.remedy(f"Add {zero}", part.formula, [(other.span, f"{zero} + {{}}")])]
        cure = f"If it is a gauge pressure too, add {zero} to it."
    yield from _doubt("gauge", part, model, f"{text} {cure}", *remedies)


def _pressures(unit: Unit, fallback: Unit) -> list[str]:
    """The gauge and the absolute form of a unit of pressure."""
    plain = unit.text if unit.text in GAUGE.values() else fallback.difference.text
    return [f"{plain}g", f"{plain}a"]


def _is_unsaid(unit: Unit, node: Expression, model: ExaminedStudy) -> bool:
    """Whether it is a pressure that says neither that it is gauge nor that it is absolute."""
    plain = unit.dimension == PASCAL and not unit.offset and unit.text not in ABSOLUTE
    return plain and not _SAID_ABSOLUTE.search(model.words(node))


def _is_level(node: Expression, model: ExaminedStudy) -> bool:
    if not isinstance(node, tree.Name | tree.Number | tree.Attribute | tree.Lookup):
        return False
    unit = model.kind(node).unit
    return unit.dimension == PASCAL and not _is_unsaid(unit, node, model)
