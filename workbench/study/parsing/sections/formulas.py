"""Derived values, constraints, unchecked requirements, the objective and the cost."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from workbench.formulas import kinds, tree, turns
from workbench.formulas.dimensions import check_condition, check_value
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.kinds import Kind
from workbench.formulas.quantity import Unit
from workbench.formulas.tree import Expression
from workbench.formulas.unit_text.units import parse_quantity, parse_unit
from workbench.formulas.writing_out.expansion import MemberFormula
from workbench.study.model import NOMINAL, Constraint, Derived, Severity, Source, StudyObjective, Unchecked
from workbench.study.parsing.fields import Fields
from workbench.study.scope import StudyScope
from workbench.study.stacks import comparisons_of

SEVERITIES: tuple[Severity, ...] = ("fatal", "critical", "advisory")
STACKS: tuple[Literal["worst", "rss"], ...] = ("worst", "rss")


def read_formula(entry: Fields, key: str, scope: StudyScope) -> MemberFormula:
    """The formula under a key that must be there, written out for this member. Its units are not yet checked."""
    return entry.read(key, lambda text: scope.formulas.read(text, entry.bindings, entry.count))


def parse_derived(entry: Fields, scope: StudyScope) -> MemberFormula:
    """The first half of reading a derived value, which tells what it reads and so when it can be checked."""
    entry.expect("formula", "unit", "text", short="formula")
    return read_formula(entry, "formula", scope)


def check_derived(
    entry: Fields, parsed: MemberFormula, scope: StudyScope, key: str = "formula"
) -> tuple[Derived, Kind]:
    """The second half, once the scope has all that it reads. A declared unit must fit the formula's."""
    expression, kind = entry.read(key, lambda _: parsed.checked(check_value, scope))
    if entry.has("unit"):
        expression, kind = turns.for_unit(expression, kind, entry.read("unit", parse_unit))
        kind = entry.read("unit", lambda text: _declare(entry.name, kind, parse_unit(text)))
    derived = Derived(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        formula=parsed.text,
        expression=expression,
        unit=kind.unit,
    )
    return derived, kind


def read_objective(entry: Fields, scope: StudyScope) -> StudyObjective:
    """Exactly one of `minimise` and `maximise`, in either spelling, with its formula checked."""
    senses = ("minimise", "maximise", "minimize", "maximize")
    entry.expect(*senses, "unit", "text")
    given = [key for key in senses if entry.has(key)]
    if len(given) != 1:
        raise entry.error("Give one of 'minimise' and 'maximise', with a formula.")
    measure, _ = check_derived(entry, read_formula(entry, given[0], scope), scope, given[0])
    return StudyObjective("minimise" if given[0].startswith("min") else "maximise", measure)


def read_constraint(
    entry: Fields, scope: StudyScope, cases: Collection[str], requirements: Collection[str]
) -> Constraint:
    """Its assertion, checked as a condition. `cases` and `requirements` are the names that it may refer to."""
    keys = ("assert", "text", "owner", "severity", "tolerance", "stack", "cases", "after", "source")
    entry.expect(*keys, short="assert")
    if not entry.has("assert"):
        raise entry.error("'assert' is missing. A requirement with no formula belongs under 'unchecked'.", "assert")
    parsed = read_formula(entry, "assert", scope)
    expression = entry.read("assert", lambda _: parsed.checked(check_condition, scope))
    tolerance, relative = entry.optional("tolerance", lambda text: _tolerance(text, expression)) or (None, False)
    stack = entry.one_of("stack", STACKS, "worst")
    if stack == "rss" and any(each.relation == "==" for each in comparisons_of(expression)):
        raise entry.error("A root sum of squares needs limits. Write low <= value <= high in place of ==.", "stack")
    return Constraint(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        assertion=parsed.text,
        expression=expression,
        owner=entry.text("owner"),
        severity=entry.one_of("severity", SEVERITIES, "critical"),
        tolerance=tolerance,
        relative_tolerance=relative,
        cases=entry.names("cases", (NOMINAL, *cases), "a case"),
        after=entry.names("after", requirements, "a requirement"),
        source=_source(entry),
        stack=stack,
    )


def read_unchecked(entry: Fields, requirements: Collection[str]) -> Unchecked:
    """A requirement in words, which must have a text. `requirements` are the names that it may come after."""
    entry.expect("text", "owner", "severity", "reason", "after", "source", short="text")
    return Unchecked(
        name=entry.name,
        text=entry.read("text", str),
        place=entry.place,
        owner=entry.text("owner"),
        severity=entry.one_of("severity", SEVERITIES, "critical"),
        reason=entry.text("reason"),
        after=entry.names("after", requirements, "a requirement"),
        source=_source(entry),
    )


def _declare(name: str, found: Kind, unit: Unit) -> Kind:
    declared = kinds.kind_of_unit(unit, name)
    if found.dimension != unit.dimension and not found.zero:
        raise FormulaError(f"The formula gives {found.unit.text or 'no unit'}, which cannot be shown in {unit.text}.")
    kinds.require_alike(found, declared, (0, 0))
    kinds.require_same_temperature_scale(found, declared, (0, 0))
    if unit.flavour == "angle":
        kinds.refuse_bare_share(found, declared, (0, 0))
    return replace(declared, temperatures=found.temperatures) if declared.temperatures is None else declared


def _tolerance(text: str, expression: Expression) -> tuple[Expression, bool]:
    given = parse_quantity(text.removeprefix("±"))
    units = [node.unit for node in tree.walk(expression) if isinstance(node, tree.Compare) and node.relation == "=="]
    if not units:
        raise FormulaError("'tolerance' applies to ==, and this assertion has none. Put the margin in its limit.")
    if given.number < 0:
        raise FormulaError("A tolerance cannot be negative.")
    relative = given.unit.flavour == "percent" and all(unit.flavour != "percent" for unit in units)
    for unit in units if given.number and not relative else ():
        if unit.dimension != given.unit.dimension or (not given.unit.text and unit.scale != 1):
            wanted = f"in {unit.difference.text}" if unit.text else "without a unit"
            raise FormulaError(f"Give the tolerance {wanted}, or as a share in %.")
    step, *others = {turns.counted_like(given.unit.difference, kinds.kind_of_unit(unit)) for unit in units}
    if others:
        raise FormulaError("One equality here is in turns and another is not. Give each a constraint of its own.")
    return tree.Number(given.number, step), relative


def _source(entry: Fields) -> Source | None:
    if not entry.has("source"):
        return None
    source = entry.inner(entry.values["source"])
    source.expect("document", "quote", "start", "end", "model", "prompt_hash", short="document")
    start, end = source.optional("start", _position), source.optional("end", _position)
    return Source(
        source.text("document"), source.text("quote"), start, end, source.text("model"), source.text("prompt_hash")
    )


def _position(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 12):
        raise FormulaError(f"{quoted(text)} is not a position in a document.")
    return int(text)
