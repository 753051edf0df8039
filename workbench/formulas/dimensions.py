"""Check a formula's names, types and units, and fill in what the parser cannot know."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from workbench.formulas import kinds, tree, turns
from workbench.formulas.errors import FormulaError, UndefinedName, quoted, suggestion
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.kinds import Kind, kind_of_unit
from workbench.formulas.quantity import ONE, Dimension, Quantity, Unit
from workbench.formulas.tree import Expression, Span
from workbench.formulas.unit_list import ABSOLUTE
from workbench.formulas.unit_text.units import KELVIN, MAX_MAGNITUDE, multiply, si_unit

MAX_EXPONENT = 100_000
MAX_DIGITS = 30
_MAX_CONSTANT_BITS = 20_000
_MAX_REPEATED_NODES = 500
_RADIAN = Unit("rad", flavour="angle")
_SUGGESTIONS = 20


class FaultyName(Exception):
    """A formula reads a name whose own fault has been reported already."""


@dataclass
class Scope:
    """The names that formulas may read."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    attributes: dict[str, Mapping[str, tuple[Quantity, ...]]] = field(default_factory=dict)
    """For each catalogue variable, the values of each attribute."""
    faulty: set[str] = field(default_factory=set)
    unknown_names: int = 0

    def unknown(self, name: str, span: Span) -> Exception:
        """The error to raise for a name that has no value: FaultyName if its own fault has been reported already."""
        if name in self.faulty:
            return FaultyName(name)
        if name in self.attributes:
            example = f"{name}.{next(iter(self.attributes[name]))}"
            return FormulaError(f"{quoted(name)} is a catalogue choice. Name an attribute, as in {example}.", span)
        self.unknown_names += 1  # a suggestion searches every name, so a file full of faults gets only a few
        hint = suggestion(name, [*self.kinds, *self.attributes]) if self.unknown_names <= _SUGGESTIONS else ""
        return UndefinedName(f"{quoted(name)} is not defined.{hint}", span)


def check_condition(node: Expression, scope: Scope) -> Expression:
    """The condition with its units checked, its attributes' values filled in and a unit for each comparison.

    Raises FormulaError for a value in its place and for sides that cannot be compared, or what `check_value` does.
    """
    match node:
        case tree.Compare():
            sides = check_value(node.left, scope), check_value(node.right, scope)
            (left, left_kind), (right, right_kind) = turns.side_by_side(sides)
            kinds.require_comparable(left_kind, right_kind, node.span)
            return tree.Compare(node.relation, left, right, unit=_shown((left_kind, right_kind)).unit, span=node.span)
        case tree.And() | tree.Or() | tree.Not():
            return tree.with_children(node, tuple(check_condition(part, scope) for part in tree.children(node)))
        case tree.If() if tree.is_condition(node.then) or tree.is_condition(node.otherwise):
            return _choose_condition(node, scope)
    check_value(node, scope)
    raise FormulaError("This is a value, where a condition is needed. Compare it with <=, >= or ==.", node.span)


def check_value(node: Expression, scope: Scope) -> tuple[Expression, Kind]:
    """The value with its attributes' values filled in and `1/min` beside a rotation read as rpm, and its kind.

    Raises FormulaError for an undefined name, a condition, or units that disagree or can be read in two ways, and
    FaultyName if it reads a name that has a fault of its own.
    """
    match node:
        case tree.Name(name):
            if name not in scope.kinds:
                raise scope.unknown(name, node.span)
            return node, scope.kinds[name]
        case tree.Number(value, unit):
            return node, kind_of_unit(unit) if unit.text else Kind(constant=value, bare=True)
        case tree.Pi():
            return node, Kind(bare=True)
        case tree.Attribute():
            return _attribute(node, scope)
        case tree.If():
            condition = check_condition(node.condition, scope)
            branches = check_value(node.then, scope), check_value(node.otherwise, scope)
            (then, first), (otherwise, second) = turns.side_by_side(branches)
            return tree.If(condition, then, otherwise, span=node.span), _one_of((first, second), node.span)
        case tree.Compare() | tree.And() | tree.Or() | tree.Not():
            raise FormulaError("This is a condition, where a value is needed. Write if(condition, 1, 0).", node.span)
    before = tree.children(node)
    parts, operands = zip(*_with_turns(node, [check_value(child, scope) for child in before]), strict=True)
    if any(new is not old for new, old in zip(parts, before, strict=True)):
        node = tree.with_children(node, parts)
    return node, _result(node, operands)


def _with_turns(node: Expression, operands: Sequence[turns.Checked]) -> Sequence[turns.Checked]:
    if not any(kind.spin for _, kind in operands):
        return operands
    if isinstance(node, tree.Lookup):
        return [turns.for_unit(*each, axis.unit) for each, axis in zip(operands, node.table.axes, strict=True)]
    return turns.in_ratio(operands, node.powers) if isinstance(node, tree.Product) else turns.side_by_side(operands)


def _result(node: Expression, operands: Sequence[Kind]) -> Kind:
    first = operands[0]
    match node:
        case tree.Sum():
            return _sum(node, operands)
        case tree.Product():
            kind, spin = _product(node, operands), turns.spin_of_product(operands, node.powers)
            return replace(kind, spin=spin) if spin else kind
        case tree.Power():
            return _power(first, operands[1], node.span)
        case tree.Negate():
            constant = None if first.constant is None else -first.constant
            return replace(first, constant=constant, temperatures=0 if first.temperatures == 0 else None)
        case tree.Lookup(table):
            places = ("the row input", "the column input") if operands[1:] else ("the input",)
            for operand, axis, place in zip(operands, table.axes, places, strict=True):
                kinds.require_comparable(operand, kind_of_unit(axis.unit, f"{place} of {table.name}"), node.span)
            return kind_of_unit(table.output_unit)
    assert isinstance(node, tree.Call)
    return _call(node, operands)


def _call(node: tree.Call, operands: Sequence[Kind]) -> Kind:
    rule, first, bare = FUNCTIONS[node.function].units, operands[0], all(operand.bare for operand in operands)
    match rule:
        case "one_of":
            return _one_of(operands, node.span)
        case "size":
            return replace(first, constant=None if first.constant is None else abs(first.constant))
        case "root":
            return _of_dimension(multiply((first.dimension, Fraction(1, 2))), first.bare)
        case "alike" | "direction" | "sign":
            if absolute := next((operand for operand in operands if operand.unit.offset), None):
                raise FormulaError(
                    f"{node.function} would measure a value in {absolute.unit.text} from absolute zero. "
                    f"Subtract another first, such as 0 [{absolute.unit.text}].",
                    node.span,
                )
            shared = _one_of(operands, node.span)
            if rule == "alike":
                return replace(shared, declared="", constant=None)
        case _:
            for operand in operands:
                if operand.dimension or (rule == "whole" and operand.unit.scale != 1):
                    unit = operand.unit.difference.text
                    fault = f"{node.function} needs a number without a unit, not one in {unit}."
                    raise FormulaError(f"{fault} Divide it by a value in {unit}, such as 1 [{unit}].", node.span)
            digits = operands[1].constant if operands[1:] else None
            if digits and (digits.denominator > 1 or abs(digits) > MAX_DIGITS):
                raise FormulaError(f"The digits must be a whole number from -{MAX_DIGITS} to {MAX_DIGITS}.", node.span)
    return Kind(_RADIAN if rule in ("angle", "direction") else ONE, bare=bare, inferred=True)


def _sum(node: tree.Sum, terms: Sequence[Kind]) -> Kind:
    shown = _shown(terms)
    absolute = next((term.unit for term in terms if term.unit.offset), None)
    for term, part, sign in zip(terms, node.terms, node.signs, strict=True):
        if absolute and term.bare and not term.zero:
            others = sum(each * (other.temperatures or 0) for each, other in zip(node.signs, terms, strict=True))
            kinds.refuse_bare_step(term, sign, others, absolute, part.span)
        kinds.require_alike(shown, term, part.span if term.bare else node.span)
        if shown.unit.flavour == "angle" and term.bare:
            kinds.refuse_bare_share(term, shown, part.span)
    unit, temperatures = shown.unit, None
    if unit.dimension == KELVIN:
        temperatures = _count_temperatures(node, terms)
        unit = absolute if absolute and temperatures == 1 else unit.difference
    elif absolute:
        pressures = [replace(term, temperatures=1) if term.unit.text in ABSOLUTE else term for term in terms]
        temperatures = _count_temperatures(node, pressures)
        gauges = sum(sign * (term.temperatures or 0) for sign, term in zip(node.signs, pressures, strict=True))
        unit = absolute if gauges == 1 else absolute.difference
    elif unit.flavour == "percent" and any(term.unit.flavour != "percent" for term in terms):
        unit = ONE
    constant = None
    if len(known := [term.constant for term in terms if term.constant is not None]) == len(terms):
        constant = _small(sum((sign * value for sign, value in zip(node.signs, known, strict=True)), Fraction(0)))
    bare = all(term.bare for term in terms)
    spin = shown.spin if all(term.spin == shown.spin for term in terms) else ""
    return Kind(unit, constant=constant, bare=bare, temperatures=temperatures, inferred=shown.inferred, spin=spin)


def _count_temperatures(node: tree.Sum, terms: Sequence[Kind]) -> int | None:
    """A value in kelvin may be either kind. Added to an absolute temperature, it must be a difference."""
    signed = list(zip(node.signs, terms, strict=True))
    count = sum(sign * (term.temperatures or 0) for sign, term in signed)
    unknown = [sign for sign, term in signed if term.temperatures is None and not term.zero]
    if unknown and (not any(term.temperatures for term in terms) or -1 in unknown or count < 0):
        return None
    return count if count >= 0 else None


def _product(node: tree.Product, factors: Sequence[Kind]) -> Kind:
    raised = list(zip(factors, node.powers, strict=True))
    scaled = [(factor, power) for factor, power in raised if not (factor.bare and factor.constant is not None)]
    constant: Fraction | None = Fraction(1)
    for factor, power in raised:
        if constant is None or factor.constant is None or (power < 0 and not factor.constant):
            constant = None
            break
        constant = _small(constant * factor.constant**power)
    if len(scaled) == 1 and scaled[0][1] == 1 and not scaled[0][0].bare and scaled[0][0].unit.flavour != "percent":
        only = scaled[0][0]
        temperatures = 0 if only.temperatures == 0 else None
        unit = si_unit(KELVIN) if only.unit.flavour == "temperature" else only.unit.difference
        return Kind(unit, constant=constant, temperatures=temperatures, inferred=only.inferred)
    sized = [(factor, power) for factor, power in raised if factor.dimension]
    if len(sized) == 1 and sized[0][1] == 1 and sized[0][0].unit.flavour == "plain":
        # A strength over a safety factor is still best shown in the strength's unit.
        only = sized[0][0]
        return Kind(only.unit, temperatures=0 if only.temperatures == 0 else None, inferred=only.inferred)
    dimension = multiply(*((factor.dimension, power) for factor, power in raised))
    kind = replace(_of_dimension(dimension, all(factor.bare for factor in factors)), constant=constant)
    # Power times K/W is a rise in temperature, never a temperature.
    per_something = any(
        power == 1 and not factor.inferred and factor.dimension != KELVIN and KELVIN[0] in factor.dimension
        for factor, power in raised
    )
    return replace(kind, temperatures=0) if dimension == KELVIN and per_something else kind


def _power(base: Kind, exponent: Kind, span: Span) -> Kind:
    power = exponent.constant
    if exponent.dimension:
        raise FormulaError(f"An exponent cannot have a unit, and this one is in {exponent.unit.text}.", span)
    if power is None:
        if base.dimension:
            unit = base.unit.difference.text
            raise FormulaError(f"A value in {unit} needs a fixed exponent. Divide it by 1 [{unit}] first.", span)
        return Kind(bare=base.bare and exponent.bare, inferred=True)
    if abs(power) > MAX_EXPONENT:
        raise FormulaError(f"The exponent is beyond the limit of {MAX_EXPONENT}.", span)
    constant = None
    if number := base.constant:
        if abs((math.log10(abs(number.numerator)) - math.log10(number.denominator)) * power) > MAX_MAGNITUDE:
            raise FormulaError(f"This power is outside the limits of 1e-{MAX_MAGNITUDE} to 1e{MAX_MAGNITUDE}.", span)
        if power.denominator == 1 and _bits(number) * abs(power) < _MAX_CONSTANT_BITS:
            constant = number ** int(power)
    dimension = multiply((base.dimension, power))
    if any(_bits(raised) > 200 for _, raised in dimension):
        raise FormulaError("The power of this unit is beyond any use.", span)
    return replace(_of_dimension(dimension, base.bare and exponent.bare), constant=constant)


def _one_of(options: Sequence[Kind], span: Span) -> Kind:
    """The kind of a value that is one of several, as from `min` or `if`."""
    shown = _shown(options)
    for option in options:
        kinds.require_comparable(shown, option, span)
    zero = all(option.zero for option in options)
    bare = all(option.bare for option in options)
    return replace(shown, constant=Fraction(0) if zero else None, bare=bare, plain_parameter=None)


def _shown(options: Sequence[Kind]) -> Kind:
    """The operand whose unit is best for showing all of them."""
    return min(options, key=lambda kind: (kind.zero, kind.bare, not kind.unit.text, kind.inferred))


def _of_dimension(dimension: Dimension, bare: bool) -> Kind:
    return Kind(si_unit(dimension), bare=bare, inferred=True)


def _attribute(node: tree.Attribute, scope: Scope) -> tuple[Expression, Kind]:
    if node.variable in scope.kinds:
        raise FormulaError(f"{quoted(node.variable)} is not a catalogue choice, so it has no attributes.", node.span)
    if node.variable not in scope.attributes:
        raise scope.unknown(node.variable, node.span)
    attributes = scope.attributes[node.variable]
    if node.attribute not in attributes:
        hint = suggestion(node.attribute, attributes) or f" It has {', '.join(attributes)}."
        raise FormulaError(f"{quoted(node.variable)} has no attribute {quoted(node.attribute)}.{hint}", node.span)
    values = attributes[node.attribute]
    return replace(node, values=values), kind_of_unit(values[0].unit, f"{node.variable}.{node.attribute}")


def _choose_condition(node: tree.If, scope: Scope) -> Expression:
    """`if(c, a, b)` over conditions. The last part is false unless `c` is undefined, and then keeps the whole so."""
    test, then, otherwise = (check_condition(part, scope) for part in tree.children(node))
    if sum(1 for _ in tree.walk(test)) > _MAX_REPEATED_NODES:
        raise FormulaError("The condition of this if is too long. Split the constraint.", node.condition.span)
    opposite = tree.Not(test)
    return tree.Or(
        (tree.And((test, then)), tree.And((opposite, otherwise)), tree.And((test, opposite))), span=node.span
    )


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _small(value: Fraction) -> Fraction | None:
    return value if _bits(value) < _MAX_CONSTANT_BITS else None
