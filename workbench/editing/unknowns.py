"""Making an unknown of a derived value that depends on itself, or of a variable that an equality decides."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workbench.editing import arranging, entries, names
from workbench.editing.entries import Fields
from workbench.editing.families import WrittenFamilies
from workbench.editing.mentions import local_names
from workbench.editing.yaml_text.document import EditError, StudyText, Value, text_of
from workbench.formulas import tree
from workbench.study.keys import split_key
from workbench.study.model import Study


class Pairing(NamedTuple):
    """The keys of a variable and of an equality that could decide it."""

    variable: str
    constraint: str

    @property
    def unknown(self) -> str:
        """A family takes the constraint's indices, which its equation reads."""
        indices = split_key(self.variable).indices and split_key(self.constraint).indices
        return f"{split_key(self.variable).name}[{indices}]" if indices else self.variable


def pairings(study: Study, known: WrittenFamilies, section: str, key: str) -> list[Pairing]:
    """Those of the variable or the constraint with this key. A family pairs with another, member by member."""
    document = known.documents[0]

    def members(section: str) -> Mapping[str, Sequence[str]]:
        return {k: list(known.fields(section, k)) or [k] for k in entries.entries_of(document, section)}

    variables, constraints = members("variables"), members("constraints")
    equalities = {k: names for k, names in constraints.items() if all(_is_fact(study, name) for name in names)}
    found = []
    for constraint, equations in equalities.items() if section == "variables" or key in equalities else ():
        for variable, unknowns in variables.items() if section == "variables" or constraint == key else ():
            if key in (variable, constraint) and len(unknowns) == len(equations):
                pairs = zip(unknowns, equations, strict=True)
                if all(_decides(study, equation, name, alone=variable == name) for name, equation in pairs):
                    found.append(Pairing(variable, constraint))
    return found


def from_equality(document: StudyText, pairing: Pairing) -> StudyText:
    """The variable becomes an unknown, and the constraint its equation."""
    variable, constraint = pairing
    equality = entries.entries_of(document, "constraints")[constraint]
    document = names.delete_everywhere(document, "constraints", [constraint])
    document = arranging.recast(document, "variables", variable, "unknowns")
    own = entries.entries_of(document, "unknowns")[variable]
    inherited = {f: equality[f] for f in arranging.KEPT["derived"] if f in equality and f not in own}
    document = entries.set_fields(document, "unknowns", variable, {"equation": equality.get("assert", ""), **inherited})
    return document.rename(("unknowns", variable), pairing.unknown)


def from_derived(known: WrittenFamilies, key: str, fields: Fields) -> StudyText:
    """The derived value becomes an unknown that equals its formula, with these further fields, such as its range."""
    document = known.documents[0]
    if (old := entries.entries_of(document, "derived").get(key)) is None:
        raise EditError(f"{key} belongs to a library. Open that file to change it.")
    equation: Value
    members = known.fields("derived", key)
    if isinstance(old.get("formula"), str) and (reference := _reference(known, key)):
        equation = f"{reference} == {text_of(old['formula'])}"
    elif members and "," not in next(iter(members)):
        equation = {split_key(n).indices: f"{n} == {text_of(own.get('formula'))}" for n, own in members.items()}
    else:
        raise EditError(f"Name each index of {key} first, as in loss[r in run].")
    kept = {field: value for field, value in old.items() if field in arranging.KEPT["derived"]}
    document = entries.remove_entries(document, "derived", [key])
    return entries.change_entries(document, "unknowns", {key: {"equation": equation, **kept, **fields}})


def _reference(known: WrittenFamilies, key: str) -> str:
    """How an entry's own formula names it: `mass`, or `loss[r]`. Empty if one of its indices has no name."""
    if not (members := known.members(key)) or members[0].name == key:
        return key
    indices = list(members[0].bindings) or local_names("derived", key)
    return f"{split_key(key).name}[{', '.join(indices)}]" if len(indices) == len(members[0].members) else ""


def _is_fact(study: Study, name: str) -> bool:
    """An equation holds in every case, so a constraint that is limited to some cannot become one."""
    if (constraint := study.constraints.get(name)) is None or constraint.cases:
        return False
    return isinstance(constraint.expression, tree.Compare) and constraint.expression.relation == "=="


def _decides(study: Study, equation: str, name: str, alone: bool) -> bool:
    variable = study.variables.get(name)
    paired = alone or split_key(name).indices == split_key(equation).indices
    return variable is not None and not variable.discrete and paired and name in study.reads(equation)
