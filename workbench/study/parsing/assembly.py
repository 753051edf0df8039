"""Put a study together from its entries, leaving out and reporting each faulty one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from workbench.formulas.dimensions import FaultyName
from workbench.formulas.errors import quoted
from workbench.formulas.kinds import kind_of_unit
from workbench.formulas.parser import is_name
from workbench.formulas.quantity import Unit
from workbench.formulas.tree import KEYWORDS, names_in
from workbench.formulas.writing_out.expansion import MemberFormula
from workbench.study.errors import Fault, StudyError
from workbench.study.model import Derived, FrozenCompiler, Parameter, Remarks, Study, Variable
from workbench.study.parsing.documents import NOUNS, StudyFiles
from workbench.study.parsing.families import Families
from workbench.study.parsing.fields import Fields, collecting
from workbench.study.parsing.reading_cache import ReadingCache
from workbench.study.parsing.sections import data, formulas, functions, process, quantities, sets, unknowns
from workbench.study.scope import StudyScope, leaf_scope
from workbench.study.section_names import NAMED_IN_FORMULAS
from workbench.study.settings import with_settings

_Model = TypeVar("_Model")
_MOST_CYCLES = 20
_CYCLE_ADVICE = " If that is meant, move {0} to 'unknowns', with a range and the equation {0} == its formula."


def scope_of(study: Study) -> StudyScope:
    """The names of a loaded study, for parsing a further formula (`.parse`) and checking it."""
    scope = leaf_scope(study)
    scope.kinds.update((name, kind_of_unit(derived.unit, name)) for name, derived in study.derived.items())
    return scope


class Assembly:
    """One reading of a study's gathered entries. Faults are added to those of the documents."""

    def __init__(self, documents: StudyFiles, top: Fields, reading_cache: ReadingCache | None = None) -> None:
        self._reading_cache = reading_cache
        self._entries, self._faults, self._top = documents.entries, documents.faults, top
        self._failed: set[tuple[str, str]] = set()
        self._measures: list[Fields] = []

    def study(self) -> Study:
        """The study without its faulty entries and those that read them. It is whole only if no fault was added."""
        index_sets = self._section("sets", partial(sets.read_set, sizes=[]))
        families = Families(self._entries, index_sets, self._faults)
        self._failed |= families.unreadable
        self._check_names()
        catalogues = self._section("catalogues", data.read_catalogue)
        parameters = self._section("parameters", quantities.read_parameter)
        study = Study(
            sets=index_sets,
            families=families.found,
            parameters=parameters,
            variables=self._section("variables", lambda entry: quantities.read_variable(entry, catalogues)),
            tables=self._section("tables", data.read_table),
            catalogues=catalogues,
            cases=self._section(
                "cases", lambda entry: quantities.read_case(entry, parameters, self._entries["variables"])
            ),
            simulators=self._section("simulators", process.read_simulator),
        )
        scope = leaf_scope(study)
        units = self._section("unknowns", unknowns.unit_of_unknown)
        scope.kinds.update((name, kind_of_unit(unit, name)) for name, unit in units.items())
        scope.faulty = {name for section in NAMED_IN_FORMULAS[:-1] for name in self._entries[section]}
        scope.faulty -= scope.attributes.keys()
        study = self._with_functions(study, scope, families.faulty)
        if self._reading_cache:
            scope.formulas = self._reading_cache.formulas(scope.formulas.definitions, self._entries)
        study = replace(study, derived=self._derived(study, scope))
        study = self._with_unknowns(study, units, scope)
        study = self._with_requirements(study, scope)
        study = self._with_process(study, scope)
        for section in ("variables", "constraints"):
            if not self._entries[section] and section not in families.faulty.values():
                cause = f"The study has no {NOUNS[section]}. List at least one under '{section}'."
                self._faults.append(Fault(self._top.file, 1, "", cause, section, incomplete=True))
        return replace(self._with_header(study, scope), remarks=self._remarks())

    def _with_functions(self, study: Study, scope: StudyScope, faulty: Collection[str]) -> Study:
        """Complete the scope's definitions, which must also know of what is faulty or not yet read."""
        definitions = scope.formulas.definitions
        names = {*scope.faulty, *scope.attributes, *study.simulated}
        definitions.labels = set(definitions.labels) - names
        definitions.faulty = {*faulty, *(self._entries["sets"].keys() - study.sets.keys())}
        definitions.faulty |= {name.partition("[")[0] for name in self._entries["tables"] if name not in study.tables}
        scope.faulty.update(faulty)
        if not self._entries["functions"]:
            return study
        return replace(
            study, functions=functions.read_functions(self._entries["functions"], definitions, names, self._faults)
        )

    def _remarks(self) -> dict[tuple[str, str], Remarks]:
        found = {}
        entries = [entry for section in self._entries.values() for entry in section.values()]
        for entry in (*entries, *self._measures):
            if entry.has_remarks and (remarks := self._read(entry, Fields.remarks)):
                name = entry.name.partition("(")[0].strip() if entry.section == "functions" else entry.name
                found[entry.section, name] = remarks
        return found

    def _with_unknowns(self, study: Study, units: Mapping[str, Unit], scope: StudyScope) -> Study:
        entries, read = self._entries["unknowns"], {}
        for name, unit in units.items():
            if unknown := self._read(entries[name], partial(unknowns.read_unknown, unit=unit, scope=scope)):
                read[name] = unknown
        whole = replace(study, unknowns=read) if read else study
        # With a faulty formula left out, an equation may only seem not to involve its unknown.
        for name in read if study.derived.keys() == self._entries["derived"].keys() else ():
            self._read(entries[name], partial(unknowns.check_solvable, study=whole))
        return whole

    def _section(self, section: str, read: Callable[[Fields], _Model]) -> dict[str, _Model]:
        models = ((name, self._read(entry, read)) for name, entry in self._entries[section].items())
        return {name: model for name, model in models if model is not None}

    def _read(self, entry: Fields, read: Callable[[Fields], _Model]) -> _Model | None:
        """None for a faulty entry. A family is given up at its first faulty member, so its fault is told once."""
        if self._failed and (entry.section, entry.key or entry.name) in self._failed:
            return None
        try:
            return read(entry)
        except StudyError as error:
            self._faults += error.faults
        except FaultyName:
            pass
        self._failed.add((entry.section, entry.key))
        return None

    def _check_names(self) -> None:
        for sections in (NAMED_IN_FORMULAS, ("constraints", "unchecked")):
            first: dict[str, Fields] = {}
            for section in sections:
                for name, entry in list(self._entries[section].items()):
                    other = first.setdefault(name, entry)
                    if other is not entry:
                        cause = f"The name is taken by the {other.entry} on line {other.line}."
                    elif sections is NAMED_IN_FORMULAS and name in KEYWORDS:
                        cause = "This word is part of the formula language. Choose another name."
                    elif sections is NAMED_IN_FORMULAS and not entry.key and not is_name(name):
                        cause = "A name is made of letters, digits and _, and does not start with a digit."
                    else:
                        continue
                    if not entry.key or (section, entry.key) not in self._failed:
                        self._faults += entry.error(cause).faults
                    self._failed.add((section, entry.key))
                    del self._entries[section][name]

    def _derived(self, study: Study, scope: StudyScope) -> dict[str, Derived]:
        entries = self._entries["derived"]
        parsed = self._section("derived", lambda entry: formulas.parse_derived(entry, scope))
        reads = {name: names_in(formula.expression) for name, formula in parsed.items()}
        reads |= {output: tuple(tool.inputs) for output, tool in study.simulated.items() if output not in reads}
        places = {output: self._entries["simulators"][tool.name] for output, tool in study.simulated.items()} | entries
        derived = {}
        order = self._ordered(reads, places, "These values depend on each other", _CYCLE_ADVICE)
        for name in _units_first(order, reads, parsed):
            if name in parsed and (
                checked := self._read(
                    entries[name], lambda entry: formulas.check_derived(entry, parsed[entry.name], scope)
                )
            ):
                derived[name], scope.kinds[name] = checked
        return derived

    def _ordered(
        self, reads: Mapping[str, Iterable[str]], entries: Mapping[str, Fields], fault: str, advice: str = ""
    ) -> list[str]:
        """Each name after those that it reads, keeping the author's order if that is one such. Cycles are left out."""
        graph = {name: [read for read in names if read in reads] for name, names in reads.items()}
        position = {name: index for index, name in enumerate(graph)}
        if all(position[read] < position[name] for name, names in graph.items() for read in names):
            return list(graph)
        for _ in range(_MOST_CYCLES):
            try:
                return [name for name in TopologicalSorter(graph).static_order() if name in graph]
            except CycleError as error:
                cycle = error.args[1][::-1]
                path = " → ".join(cycle if len(cycle) < 12 else [*cycle[:10], "…"])
                entry = entries[cycle[0]]
                if not entry.key or (entry.section, entry.key) not in self._failed:
                    (found,) = entry.error(f"{fault}: {path}.{advice.format(cycle[0])}").faults
                    self._faults.append(replace(found, cycle=tuple(cycle[:-1])))
                self._failed.update((entries[name].section, entries[name].key) for name in cycle)
                for name in cycle[1:]:
                    del graph[name]
        return []

    def _with_requirements(self, study: Study, scope: StudyScope) -> Study:
        entries = self._entries["constraints"] | self._entries["unchecked"]
        cases = self._entries["cases"]
        constraints = self._section("constraints", lambda entry: formulas.read_constraint(entry, scope, cases, entries))
        unchecked = self._section("unchecked", lambda entry: formulas.read_unchecked(entry, entries))
        waits = {name: each.after for name, each in constraints.items() if each.after}
        waits |= {name: each.after for name, each in unchecked.items() if each.after}
        self._ordered(waits, entries, "These requirements wait for each other")
        return replace(study, constraints=constraints, unchecked=unchecked)

    def _with_process(self, study: Study, scope: StudyScope) -> Study:
        entries = self._entries
        known = {section: entries[section].keys() for section in ("variables", "constraints", "tasks")}
        owners: dict[tuple[str, str], str] = {}
        outputs = {*entries["derived"], *entries["unknowns"], *study.simulated}
        tasks = self._section("tasks", lambda entry: process.read_task(entry, {**known, "outputs": outputs}, owners))
        self._ordered({n: task.after for n, task in tasks.items()}, entries["tasks"], "These tasks wait for each other")
        self._ordered({n: [task.parent] for n, task in tasks.items()}, entries["tasks"], "These tasks hold each other")
        simulators = dict(study.simulators)
        for name, simulator in study.simulators.items():
            with collecting(self._faults):
                for output in simulator.outputs:
                    if study.simulated[output] is not simulator or any(output in entries[s] for s in NAMED_IN_FORMULAS):
                        raise entries["simulators"][name].error(f"The name {quoted(output)} is taken.", "outputs")
                simulators[name] = process.with_checked_inputs(entries["simulators"][name], simulator, scope.kinds)
        study = replace(study, tasks=tasks, simulators=simulators)
        study = with_settings(study, [n for n, each in study.variables.items() if each.per_case])
        settable: dict[str, Parameter | Variable] = {**study.parameters, **study.variables}
        examples = self._section("examples", lambda entry: process.read_example(entry, settable, known["constraints"]))
        return replace(study, examples=examples)

    def _with_header(self, study: Study, scope: StudyScope) -> Study:
        top = self._top
        with collecting(self._faults):
            study = replace(study, title=top.text("title"), request=top.text("request"), version=top.text("version"))
        with collecting(self._faults):
            if entry := self._measure("objective"):
                study = replace(study, objective=formulas.read_objective(entry, scope))
        with collecting(self._faults):
            if entry := self._measure("cost"):
                cost, _ = formulas.check_derived(entry, formulas.parse_derived(entry, scope), scope)
                study = replace(study, cost=cost)
        with collecting(self._faults):
            if entry := self._single("compiler"):
                entry.expect("model", "prompt_hash")
                study = replace(
                    study, compiler=FrozenCompiler(entry.read("model", str), entry.read("prompt_hash", str))
                )
        with collecting(self._faults):
            if fields := top.pairs("workbook"):
                study = replace(
                    study, workbook={key: top.parsed(node, "workbook", str) for key, node in fields.items()}
                )
        return study

    def _measure(self, key: str) -> Fields | None:
        """The objective or the cost, which may have remarks as the entries of a section do."""
        if entry := self._single(key):
            entry.remarked = True
            self._measures.append(entry)
        return entry

    def _single(self, key: str) -> Fields | None:
        node = self._top.values.get(key)
        return Fields(self._top.file, node.line, key, key, key, node) if node and self._top.has(key) else None


def _units_first(
    order: list[str], reads: Mapping[str, Iterable[str]], parsed: Mapping[str, MemberFormula]
) -> list[str]:
    """The same names, with those that give an empty sum its unit before it, unless that would make a cycle."""
    wanted = {
        name: [n for _, term in each.zeros for n in names_in(term)] for name, each in parsed.items() if each.zeros
    }
    if not wanted:
        return order
    graph = {name: list(reads[name]) for name in order}
    whole = {name: [*names, *wanted.get(name, ())] for name, names in graph.items()}
    while True:
        try:
            return [name for name in TopologicalSorter(whole).static_order() if name in graph]
        except CycleError as error:
            kin = {name.partition("[")[0] for name in error.args[1]}
            whole.update((name, graph[name]) for name in graph if name.partition("[")[0] in kin)
