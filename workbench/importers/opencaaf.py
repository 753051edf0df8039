"""OpenCAAF harness files. Their assertions are Python, which is translated and never run."""

from __future__ import annotations

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass

from workbench.editing.yaml_text.document import Value
from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text
from workbench.formulas.dimensions import Scope, check_condition
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.kinds import Kind
from workbench.formulas.printer import to_text
from workbench.formulas.reading import parse
from workbench.formulas.unit_text.units import parse_quantity
from workbench.importers.results import Entries, Imported, identifier
from workbench.study.errors import Fault, StudyError, refusal
from workbench.study.parsing.fields import Fields, collecting
from workbench.study.parsing.nodes import Items, Pairs, compose

_MAX_LENGTH = 10_000
_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.And: "and",
    ast.Or: "or",
    ast.USub: "-",
    ast.UAdd: "+",
    ast.Not: "not ",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_SEVERITIES = {"fatal": "fatal", "warning": "advisory", "info": "advisory", "advisory": "advisory"}


@dataclass(frozen=True, slots=True)
class Harness:
    file: str
    constraints: Entries
    unchecked: Entries
    names: tuple[str, ...]
    """What the assertions read. The file gives none of them a value or a range."""
    targets: frozenset[str]
    """The names that its rules aim at, which are probably the variables."""
    skipped: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class GivenInput:
    """A value makes a parameter, a range a variable, and both a negotiable parameter."""

    value: str = ""
    low: str = ""
    high: str = ""


def read_harness(text: str, file: str) -> Harness:
    """The rules of a harness, translated. Raises StudyError."""
    faults = list[Fault]()
    root = compose(text, file, faults)
    rules = root.values.get("rules") if isinstance(root, Pairs) else None
    if not isinstance(rules, Items) or not rules.items:
        raise refusal(
            "", "This is not an OpenCAAF harness: it has no list of 'rules'. A study is opened, not imported.", file
        )
    constraints: Entries = {}
    unchecked: Entries = {}
    names: dict[str, None] = {}
    targets, skipped, keys = set(), [], set[str]()
    for node in rules.items:
        with collecting(faults):
            rule = Fields(file, node.line, "rules", "", "rule", node, node.values if isinstance(node, Pairs) else {})
            if (name := rule.read("id", str)) in constraints or name in unchecked:
                raise rule.error(f"The id {quoted(name)} is given twice.", "id")
            fields: dict[str, Value] = {
                "text": rule.text("description"),
                "severity": _SEVERITIES.get(rule.text("severity").lower(), ""),
            }
            targets.add(identifier(rule.text("target_field")))
            keys |= rule.values.keys() - {"id", "description", "severity", "assertion", "target_field"}
            try:
                expression = _translate(rule.text("assertion"))
            except FormulaError as error:
                unchecked[name] = {**fields, "text": fields["text"] or name, "reason": error.message}
                skipped.append(f"line {node.line}: {name} stays unchecked. {error.message}")
            else:
                constraints[name] = {"assert": to_text(expression), **fields}
                names |= dict.fromkeys(tree.names_in(expression))
    if faults:
        raise StudyError(faults)
    skipped += [f"Each rule's '{key}': only its assertion is checked." for key in sorted(keys)]
    return Harness(file, constraints, unchecked, tuple(names), frozenset(targets & names.keys()), tuple(skipped))


def import_harness(harness: Harness, given: Mapping[str, GivenInput]) -> Imported:
    faults = [
        Fault(harness.file, 0, n, f"No rule reads it.{suggestion(n, harness.names)}")
        for n in given
        if n not in harness.names
    ]
    if missing := [name for name in harness.names if given.get(name, GivenInput()) == GivenInput()]:
        cause = f"The file holds no values or ranges. Give a value or a range for each of: {', '.join(missing)}."
        faults.append(Fault(harness.file, 0, "", cause, incomplete=True))
    sections: dict[str, Entries] = {"parameters": {}, "variables": {}}
    for name in (name for name in harness.names if name not in missing):
        try:
            sections["parameters" if given[name].value else "variables"][name] = _entry(given[name])
        except FormulaError as error:
            faults.append(Fault(harness.file, 0, name, error.message))
    if harness.constraints and not faults and not sections["variables"]:
        faults.append(Fault(harness.file, 0, "", "At least one name must be a variable: give it a range and no value."))
    if faults:
        raise StudyError(faults)
    note = "The rules hold their own unit conversions, so values stay plain numbers, and a unit is kept as a remark."
    return Imported(
        sections | {"constraints": harness.constraints, "unchecked": harness.unchecked}, harness.skipped, (note,)
    )


def _entry(given: GivenInput) -> dict[str, Value]:
    value, low, high = (parse_quantity(text) if text else None for text in (given.value, given.low, given.high))
    units = {each.unit.text for each in (value, low, high) if each} - {""}
    if len(units) > 1:
        raise FormulaError("Give its numbers in one unit: the one that the rules expect.")
    if (low is None) != (high is None) or (low and high and low.number > high.number):
        raise FormulaError("A range needs a low end, then a high end.")
    ends = [decimal_text(end.number) for end in (low, high) if end]
    text = f"In {units.pop()}." if units else ""
    return (
        {"value": decimal_text(value.number), "negotiable": ends, "text": text}
        if value
        else {"range": ends, "text": text}
    )


def _translate(assertion: str) -> tree.Expression:
    if not 0 < len(assertion) <= _MAX_LENGTH:
        raise FormulaError("Its assertion is too long." if assertion else "It has no assertion.")
    try:
        expression = parse(_formula(ast.parse(f"({assertion})", mode="eval").body))
    except (SyntaxError, RecursionError, MemoryError):
        raise FormulaError(f"Its assertion cannot be read: {assertion}") from None
    check_condition(expression, Scope(dict.fromkeys(tree.names_in(expression), Kind())))
    return expression


def _formula(node: ast.expr) -> str:
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return repr(number)
        case ast.Call(ast.Attribute(ast.Name("input"), "get"), [ast.Constant(str(name)), *_]) | ast.Subscript(
            ast.Name("input"), ast.Constant(str(name))
        ):
            return identifier(name)
        case ast.Attribute(ast.Name("math"), "pi" | "e" as constant):
            return "pi" if constant == "pi" else "exp(1)"
        case ast.BinOp(ast.Constant(math.e), ast.Pow(), exponent):
            return f"exp({_formula(exponent)})"
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            # A run of products, or of sums, needs no brackets on its left.
            alike = isinstance(left, ast.BinOp) and any({type(left.op), type(sign)} <= run for run in _RUNS)
            return f"{_formula(left) if alike else f'({_formula(left)})'} {_SIGNS[type(sign)]} ({_formula(right)})"
        case ast.UnaryOp(unary, operand) if type(unary) in _SIGNS:
            return f"{_SIGNS[type(unary)]}({_formula(operand)})"
        case ast.BoolOp(joint, parts):
            return f" {_SIGNS[type(joint)]} ".join(f"({_formula(part)})" for part in parts)
        case ast.Compare(left, relations, rights) if all(type(relation) in _SIGNS for relation in relations):
            links = (f" {_SIGNS[type(r)]} ({_formula(right)})" for r, right in zip(relations, rights, strict=True))
            return f"({_formula(left)}){''.join(links)}"
        case ast.IfExp(test, then, otherwise):
            return f"if({_formula(test)}, {_formula(then)}, {_formula(otherwise)})"
        case ast.Call(ast.Name(function) | ast.Attribute(ast.Name("math"), function), arguments, []):
            # Python's `round` takes halves to the even number, and ours away from zero.
            if (function := "ln" if function == "log" else function) in tree.FUNCTIONS and function != "round":
                return f"{function}({', '.join(map(_formula, arguments))})"
    raise FormulaError(f"Its assertion uses {quoted(ast.unparse(node))}, which is not part of a formula.")


_RUNS: tuple[set[type[ast.AST]], ...] = ({ast.Add, ast.Sub}, {ast.Mult, ast.Div})
