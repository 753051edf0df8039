"""Exactly what a constraint's result rests on.

An item is in the basis only if changing it could change what the validator computes. So a parameter that every
applicable operating case replaces is not in it, and nor is a catalogue row that was not chosen.

The converse is what keeps evidence honest: whatever could change a result must change the hash of some item.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from workbench import version
from workbench.formulas.decimals import show_exact
from workbench.formulas.quantity import Quantity
from workbench.formulas.tree import Attribute, Expression, Lookup, Name, walk
from workbench.ledger.items import Item, Items
from workbench.ledger.meaning import item_of, table_meaning, words
from workbench.ledger.tools import INSTALLED, ToolHashes
from workbench.study.assertions import roots_taken
from workbench.study.model import NOMINAL, Constraint, Design, Simulator, Study, Unchecked
from workbench.study.problem import scenarios_of


class Basis:
    """The items of one study at one design, which may lack some variables. Each is hashed once."""

    def __init__(self, study: Study, design: Design, tool_hashes: ToolHashes = INSTALLED) -> None:
        self._tool_hashes = tool_hashes
        self.study = study
        self.design = design
        self._names: dict[str, Items] = {}
        self._tools: dict[str, Items] = {}

    def of_constraint(self, name: str) -> dict[str, Item]:
        """All that its result rests on: its test, its cases, each name that it reads, and the engine's version.

        Its wording, owner and severity are not among them.
        """
        study, constraint = self.study, self.study.constraints[name]
        test: list[object] = [constraint.expression, constraint.tolerance, constraint.relative_tolerance]
        test += ["rss"] if constraint.stack == "rss" else []
        items = {
            f"assertion:{name}": item_of(study, constraint, test, f"“{constraint.assertion}”"),
            "engine:": item_of(study, None, version.VERSION, f"version {version.VERSION}"),
            **self._inside(constraint.expression),
        }
        reads = study.reads(name)
        replaced: dict[str, Mapping[str, Quantity]] = {}
        for scenario in scenarios_of(study, name):
            case = study.cases.get(scenario.case)
            values = {n: value for n, value in case.values.items() if n in reads} if case else {}
            own = values or (case and any(read in study.settings for read in reads))
            replaced[scenario.case if own else NOMINAL] = values
            for parameter, value in values.items():
                items[f"value:{parameter} in the case {scenario.case}"] = self._quantity(case, value)
        shape = {case: sorted(values) for case, values in replaced.items()}
        items[f"cases:{name}"] = item_of(study, None, shape, ", ".join(sorted(shape)))
        for read in reads:
            items |= self.of_name(read)
        for unknown, place in roots_taken(study, self.design, name).items():
            items[f"root:{unknown}"] = item_of(study, None, place, f"number {place + 1}")
        for parameter in set.intersection(*(set(values) for values in replaced.values())):
            del items[f"value:{parameter}"]
        return items

    def of_words(self, entry: Constraint | Unchecked) -> dict[str, Item]:
        """A requirement's text and the quotation that it came from, whatever their spacing."""
        text = [words(entry.text), words(entry.source.quote) if entry.source else ""]
        return {f"words:{entry.name}": item_of(self.study, entry, text, f"“{entry.text}”")}

    def of_design(self) -> dict[str, Item]:
        """Which variables there are, and the value of each. A catalogue choice counts by its name."""
        names = sorted(self.study.variables)
        values = {f"value:{name}": self.of_name(name)[f"value:{name}"] for name in names}
        return {"design:": item_of(self.study, None, names, ", ".join(names)), **values}

    def of_name(self, name: str) -> Items:
        """The items of the name itself, without those of the names that it reads."""
        if name not in self._names:
            self._names[name] = self._define(name)
        return self._names[name]

    def _define(self, name: str) -> Items:
        study = self.study
        if derived := study.derived.get(name):
            formula = item_of(study, derived, derived.expression, f"“{derived.formula}”")
            return {f"formula:{name}": formula, **self._inside(derived.expression)}
        if unknown := study.unknowns.get(name):
            ends = [Quantity(end, unknown.unit) for end in (unknown.low, unknown.high)]
            return {
                f"equation:{name}": item_of(study, unknown, unknown.expression, f"“{unknown.equation}”"),
                f"range:{name}": item_of(
                    study, unknown, ends, f"{show_exact(unknown.low)} to {show_exact(unknown.high, unknown.unit)}"
                ),
                **self._inside(unknown.expression),
            }
        if simulator := study.simulated.get(name):
            return {f"output:{name}": item_of(study, simulator, simulator.outputs[name]), **self._tool(simulator)}
        parameter = study.parameters.get(name)
        entry = parameter or study.variables[name]
        spread = None
        if tolerance := entry.tolerance:
            scale = 1 if tolerance.relative else entry.unit.factor
            kind = ["relative", entry.unit.offset] if tolerance.relative else ["absolute", entry.unit.pi_power]
            spread = [tolerance.low * scale, tolerance.high * scale, *kind]
        value = self._quantity(parameter, parameter.quantity) if parameter else self._chosen(name)
        return {f"value:{name}": value, f"tolerance:{name}": item_of(study, entry, spread)}

    def _chosen(self, name: str) -> Item:
        variable, value = self.study.variables[name], self.design.get(name)
        if value is None:
            return item_of(self.study, None, None, "no value")
        if not variable.allows(value):
            return item_of(self.study, None, ["not allowed", value], "a value outside its range")
        if variable.labels:
            return item_of(self.study, None, variable.labels[int(value)], variable.labels[int(value)])
        return self._quantity(None, Quantity(value, variable.unit))

    def _quantity(self, entry: object, value: Quantity) -> Item:
        return item_of(self.study, entry, value, show_exact(value.number, value.unit))

    def _inside(self, expression: Expression) -> dict[str, Item]:
        items = {}
        for node in walk(expression):
            match node:
                case Lookup(table):
                    items[f"table:{table.name}"] = item_of(self.study, None, table_meaning(table))
                case Attribute(name, attribute, values) if name in self.study.settings:
                    items[f"attribute:{name}.{attribute}"] = item_of(self.study, None, values)
                    # Each case takes its own row of that column, so it matters which choice stands in which row.
                    items[f"rows:{name}"] = item_of(self.study, None, self.study.variables[name].labels)
                case Attribute(name, attribute, values) if (row := self._row(name)) is not None:
                    catalogue = self.study.catalogues.get(self.study.variables[name].catalogue)
                    items[f"attribute:{name}.{attribute}"] = self._quantity(catalogue, values[row])
                case Attribute(name, attribute, values):
                    items[f"attribute:{name}.{attribute}"] = item_of(self.study, None, values)
                case Name(name) if (row := self._row(name)) is not None:
                    items[f"position:{name}"] = item_of(self.study, None, row, str(row))
        return items

    def _row(self, name: str) -> int | None:
        variable, value = self.study.variables.get(name), self.design.get(name)
        return int(value) if variable and variable.labels and value is not None and variable.allows(value) else None

    def _tool(self, simulator: Simulator) -> Items:
        if simulator.name not in self._tools:
            # The time-out decides whether there is a result, and never what it is.
            call = replace(simulator, text="", outputs={}, timeout=0)
            rows = {name: self._row(name) for name in simulator.inputs}
            self._tools[simulator.name] = {
                f"simulator:{simulator.name}": item_of(self.study, simulator, [call, rows]),
                f"tool:{simulator.name}": self._tool_hashes.version(self.study, simulator),
                **self._tool_hashes.files(self.study, simulator),
            }
        return self._tools[simulator.name]
