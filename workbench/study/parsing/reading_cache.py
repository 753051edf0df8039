"""What one reading of a study keeps for the next, so that only edited formulas, and what they bear on, are read again.

Only two pure steps are ever skipped: parsing a text under the same definitions, and checking a tree against the same
units. Every field is still taken from the present text, and a fault is never kept.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TypeVar, cast

from workbench.formulas.dimensions import Scope
from workbench.formulas.reading import Formulas
from workbench.formulas.templates import Bindings, StudyDefinitions
from workbench.formulas.tree import Expression, names_in
from workbench.formulas.writing_out.expansion import MemberFormula
from workbench.formulas.writing_out.indices import MAX_STUDY_STEPS
from workbench.study.parsing.fields import Fields
from workbench.study.parsing.nodes import Items, Node, TextNode

_Checked = TypeVar("_Checked")
_DEFINING = ("sets", "functions", "tables")
_NO_BINDINGS: Bindings = MappingProxyType({})


@dataclass(slots=True)
class _Kept(MemberFormula):
    steps: int = 0
    names: tuple[str, ...] = ()
    outcome: tuple[object, object] | None = None
    """What its last check rested on, and what that gave."""

    def checked(self, check: Callable[[Expression, Scope], _Checked], scope: Scope) -> _Checked:
        basis = check, [scope.kinds.get(name) for name in self.names], [scope.attributes.get(n) for n in self.names]
        if (outcome := self.outcome) is None or outcome[0] != basis:
            outcome = self.outcome = basis, MemberFormula.checked(self, check, scope)
        return cast(_Checked, outcome[1])


class ReadingCache:
    """For one reading. Several may follow the same earlier one, at the same time."""

    def __init__(self, earlier: ReadingCache | None = None) -> None:
        self._definitions: object = earlier._definitions if earlier else None
        self._earlier: Mapping[object, _Kept] = earlier._kept if earlier else {}
        self._kept: dict[object, _Kept] = {}

    def formulas(self, definitions: StudyDefinitions, entries: Mapping[str, Mapping[str, Fields]]) -> Formulas:
        """To read with, once the definitions are complete. If those have changed, everything is read afresh."""
        present = (
            # As written, since trees and tables compare equal whatever their spans and the spelling of their units.
            [[(name, _written(entry.node)) for name, entry in entries[section].items()] for section in _DEFINING],
            list(definitions.tables),
            dict(definitions.sets),
            {name: body is None for name, body in definitions.functions.items()},
            {name: list(members) for name, members in definitions.families.items()},
            set(definitions.labels),
            set(definitions.faulty),
        )
        earlier = self._earlier if present == self._definitions else {}
        self._definitions, self._earlier = present, {}
        return _Recalling(definitions, earlier, self._kept)


class _Recalling(Formulas):
    def __init__(
        self, definitions: StudyDefinitions, earlier: Mapping[object, _Kept], kept: dict[object, _Kept]
    ) -> None:
        super().__init__(definitions)
        self._earlier, self._kept = earlier, kept

    def read(self, text: str, bindings: Bindings = _NO_BINDINGS, count: int = 1) -> MemberFormula:
        key, before = (text, count, *bindings.items()), self.definitions.steps
        if (kept := self._earlier.get(key)) and before + kept.steps <= MAX_STUDY_STEPS:
            self.definitions.steps += kept.steps
        else:
            new = super().read(text, bindings, count)
            names = tuple(
                name for part in (new.expression, *(term for _, term in new.zeros)) for name in names_in(part)
            )
            kept = _Kept(new.text, new.expression, new.member, new.zeros, self.definitions.steps - before, names)
        self._kept[key] = kept
        return kept


def _written(node: Node) -> object:
    if isinstance(node, TextNode):
        return node.text
    if isinstance(node, Items):
        return [_written(item) for item in node.items]
    return tuple((key, _written(value)) for key, value in node.values.items())
