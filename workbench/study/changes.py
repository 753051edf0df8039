"""Changes that lie over a study without editing its file: what a relaxation is made of."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, cast

from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text, show_exact
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.printer import to_text
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.tree import Expression, Number
from workbench.study.doubts import require_plain_value
from workbench.study.errors import refusal
from workbench.study.keys import names_meant
from workbench.study.model import Constraint, Study, Variable
from workbench.study.settings import with_settings
from workbench.study.tolerances import tolerance_range, tolerance_unit, with_chosen_tolerance, with_tolerance
from workbench.study.values import quantity_in

TermKind = Literal["parameter", "limit", "range_low", "range_high", "waive", "free", "tolerance", "per_case"]
_SUFFIXES = {
    "range_low": "low",
    "range_high": "high",
    **{kind: kind for kind in ("waive", "free", "tolerance", "per_case")},
}
_KEY = re.compile(r"(.+):(?:(low|high|waive|free|tolerance|per_case)|limit([1-9][0-9]{0,5})?)", re.DOTALL)
_LIFTED = "§"  # no identifier holds it, so a lifted term's name cannot clash


@dataclass(frozen=True, slots=True, order=True)
class Term:
    """Something that can be negotiated. `target` is a parameter, a constraint or a variable, as `kind` requires."""

    kind: TermKind
    target: str
    index: int = 0
    """Which of a constraint's inline limits, counted from the left."""

    @property
    def has_value(self) -> bool:
        """Whether a change to it comes with a number. Waiving, freeing and varying by case do not."""
        return self.kind not in ("waive", "free", "per_case")

    @property
    def key(self) -> str:
        """As typed in `relax`, such as `budget`, `band:limit2`, `width:high`, `style:waive` or `bore:tolerance`."""
        if self.kind == "parameter":
            return self.target
        return f"{self.target}:{_SUFFIXES.get(self.kind) or 'limit' + (str(self.index + 1) if self.index else '')}"


@dataclass(frozen=True, slots=True)
class Change:
    """A term's new value. Nothing is checked until `apply_changes`."""

    term: Term
    value: Fraction | None = None
    """In `term_unit`. None for waiving a constraint, freeing a parameter or letting a variable vary by case."""


def inline_limits(constraint: Constraint) -> tuple[Number, ...]:
    """The numbers that are a whole side of a comparison, outside any `if`, from left to right."""
    found: dict[tree.Span, Number] = {}
    waiting = [constraint.expression]
    while waiting:
        node = waiting.pop()
        if isinstance(node, tree.Compare):
            for side in (node.left, node.right):
                if isinstance(side, Number) and side.span[0] < side.span[1]:
                    # A bare 0 stands for zero in the other side's unit.
                    unit = side.unit if side.unit.text or side.value else node.unit.difference
                    found[side.span] = replace(side, unit=unit)
        elif any(node.span):  # a node with no text of its own was made from an if
            waiting += tree.children(node)
    return tuple(found[span] for span in sorted(found))


def terms_of(study: Study, constraints: Iterable[str]) -> tuple[Term, ...]:
    """The negotiable parameters and tolerances that the constraints rest on, then the non-fatal ones' inline limits."""
    entries = [study.constraints[name] for name in constraints]
    read = set(study.closure(name for entry in entries for name in tree.names_in(entry.expression)))
    parameters = [Term("parameter", n) for n, each in study.parameters.items() if each.negotiable and n in read]
    tolerances = [Term("tolerance", n) for n, each in study.tolerances.items() if each.finest and n in read]
    limits = [
        Term("limit", entry.name, index)
        for entry in entries
        if entry.severity != "fatal"
        for index in range(len(inline_limits(entry)))
    ]
    return (*parameters, *tolerances, *limits)


def term_value(study: Study, term: Term) -> Fraction | None:
    """Its present value in `term_unit`: for a tolerance, the ± amount. None if it has none, or has been freed."""
    match term.kind:
        case "parameter":
            return study.parameters[term.target].value if term.target in study.parameters else None
        case "limit":
            return _limit(study, term).value
        case "range_low":
            return study.variables[term.target].low
        case "range_high":
            return study.variables[term.target].high
        case "tolerance":
            return tolerance_range(study, term.target)[1]
    return None


def term_unit(study: Study, term: Term) -> Unit:
    """The unit of the term's numbers. Raises StudyError for a limit that its constraint does not have."""
    if term.kind == "waive":
        return ONE
    if term.kind == "tolerance":
        return tolerance_unit(study, term.target)
    return _limit(study, term).unit if term.kind == "limit" else study.unit_of(term.target)


def term_owner(study: Study, term: Term) -> str:
    """The owner of its constraint or parameter. Empty if none is named, as for anything about a variable."""
    if term.kind in ("limit", "waive"):
        return study.constraints[term.target].owner
    return study.parameters[term.target].owner if term.target in study.parameters else ""


def describe_term(study: Study, term: Term) -> str:
    """A phrase with identifiers, such as "the limit of noise", even for a term that the study no longer has."""
    if term.kind == "limit":
        several = term.target in study.constraints and len(inline_limits(study.constraints[term.target])) > 1
        return f"limit {term.index + 1} of {term.target}" if several else f"the limit of {term.target}"
    if term.kind in ("range_low", "range_high"):
        return f"the {'lower' if term.kind == 'range_low' else 'upper'} end of {term.target}'s range"
    return f"the tolerance of {term.target}" if term.kind == "tolerance" else term.target


def describe_change(study: Study, change: Change) -> str:
    """One phrase, such as "Raise budget from 1200 to 2250". `study` is the one before the change."""
    term = change.term
    if term.kind == "waive":
        return f"Waive {term.target}"
    if term.kind == "per_case":
        return f"Let {term.target} vary by case"
    before, unit = term_value(study, term), term_unit(study, term)
    if change.value is None:
        return f"Make {term.target} a design variable"
    if before is None or before == change.value:
        return f"Set {describe_term(study, term)} to {show_exact(change.value, unit)}"
    verb = "Raise" if change.value > before else "Tighten" if term.kind == "tolerance" else "Lower"
    return f"{verb} {describe_term(study, term)} from {show_exact(before, unit)} to {show_exact(change.value, unit)}"


def term_fingerprint(study: Study, term: Term) -> str:
    """A hash of the term as the file defines it, which layout and comments leave alone. Empty if it is gone."""
    facts: tuple[object, ...]
    if term.kind in ("limit", "waive") and (constraint := study.constraints.get(term.target)):
        facts = (to_text(constraint.expression), constraint.severity, constraint.owner, *constraint.cases)
    elif term.kind in ("parameter", "free") and (parameter := study.parameters.get(term.target)):
        facts = (parameter.value, *_meaning(parameter.unit), parameter.owner, *(parameter.negotiable or ()))
    elif term.kind in ("range_low", "range_high", "per_case") and (variable := study.variables.get(term.target)):
        facts = (variable.low, variable.high, *_meaning(variable.unit), variable.integer, *variable.choices)
    elif term.kind == "tolerance" and (band := study.tolerances.get(term.target)):
        facts = (band.low, band.high, band.finest, *_meaning(term_unit(study, term)), term_owner(study, term))
    else:
        return ""
    return hashlib.sha256("\n".join(map(str, facts)).encode()).hexdigest()


def parse_change(study: Study, text: str, *, bare: bool = True) -> Change:
    """Read `KEY=VALUE`, or a key alone to waive or free. A constraint's name stands for its only inline limit."""
    key, _, written = (part.strip() for part in text.rpartition("=")) if "=" in text else (text.strip(), "", "")
    term = _parse_term(study, key)
    _require_negotiable(study, term)
    if not term.has_value:
        if written:
            raise refusal(text, f"Write {term.key} alone, with no value.")
        return Change(term)
    if not written:
        raise refusal(text, "A value is missing. Write NAME=VALUE.")
    unit = term_unit(study, term)
    require_plain_value(study, term.target, written, None if term.kind == "parameter" else unit)
    try:
        change = Change(term, quantity_in(unit, written.removeprefix("±"), bare=bare).to(unit))
    except FormulaError as error:
        raise refusal(text, error.message) from None
    apply_changes(study, [change])
    return change


def parse_changes(study: Study, text: str, *, bare: bool = True) -> list[Change]:
    """As `parse_change`, where a family's name stands for each of its members."""
    key, sign, value = text.rpartition("=") if "=" in text else (text, "", "")
    target = found[1] if (found := _KEY.fullmatch(key.strip())) else key.strip()
    members = names_meant(study, target, "parameters", "variables", "constraints")
    return [parse_change(study, name + key.strip()[len(target) :] + sign + value, bare=bare) for name in members]


def apply_changes(study: Study, changes: Iterable[Change]) -> Study:
    """The study under these changes. Raises StudyError for one that the study does not permit."""
    for change in changes:
        _require_negotiable(study, change.term)
        study = _apply(study, change)
    return study


def lift(study: Study, term: Term, low: Fraction, high: Fraction) -> tuple[Study, str]:
    """Make a parameter, a tolerance or an inline limit a variable over `[low, high]`, for the solver to choose."""
    if term.kind == "parameter":
        parameter = study.parameters[term.target]
        variable = Variable(
            name=parameter.name,
            text=parameter.text,
            place=parameter.place,
            low=low,
            high=high,
            unit=parameter.unit,
            start=min(max(parameter.value, low), high),
            tolerance=parameter.tolerance,
        )
        study = replace(study, parameters={n: p for n, p in study.parameters.items() if n != term.target})
    elif term.kind == "limit":
        limit, constraint = _limit(study, term), study.constraints[term.target]
        start = min(max(limit.value, low), high)
        variable = Variable(name=_LIFTED + term.key, low=low, high=high, unit=limit.unit, start=start)
        expression = tree.rewrite(
            constraint.expression,
            lambda n: tree.Name(variable.name, span=n.span) if isinstance(n, Number) and n.span == limit.span else n,
        )
        study = _with_constraint(study, replace(constraint, expression=expression))
    elif term.kind == "tolerance":
        variable = Variable(name=_LIFTED + term.key, low=low, high=high, unit=term_unit(study, term), start=high)
        study = with_chosen_tolerance(study, term.target, variable)
    else:
        raise ValueError(f"{term.key} has no value to choose")
    return replace(study, variables={**study.variables, variable.name: variable}), variable.name


def _parse_term(study: Study, key: str) -> Term:
    if key in study.parameters:
        return Term("parameter", key)
    if key in study.constraints:
        if len(inline_limits(study.constraints[key])) > 1:
            raise refusal(key, f"It has several limits. Write {key}:limit1 or {key}:limit2, counting from the left.")
        return Term("limit", key)
    if found := _KEY.fullmatch(key):
        kinds = {suffix: kind for kind, suffix in _SUFFIXES.items()}
        return Term(cast(TermKind, kinds.get(found[2], "limit")), found[1], int(found[3] or 1) - 1)
    if key in study.variables:
        raise refusal(key, f"This is a variable. To widen its range, write {key}:low or {key}:high.")
    hint = suggestion(key, [*study.parameters, *study.constraints])
    raise refusal("", f"{quoted(key)} is not a parameter or a constraint of this study.{hint}")


def _require_negotiable(study: Study, term: Term) -> None:
    cause = ""
    if term.kind in ("parameter", "free"):
        if term.target not in study.parameters:
            cause = "There is no such parameter."
        elif not study.parameters[term.target].negotiable:
            cause = "This parameter is a fact: the study gives it no negotiable range."
    elif term.kind in ("limit", "waive"):
        if term.target not in study.constraints:
            cause = "There is no such constraint."
        elif study.constraints[term.target].severity == "fatal":
            cause = "This constraint is fatal, so it cannot be waived or relaxed."
        elif term.kind == "limit" and _find_limit(study, term) is None:
            cause = "The constraint has no such limit written as a number. Change one of its parameters."
    elif term.kind == "tolerance":
        if term.target not in study.tolerances or not study.tolerances[term.target].finest:
            cause = "The study gives it no tolerance with a 'finest' value, so there is none to tighten."
    elif term.target in study.unknowns:
        cause = "The range of an unknown only says where to look for its value. It is no way out."
    elif term.target not in study.variables:
        cause = "There is no such variable."
    elif setting := study.variables[term.target].setting:
        cause = f"This is the value of {setting} in one case. Change {setting} itself."
    elif term.kind == "per_case":
        cause = "" if study.cases else "The study has no operating cases."
    elif study.variables[term.target].choices or study.variables[term.target].labels:
        cause = "This variable has choices, not a range."
    if cause:
        raise refusal(term.key, cause)


def _apply(study: Study, change: Change) -> Study:
    term, value = change.term, change.value
    if term.kind == "waive":
        return _with_constraint(study, replace(study.constraints[term.target], waived=True))
    if term.kind == "per_case":
        return with_settings(study, [term.target])
    if term.kind in ("parameter", "free"):
        parameter = study.parameters[term.target]
        low, high = cast(tuple[Fraction, Fraction], parameter.negotiable)
        if term.kind == "free":
            return lift(study, Term("parameter", term.target), low, high)[0]
        if value is None or not low <= value <= high:
            raise refusal(
                term.key, f"It is negotiable only from {show_exact(low)} to {show_exact(high, parameter.unit)}."
            )
        changed = replace(parameter, quantity=Quantity(value, parameter.unit))
        return replace(study, parameters={**study.parameters, term.target: changed})
    if value is None:
        raise refusal(term.key, "A value is missing.")
    if term.kind == "limit":
        return _with_constraint(study, _with_limit(study.constraints[term.target], _limit(study, term), value))
    if term.kind == "tolerance":
        finest, present = tolerance_range(study, term.target)
        if not finest <= value <= present:
            span = f"from {show_exact(finest)} to {show_exact(present, term_unit(study, term))}"
            raise refusal(term.key, f"It can be tightened to a ± amount {span}.")
        return with_tolerance(study, term.target, value)
    widened = {name: _with_end(study.variables[name], term, value) for name in study.in_cases(term.target)}
    return replace(study, variables={**study.variables, **widened})


def _with_end(variable: Variable, term: Term, value: Fraction) -> Variable:
    variable = replace(variable, low=value) if term.kind == "range_low" else replace(variable, high=value)
    if variable.low > variable.high or (variable.integer and value.denominator != 1):
        raise refusal(term.key, "The range must run from low to high, between whole numbers for an integer.")
    return replace(variable, start=None if variable.start is None else variable.nearest(variable.start))


def _with_limit(constraint: Constraint, limit: Number, value: Fraction) -> Constraint:
    """Change the number in the text and the tree alike, and keep every span true."""
    start, end = limit.span
    written = decimal_text(value) + (f" [{limit.unit.text}]" if limit.unit.text else "")
    growth = len(written) - (end - start)

    def change(node: Expression) -> Expression:
        if isinstance(node, Number) and node.span == limit.span:
            node = replace(limit, value=value)
        first, last = (position + growth if position >= end else position for position in node.span)
        return replace(node, span=(first, last))

    assertion = constraint.assertion[:start] + written + constraint.assertion[end:]
    return replace(constraint, assertion=assertion, expression=tree.rewrite(constraint.expression, change))


def _with_constraint(study: Study, constraint: Constraint) -> Study:
    return replace(study, constraints={**study.constraints, constraint.name: constraint})


def _find_limit(study: Study, term: Term) -> Number | None:
    """A limit keeps its index while others of its constraint are lifted."""
    constraint = study.constraints[term.target]
    index = term.index - sum(_LIFTED + Term("limit", term.target, i).key in study.variables for i in range(term.index))
    limits = inline_limits(constraint)
    return limits[index] if 0 <= index < len(limits) else None


def _limit(study: Study, term: Term) -> Number:
    if (limit := _find_limit(study, term)) is None:
        raise refusal(term.key, "The constraint has no such limit written as a number.")
    return limit


def _meaning(unit: Unit) -> tuple[object, ...]:
    return (unit.factor, unit.pi_power, unit.offset, *(f"{base}^{power}" for base, power in unit.dimension))
