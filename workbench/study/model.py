"""What a study is. Numbers are exact, and in the declared unit of the name that they belong to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, TypeVar, cast

from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.templates import FunctionBody, Member
from workbench.formulas.tree import Compare, Expression, Table, names_in
from workbench.study.equation_blocks import EquationBlock, blocks_of
from workbench.study.labels import Labels

Severity = Literal["fatal", "critical", "advisory"]
Design = Mapping[str, Fraction]
"""A number for each variable, in its declared unit. A catalogue variable holds the index of its choice."""

_Memo = TypeVar("_Memo")

NOMINAL = "nominal"
"""The operating case in which every parameter has its own value."""


@dataclass(frozen=True, slots=True)
class Place:
    """Where an entry was written. The line counts from 1, and is 0 for one that was not read from a file."""

    file: str = ""
    line: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """What every named part of a study has. `text` is the author's description, and `place` is never compared."""

    name: str
    text: str = ""
    place: Place = field(default=Place(), compare=False, metadata={"exclude": True})


@dataclass(frozen=True, slots=True)
class Remarks:
    """What any entry may say about itself. None of it changes a verdict."""

    label: str = ""
    """Its name for people."""
    cell: str = ""
    """The workbook cell that it came from, as in `My sheet!B9`."""
    doubt: str = ""
    meant: tuple[str, ...] = ()
    """The kinds of doubt that its author has set aside."""
    symbol: str = ""
    """What stands for it in typeset formulas, as in `T_r`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class IndexSet(Entry):
    """What a family repeats over: names, or whole numbers."""

    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Function(Entry):
    """One of the study's own. Each call of it is written out when the study is read."""

    key: str
    """As written: `area(d)`."""
    formula: str
    body: FunctionBody


@dataclass(frozen=True, slots=True)
class Family:
    """The entries of one section that share a bare name. Several keys may add to it, as `x[1]` and `x[i in 2..5]`."""

    name: str
    members: Mapping[str, str]
    """The full name of each, with the key that it was written under."""
    bindings: Mapping[str, Mapping[str, Member]]
    """For each member, what its key's named indices stand for."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys that its members were written under, each once, in the file's order."""
        return tuple(dict.fromkeys(self.members.values()))


@dataclass(frozen=True, slots=True)
class Tolerance:
    """The real value is the stated one plus any deviation in `[low, high]`, or times one plus it if relative."""

    low: Fraction
    high: Fraction
    relative: bool = False
    finest: Fraction | None = None
    """The least half-width that can be had. With it, tightening the tolerance is a way out of a paradox."""
    distribution: Literal["normal", "uniform"] = "normal"
    """For estimates of yield alone. A normal band spans six standard deviations."""

    @property
    def middle(self) -> Fraction:
        """The deviation at the centre of the band, which is 0 unless the band is lopsided."""
        return (self.low + self.high) / 2

    @property
    def half_width(self) -> Fraction:
        """The ± amount about `middle`: a share if it is relative, and otherwise in the name's own unit."""
        return (self.high - self.low) / 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameter(Entry):
    """A given value. It is a fact unless it has a `negotiable` range, in `unit`, within which it may be relaxed."""

    quantity: Quantity
    """The exact value. It is in `unit` unless converting would round it (radians for degrees)."""
    unit: Unit = ONE
    negotiable: tuple[Fraction, Fraction] | None = None
    owner: str = ""
    consequence: str = ""
    tolerance: Tolerance | None = None

    @property
    def value(self) -> Fraction:
        """The nominal number in `unit`: exact, or to 60 digits between degrees and radians."""
        return self.quantity.to(self.unit)


@dataclass(frozen=True, slots=True, kw_only=True)
class Catalogue(Entry):
    """Named choices, each with a number for every attribute, in that attribute's unit."""

    units: Mapping[str, Unit]
    items: Mapping[str, Mapping[str, Fraction]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Variable(Entry):
    """Any value in `[low, high]`, a whole one if `integer`, and one of the sorted `choices` if there are any.

    A catalogue variable is an integer from 0 that indexes `labels`.
    """

    low: Fraction
    high: Fraction
    unit: Unit = ONE
    integer: bool = False
    choices: tuple[Fraction, ...] = ()
    catalogue: str = ""
    labels: tuple[str, ...] = ()
    start: Fraction | None = None
    tolerance: Tolerance | None = None
    review: str = ""
    """Why a person should look at this variable's range, if it was guessed."""
    per_case: bool = False
    """It is a setting: this is its nominal value, and each other case has a variable of its own."""
    setting: str = ""
    case: str = ""
    """Of such a further variable, named `speed@cold_start`: whose value it is, and in which case."""

    @property
    def discrete(self) -> bool:
        """Whether it has only finitely many values: whole numbers, listed choices or a catalogue's."""
        return self.integer or bool(self.choices)

    def allows(self, value: Fraction) -> bool:
        """Whether a design may give it this number, in its own unit. The test is exact, and the ends are included."""
        if self.choices:
            return value in self.choices
        return self.low <= value <= self.high and (not self.integer or value.denominator == 1)

    def nearest(self, value: Fraction) -> Fraction:
        """The allowed value closest to `value`."""
        if self.choices:
            return min(self.choices, key=lambda choice: abs(choice - value))
        return min(max(Fraction(round(value)) if self.integer else value, self.low), self.high)


@dataclass(frozen=True, slots=True, kw_only=True)
class Derived(Entry):
    """A name for a formula's value. Other formulas read it in SI units, whatever `unit` is."""

    formula: str = field(compare=False)
    expression: Expression
    unit: Unit = ONE
    """For display: the declared unit, or one inferred from the formula."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Unknown(Entry):
    """A root of its equation within `[low, high]`, found afresh in each scenario. With none, it is undefined."""

    low: Fraction
    high: Fraction
    unit: Unit = ONE
    equation: str = field(compare=False)
    expression: Compare
    review: str = ""
    """Why a person should look at the range, if it was guessed."""


@dataclass(frozen=True, slots=True)
class Source:
    """Where a requirement came from, and the model that drafted it, if one did."""

    document: str = ""
    quote: str = ""
    start: int | None = None
    end: int | None = None
    model: str = ""
    prompt_hash: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Constraint(Entry):
    """A requirement with a formula. `assertion` is its text, and `expression` the checked condition."""

    assertion: str = field(compare=False)
    expression: Expression
    owner: str = ""
    severity: Severity = "critical"
    tolerance: Expression | None = None
    """Of its equalities: a literal, which is a share of the largest term if `relative_tolerance`."""
    relative_tolerance: bool = False
    cases: tuple[str, ...] = ()
    """The operating cases in which it must hold; all of them if empty."""
    after: tuple[str, ...] = ()
    """Constraints and unchecked requirements that need fresh evidence before this one is checked."""
    source: Source | None = None
    waived: bool = False
    stack: Literal["worst", "rss", "none"] = "worst"
    """How tolerances add up in it: by the worst case, by the root sum of squares, or as its formula already says."""

    @property
    def blocking(self) -> bool:
        """Whether a design must pass it, and a proof may rest on it: it is neither advisory nor waived."""
        return self.severity != "advisory" and not self.waived


@dataclass(frozen=True, slots=True, kw_only=True)
class Unchecked(Entry):
    """A requirement in words alone. It takes no part in a verdict, and a person may attest it."""

    owner: str = ""
    severity: Severity = "critical"
    reason: str = ""
    after: tuple[str, ...] = ()
    source: Source | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Case(Entry):
    """An operating case. The nominal one is always there besides, and is never one of these."""

    values: Mapping[str, Quantity]
    """Parameters that differ from their nominal values."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Task(Entry):
    """A declared task. Its names exist and belong to no other task; `loop` derives the edges and checks them."""

    title: str = ""
    variables: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    parent: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Example(Entry):
    """Values of variables, and of any parameters to replace, with the status that a constraint must then have."""

    kind: Literal["golden", "poison", "boundary"]
    constraint: str
    """Empty for a golden example that every blocking constraint must pass."""
    values: Mapping[str, Quantity]
    expect: Literal["pass", "fail"]


@dataclass(frozen=True, slots=True)
class StudyObjective:
    """What to prefer among the designs that pass. It has no part in whether one does."""

    sense: Literal["minimise", "maximise"]
    measure: Derived


@dataclass(frozen=True, slots=True)
class SimulatorOutput:
    """One result of a tool. `pattern` is a regular expression whose first group finds it in a command's output."""

    unit: Unit = ONE
    key: str = ""
    """The tool's own name for the value, if it differs from the study's."""
    pattern: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Simulator(Entry):
    """An outside tool. Exactly one of `command`, `fmu` and `plugin` is set. Paths are relative to the study."""

    inputs: Mapping[str, Unit]
    """Parameters, variables and derived names, each with the unit that the tool expects."""
    outputs: Mapping[str, SimulatorOutput]
    command: tuple[str, ...] = ()
    fmu: str = ""
    plugin: str = ""
    template: str = ""
    files: tuple[str, ...] = ()
    timeout: float = 60.0
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class FrozenCompiler:
    """The only model and prompt that may draft this study's constraints."""

    model: str
    prompt_hash: str


@dataclass(frozen=True, slots=True)
class SourceFile:
    """The text of one of a study's files, as it was read."""

    name: str
    """The path from the study's folder, with forward slashes."""
    text: str


@dataclass(frozen=True, kw_only=True)
class Study:
    """Mappings keep the author's order, except `derived`, in which each name follows those that it reads."""

    title: str = ""
    request: str = ""
    version: str = ""
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    variables: Mapping[str, Variable] = field(default_factory=dict)
    derived: Mapping[str, Derived] = field(default_factory=dict)
    unknowns: Mapping[str, Unknown] = field(default_factory=dict)
    constraints: Mapping[str, Constraint] = field(default_factory=dict)
    unchecked: Mapping[str, Unchecked] = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    catalogues: Mapping[str, Catalogue] = field(default_factory=dict)
    cases: Mapping[str, Case] = field(default_factory=dict)
    tasks: Mapping[str, Task] = field(default_factory=dict)
    examples: Mapping[str, Example] = field(default_factory=dict)
    simulators: Mapping[str, Simulator] = field(default_factory=dict)
    objective: StudyObjective | None = None
    cost: Derived | None = None
    """Ranks options: it is evaluated with each option's parameters and design."""
    compiler: FrozenCompiler | None = None
    sets: Mapping[str, IndexSet] = field(default_factory=dict, compare=False)
    functions: Mapping[str, Function] = field(default_factory=dict, compare=False)
    families: Mapping[tuple[str, str], Family] = field(default_factory=dict, compare=False)
    """By section and bare name, as they were read. Each member is also an ordinary entry of its section."""
    remarks: Mapping[tuple[str, str], Remarks] = field(default_factory=dict, compare=False)
    """By section and name, for the entries that have any."""
    workbook: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What the study records of the workbook that it was derived from."""
    path: Path | None = field(default=None, compare=False)
    sources: tuple[SourceFile, ...] = field(default=(), compare=False, repr=False)
    """The study's file, then those that it includes, as they were read. Changes do not alter them."""

    kept_by_workers = True

    def __reduce__(self) -> tuple[Callable[[], Study], tuple[()]]:
        """A copy leaves behind what has been worked out from the study."""
        if (again := self._memos.get("again")) is not None:
            return cast("Callable[[], Study]", again), ()
        return partial(Study, **{each.name: getattr(self, each.name) for each in fields(self)}), ()

    def copy_by(self, again: Callable[[], Study]) -> None:
        """Name a way to make this very study, though none derived from it, that pickles faster than its parts do."""
        self._memos["again"] = again

    @cached_property
    def blocking(self) -> tuple[str, ...]:
        """The constraints that a design must pass."""
        return tuple(name for name, constraint in self.constraints.items() if constraint.blocking)

    @cached_property
    def simulated(self) -> Mapping[str, Simulator]:
        """Each name whose value comes from an outside tool, and that tool."""
        return {output: tool for tool in self.simulators.values() for output in tool.outputs}

    @cached_property
    def tolerances(self) -> Mapping[str, Tolerance]:
        """Those of the parameters, then of the variables. A setting's is listed under its own name alone."""
        entries: list[Parameter | Variable] = [*self.parameters.values(), *self.variables.values()]
        return {entry.name: entry.tolerance for entry in entries if entry.tolerance}

    @cached_property
    def settings(self) -> Mapping[str, Mapping[str, str]]:
        """For each setting, the variable that holds its value in each case but the nominal one."""
        found: dict[str, dict[str, str]] = {}
        for name, variable in self.variables.items():
            if variable.setting:
                found.setdefault(variable.setting, {})[variable.case] = name
        return found

    @cached_property
    def blocks(self) -> Mapping[str, EquationBlock]:
        """For each unknown, those that are solved with it."""
        equations = {name: names_in(unknown.expression) for name, unknown in self.unknowns.items()}
        return blocks_of(equations, self._derived_inputs)

    def label(self, name: str, section: str = "") -> str:
        """The name for people. Give the section where a constraint may share its name with a quantity."""
        return self._labels.of(name, section)

    def family_label(self, members: Sequence[str]) -> str:
        """One name for members that are shown together."""
        return self._labels.of_family(members)

    def labelled(self, sentence: str, about: str = "") -> str:
        """A sentence that the workbench wrote, now or into a record, with labels where it has this study's names."""
        return self._labels.within(sentence, about)

    def labelled_formula(self, formula: str) -> str:
        """A formula's source with labels for this study's names, for reading only."""
        return self._labels.in_formula(formula)

    def family_of(self, section: str, name: str) -> Family | None:
        """The family of which this entry is a member."""
        family = self.families.get((section, name.partition("[")[0]))
        return family if family and name in family.members else None

    def in_cases(self, name: str) -> tuple[str, ...]:
        """The name and, if it is a setting, the variables for its other cases."""
        return (name, *self.settings.get(name, {}).values())

    def unit_of(self, name: str) -> Unit:
        """The declared unit of a name that has a value, or the one inferred for it. Raises KeyError for any other."""
        if name in self.simulated:
            return self.simulated[name].outputs[name].unit
        return (
            self.variables.get(name) or self.parameters.get(name) or self.derived.get(name) or self.unknowns[name]
        ).unit

    def inputs_of(self, name: str) -> tuple[str, ...]:
        """The names that a derived or simulated name reads directly, or from which an unknown's block is solved."""
        return self._inputs.get(name, ())

    def closure(self, names: Iterable[str]) -> tuple[str, ...]:
        """The names and all that they rest on, each after those that it reads."""
        order: dict[str, None] = {}
        seen: set[str] = set()
        waiting = [(name, False) for name in reversed(list(names))]
        while waiting:
            name, expanded = waiting.pop()
            if expanded:
                if name in self.unknowns:
                    members = (*self.blocks[name].unknowns, *self.blocks[name].derived)
                    order.update(dict.fromkeys(members))
                    seen.update(members)
                order[name] = None
            elif name not in seen:
                seen.add(name)
                waiting.append((name, True))
                waiting.extend((read, False) for read in reversed(self.inputs_of(name)))
        return tuple(order)

    def reads(self, constraint: str) -> tuple[str, ...]:
        """Every name that a constraint rests on, with each setting's variables for the cases in which it applies."""
        if constraint not in self._reads:
            entry = self.constraints[constraint]
            names = self.closure(names_in(entry.expression))
            if self.settings:
                cases = ("", *(entry.cases or self.cases))
                names = tuple(
                    n for own in names for n in self.in_cases(own) if n == own or self.variables[n].case in cases
                )
            self._reads[constraint] = names
        return self._reads[constraint]

    def variables_of(self, constraint: str) -> tuple[str, ...]:
        """The variables among `reads`: those that a design must give for the constraint to be checked."""
        return tuple(name for name in self.reads(constraint) if name in self.variables)

    def rests_on_simulator(self, names: Iterable[str]) -> bool:
        """Whether any of the names is an outside tool's output, or is worked out from one."""
        return bool(self.simulated) and not self.simulated.keys().isdisjoint(self.closure(names))

    def needs_simulator(self, constraint: str) -> bool:
        """Whether the constraint rests on an outside tool's output, however indirectly. No proof can then use it."""
        return bool(self.simulated) and any(name in self.simulated for name in self.reads(constraint))

    def remembered(self, build: Callable[[Study], _Memo]) -> _Memo:
        """What `build` makes of this study, made once. A study never changes, so the result cannot go stale."""
        if build not in self._memos:
            self._memos[build] = build(self)
        return cast(_Memo, self._memos[build])

    @cached_property
    def _labels(self) -> Labels:
        given = {key: (each.label, each.cell) for key, each in self.remarks.items() if each.label}
        sections = ("parameters", "variables", "derived", "unknowns", "constraints", "unchecked", "cases", "simulated")
        return Labels(given, {section: getattr(self, section) for section in sections})

    @cached_property
    def _memos(self) -> dict[object, object]:
        return {}

    @cached_property
    def _inputs(self) -> dict[str, tuple[str, ...]]:
        simulated = {name: tuple(tool.inputs) for name, tool in self.simulated.items()}
        return self._derived_inputs | simulated | {name: block.inputs for name, block in self.blocks.items()}

    @cached_property
    def _derived_inputs(self) -> dict[str, tuple[str, ...]]:
        return {name: names_in(entry.expression) for name, entry in self.derived.items()}

    @cached_property
    def _reads(self) -> dict[str, tuple[str, ...]]:
        return {}
