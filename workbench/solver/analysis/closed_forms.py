"""A constraint solved for one variable, such as `v < √(2·g·μ·d)`, where that can be done. For reading, never a proof.

SymPy's general solver can run for ever and cannot be interrupted. So the variable is isolated here by undoing one
operation at a time, which always ends, and SymPy only tidies and prints. Every result is tested against the constraint.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from workbench.formulas import tree
from workbench.formulas.built_in_formulas import formula_of
from workbench.formulas.floats.arrays import evaluate, slack
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.tree import Compare, Expression, Name
from workbench.study.model import Study

MOST_NODES = 120
LONGEST_TEXT = 200
SAMPLES = 64

_SIGNS = {("below", True): "<", ("below", False): "≤", ("above", True): ">", ("above", False): "≥"}
_JUMPING = {name for name, f in FUNCTIONS.items() if any(word in formula_of(f, 1) for word in ("if(", "floor("))}
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def closed_form(study: Study, constraint: str, variable: str) -> str | None:
    """The constraint as a limit on the variable, in SI units. None if it already is one, or has no short form."""
    comparison = _expanded(study, constraint, variable)
    if comparison is None:
        return None
    # A setting's value in one case is read by the constraint, but is not a name in its formula.
    if Name(variable) in (comparison.left, comparison.right) or variable not in tree.names_in(comparison):
        return None
    import sympy

    from workbench.formulas.rigorous.symbolic import to_sympy

    symbols = {name: _symbol(study, name) for name in tree.names_in(comparison)}
    difference = to_sympy(comparison.left, symbols.__getitem__) - to_sympy(comparison.right, symbols.__getitem__)
    for boundary in _isolate(difference, sympy.S.Zero, symbols[variable]):
        side = _holding_side(study, comparison, variable, boundary, symbols)
        text = _printed(boundary) if side else ""
        if side and len(text) <= LONGEST_TEXT:
            has_units = any(isinstance(node, tree.Number) and node.unit.text for node in tree.walk(comparison))
            sign = _SIGNS[side, comparison.relation in ("<", ">")]
            return f"{variable} {sign} {text}{', in SI units' if has_units else ''}"
    return None


def _expanded(study: Study, constraint: str, variable: str) -> Compare | None:
    """The inequality with derived names written out as far as they hide the variable, unless that is too long."""
    comparison, reads = study.constraints[constraint].expression, study.reads(constraint)
    if not isinstance(comparison, Compare) or comparison.relation == "==" or variable not in reads:
        return None
    if len(reads) > MOST_NODES or study.needs_simulator(constraint) or study.variables[variable].catalogue:
        return None
    if study.constraints[constraint].stack == "rss" or not study.unknowns.keys().isdisjoint(reads):
        return None
    written: dict[str, Expression] = {}

    def write_out(node: Expression) -> Expression:
        return written.get(node.id, node) if isinstance(node, Name) else node

    for name in reads:
        if name in study.derived and any(read == variable or read in written for read in study.inputs_of(name)):
            written[name] = tree.rewrite(study.derived[name].expression, write_out)
            if not _is_plain(written[name]):
                return None
    expanded = tree.rewrite(comparison, write_out)
    return expanded if isinstance(expanded, Compare) and _is_plain(expanded) else None


def _is_plain(expression: Expression) -> bool:
    """Short, smooth, and without powers that SymPy would multiply out."""
    nodes = list(tree.walk(expression))
    exponents = [part for node in nodes if isinstance(node, tree.Power) for part in tree.walk(node.exponent)]
    bases = [part for node in nodes if isinstance(node, tree.Power) for part in tree.walk(node.base)]
    return (
        len(nodes) <= MOST_NODES
        and not any(isinstance(node, tree.If | tree.Lookup | tree.Attribute) for node in nodes)
        and not any(isinstance(node, tree.Call) and node.function in _JUMPING for node in nodes)
        and not any(isinstance(node, tree.Power) for node in exponents)
        and sum(isinstance(node, tree.Power) for node in bases) <= 3
        and all(abs(node.value) <= 12 for node in exponents if isinstance(node, tree.Number))
    )


def _symbol(study: Study, name: str) -> Any:
    import sympy

    if name in study.variables:
        positive = _to_si(study, name, float(study.variables[name].low)) >= 0
    else:
        positive = _nominal(study, {}, name) > 0
    return sympy.Symbol(name, positive=True) if positive else sympy.Symbol(name, real=True)


def _isolate(side: Any, other: Any, unknown: Any) -> Iterator[Any]:
    """Candidates for the unknown in `side == other`."""
    import sympy

    if side == unknown:
        yield other
        return
    inverses = {sympy.exp: sympy.log, sympy.log: sympy.exp, sympy.sin: sympy.asin, sympy.cos: sympy.acos}
    inverses |= {sympy.tan: sympy.atan, sympy.asin: sympy.sin, sympy.acos: sympy.cos, sympy.atan: sympy.tan}
    inverses |= {sympy.sinh: sympy.asinh, sympy.cosh: sympy.acosh, sympy.tanh: sympy.atanh}
    if side.is_Add or side.is_Mul:
        constant, rest = side.as_independent(unknown, as_Add=side.is_Add)
        if rest != side:
            yield from _isolate(rest, other - constant if side.is_Add else other / constant, unknown)
        elif side.is_Add and (collected := sympy.collect(side, unknown)).count(unknown) < side.count(unknown):
            yield from _isolate(collected, other, unknown)
        elif side.is_Add:
            yield from _quadratic_roots(side - other, unknown)
    elif side.is_Pow and not side.exp.has(unknown):
        yield from _isolate(side.base, other ** (1 / side.exp), unknown)
        if side.exp.is_even:
            yield from _isolate(side.base, -(other ** (1 / side.exp)), unknown)
    elif side.is_Pow and not side.base.has(unknown):
        yield from _isolate(side.exp, sympy.log(other) / sympy.log(side.base), unknown)
    elif side.func in inverses:
        yield from _isolate(side.args[0], inverses[side.func](other), unknown)


def _quadratic_roots(polynomial: Any, unknown: Any) -> Iterator[Any]:
    import sympy

    a, b = polynomial.coeff(unknown, 2), polynomial.coeff(unknown, 1)
    c = polynomial.as_independent(unknown, as_Add=True)[0]
    if a != 0 and not (a.has(unknown) or b.has(unknown)):
        yield from ((sign * sympy.sqrt(b**2 - 4 * a * c) - b) / (2 * a) for sign in (1, -1))


def _holding_side(
    study: Study, comparison: Compare, variable: str, boundary: Any, symbols: Mapping[str, Any]
) -> str | None:
    """The side of the boundary on which the constraint holds, if it is the same at scattered points of the ranges."""
    import numpy as np

    generator = np.random.default_rng(0)
    sides = {"below", "above"}
    own = study.variables[variable]
    sweep = _to_si(study, variable, 0.0) + own.unit.scale * np.linspace(float(own.low), float(own.high), SAMPLES)
    tested = 0
    for _ in range(8):
        point = {name: generator.uniform(float(v.low), float(v.high)) for name, v in study.variables.items()}
        values = {name: _nominal(study, point, name) for name in symbols}
        try:
            limit = float(boundary.evalf(subs={symbols[name]: value for name, value in values.items()}))
        except (TypeError, ValueError, ArithmeticError):
            continue
        if not math.isfinite(limit):
            continue
        # The two points beside the boundary pin it down, even where it lies outside the variable's range.
        places = np.append(sweep, [limit - 1e-6 * (abs(limit) or 1), limit + 1e-6 * (abs(limit) or 1)])
        room = slack(comparison, {**values, variable: places})
        clear = np.isfinite(room) & ~np.isclose(places, limit, rtol=1e-9, atol=0)
        if clear[-2:].all():
            tested += 1
            sides &= {s for s in sides if ((room > 0) == ((places < limit) == (s == "below")))[clear].all()}
    return sides.pop() if tested and len(sides) == 1 else None


def _nominal(study: Study, point: Mapping[str, float], name: str) -> float:
    """A name's SI value at a point; variables that the point lacks are in the middle of their ranges."""
    values: dict[str, Any] = {}
    for read in study.closure([name]):
        if variable := study.variables.get(read):
            number = point.get(read, float(variable.low + variable.high) / 2)
            values[read] = _to_si(study, read, round(number) if variable.integer else number)
        elif read in study.parameters:
            values[read] = _to_si(study, read, float(study.parameters[read].value))
        else:
            values[read] = evaluate(study.derived[read].expression, values)
    return float(values[name])


def _to_si(study: Study, name: str, number: float) -> float:
    unit = study.unit_of(name)
    return number * unit.scale + float(unit.offset)


def _printed(boundary: Any) -> str:
    import sympy

    printer = sympy.StrPrinter({"full_prec": False})
    printer._as_ordered_terms = lambda total, order=None: sorted(
        total.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign()
    )
    text: str = printer.doprint(_merge_roots(boundary))
    text = re.sub(r"\*\*(\d+)\b(?!\.)", lambda match: match[1].translate(_POWERS), text)
    for pattern, printed in ((r"\bsqrt\(", "√("), (r"\blog\(", "ln("), (r"\bpi\b", "π"), (r"\*\*", "^"), (r"\*", "·")):
        text = re.sub(pattern, printed, text)
    return text.replace("-", "−")


def _merge_roots(boundary: Any) -> Any:
    """Undo SymPy's habit of giving each factor its own root sign, and write long fractions as decimals."""
    import sympy

    long = [number for number in boundary.atoms(sympy.Rational) if number.q > 12]
    boundary = boundary.xreplace({number: sympy.Float(number, 6) for number in long})
    if boundary.is_Mul:
        roots = [factor for factor in boundary.args if factor.is_Pow and abs(factor.exp) == sympy.S.Half]
        if len(roots) > 1:
            root = sympy.Pow(sympy.Mul(*[factor**2 for factor in roots]), sympy.S.Half, evaluate=False)
            rest = [factor for factor in boundary.args if factor not in roots]
            return sympy.Mul(*rest, root, evaluate=False) if rest else root
    return boundary
