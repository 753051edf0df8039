"""A formula with its names' symbols in their place, to be typeset. It is never worked out."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from workbench.formulas import templates, tree
from workbench.study.model import Study
from workbench.study.section_names import NAMED_IN_FORMULAS

_Node = TypeVar("_Node", bound=tree.Node)
_NAMING: dict[type, str] = {tree.Name: "id", tree.Attribute: "variable", templates.Indexed: "family"}


def with_symbols(formula: _Node, study: Study, local: Collection[str] = ()) -> _Node:
    """`local` are the formula's own arguments and indices."""
    symbols = study.remembered(_symbols)

    def changed(part: Any) -> Any:
        if type(part) is tuple:
            return tuple(map(changed, part))
        if not isinstance(part, tree.Node | templates.Clause) or not is_dataclass(part):
            return part
        parts = {each.name: changed(getattr(part, each.name)) for each in fields(part)}
        if (field := _NAMING.get(type(part))) and parts[field] not in local:
            name, bracket, members = parts[field].partition("[")
            parts[field] = symbols.get(name, name) + bracket + members
        return replace(part, **parts)

    return changed(formula) if symbols else formula


def symbol_of(study: Study, name: str) -> str:
    """What stands for a name in typeset formulas."""
    return study.remembered(_symbols).get(name, name)


def _symbols(study: Study) -> dict[str, str]:
    return {
        name.partition("[")[0]: remarks.symbol
        for (section, name), remarks in study.remarks.items()
        if remarks.symbol and section in NAMED_IN_FORMULAS
    }
