"""Write a tree as a formula that parses back to it, with one spelling for each meaning."""

from __future__ import annotations

from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text, is_decimal
from workbench.formulas.tree import Expression

_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)


def to_text(node: Expression) -> str:
    """The formula's text, with only the brackets that it needs. The tolerance of an equality is not written."""
    return _write(node)[0]


def _operand(node: Expression, level: int) -> str:
    text, own = _write(node)
    return text if own >= level else f"({text})"


def _write(node: Expression) -> tuple[str, int]:
    match node:
        case tree.Number(value, unit):
            suffix = f" [{unit.text}]" if unit.text else ""
            if not is_decimal(value):
                return f"{value.numerator}{suffix} / {value.denominator}", _PRODUCT
            return decimal_text(value) + suffix, _SIGN if value < 0 else _ATOM
        case tree.Pi():
            return "pi", _ATOM
        case tree.Name(name):
            return name, _ATOM
        case tree.Attribute(variable, attribute):
            return f"{variable}.{attribute}", _ATOM
        case tree.Negate(operand):
            return "-" + _operand(operand, _ATOM + 1 if isinstance(operand, tree.Number) else _POWER), _SIGN
        case tree.Sum(terms, signs):
            text = "".join(
                f" {'+' if s > 0 else '-'} {_operand(t, _PRODUCT)}" for t, s in zip(terms, signs, strict=True)
            )
            return text[3:] if signs[0] > 0 else "0" + text, _SUM
        case tree.Product(parts, powers):
            text = "".join(f" {'*' if p > 0 else '/'} {_operand(f, _SIGN)}" for f, p in zip(parts, powers, strict=True))
            return text[3:] if powers[0] > 0 else "1" + text, _PRODUCT
        case tree.Power(base, exponent):
            return f"{_operand(base, _ATOM)}^{_operand(exponent, _SIGN)}", _POWER
        case tree.Call(function, arguments):
            return f"{function}({', '.join(map(to_text, arguments))})", _ATOM
        case tree.Lookup(table, arguments):
            return f"{table.name}({', '.join(map(to_text, arguments))})", _ATOM
        case tree.If():
            return f"if({', '.join(map(to_text, tree.children(node)))})", _ATOM
        case tree.Compare(relation, left, right):
            return f"{_operand(left, _SUM)} {relation} {_operand(right, _SUM)}", _COMPARE
        case tree.Not(operand):
            return f"not {_operand(operand, _NOT)}", _NOT
        case tree.And(parts):
            return " and ".join(_operand(part, _NOT) for part in parts), _AND
        case tree.Or(parts):
            return " or ".join(_operand(part, _AND) for part in parts), _OR
