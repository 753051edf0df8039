"""What the formulas of a study may read: its names, tables, sets, families and functions."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.formulas.dimensions import FaultyName, Scope
from workbench.formulas.errors import FormulaError
from workbench.formulas.kinds import kind_of_unit
from workbench.formulas.quantity import Quantity
from workbench.formulas.reading import Formulas
from workbench.formulas.templates import Bindings, StudyDefinitions
from workbench.formulas.tree import Expression, Span
from workbench.formulas.writing_out.expansion import MemberFormula
from workbench.study.model import Study
from workbench.study.section_names import NAMED_IN_FORMULAS


@dataclass(kw_only=True)
class StudyScope(Scope):
    """A study's names, with the reader of formulas that knows its tables, sets, families and functions."""

    formulas: Formulas

    def read(self, text: str, bindings: Bindings | None = None) -> MemberFormula:
        """A further formula, written out. With `bindings`, such as {"r": "supply"}, it is that member's."""
        self.formulas.definitions.steps = 0
        try:
            return self.formulas.read(text, bindings or {})
        except FaultyName as error:
            raise FormulaError(f"{error} has a fault. Mend that first.") from None

    def parse(self, text: str, bindings: Bindings | None = None) -> Expression:
        """The tree of `read`, ready for `check_value` or `check_condition`. Raises FormulaError."""
        return self.read(text, bindings).with_units(self)

    def unknown(self, name: str, span: Span) -> Exception:
        """As for any scope, with advice where a family or a set stands in place of a value."""
        definitions = self.formulas.definitions
        if name not in self.faulty and name not in self.attributes:
            if members := definitions.families.get(name):
                cause = f"{name} is a family. Name a member, as in {next(iter(members))}, or write sum({name})."
                return FormulaError(cause, span)
            if name in definitions.sets:
                return FormulaError(f"{name} is a set. Run over it, as in sum(x[i] for i in {name}).", span)
        return super().unknown(name, span)


def definitions_of(study: Study) -> StudyDefinitions:
    """What the study adds to the language, with no steps yet counted. A value's name hides a set's member."""
    families: dict[str, dict[str, str]] = {}
    for (section, name), family in study.families.items():
        if section in NAMED_IN_FORMULAS:
            families.setdefault(name, {}).update(family.members)
    labels = {member for each in study.sets.values() for member in each.members if isinstance(member, str)}
    return StudyDefinitions(
        study.tables,
        {name: each.members for name, each in study.sets.items()},
        {name: each.body for name, each in study.functions.items()},
        families,
        labels.difference(study.parameters, study.variables, study.derived, study.unknowns, study.simulated),
    )


def leaf_scope(study: Study) -> StudyScope:
    """The scope without the derived names."""
    scope = StudyScope(formulas=Formulas(definitions_of(study)))
    varied = {name for case in study.cases.values() for name in case.values} | study.tolerances.keys()
    for name, parameter in study.parameters.items():
        scope.kinds[name] = kind = kind_of_unit(parameter.unit, name)
        if not parameter.unit.text:
            fixed = None if parameter.negotiable or name in varied else parameter.value
            scope.kinds[name] = replace(kind, constant=fixed, plain_parameter=parameter.value)
    for name, variable in study.variables.items():
        if variable.setting:
            continue
        if catalogue := study.catalogues.get(variable.catalogue):
            scope.attributes[name] = {
                attribute: tuple(Quantity(item[attribute], unit) for item in catalogue.items.values())
                for attribute, unit in catalogue.units.items()
            }
        else:
            scope.kinds[name] = kind_of_unit(variable.unit, name)
    scope.kinds.update((name, kind_of_unit(study.unit_of(name), name)) for name in (*study.simulated, *study.unknowns))
    return scope
