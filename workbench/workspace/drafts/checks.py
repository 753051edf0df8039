"""What a draft says as it stands: its faults, its verdict if it has no faults, and the value of a formula in it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from workbench.editing.spreadsheets.wording import in_authors_words
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.formulas.decimals import simplest_between
from workbench.formulas.tree import Expression, names_in
from workbench.loop.graph import PlanError, TaskGraph, build_graph, derive_tasks
from workbench.solver.results import Verdict
from workbench.solver.watch import Watch
from workbench.study.doubts import Doubt, doubts_of
from workbench.study.doubts.roots import root_doubts
from workbench.study.errors import Fault, StudyError
from workbench.study.examples import ExampleResult, run_example
from workbench.study.model import Design, SourceFile, Study, Task
from workbench.study.parsing.reading_cache import ReadingCache
from workbench.study.reader import read_draft, read_sources, text_of

_VERDICT_SECONDS = 10.0
_CONFLICT_SECONDS = 2.0
_LAST_CACHE = [ReadingCache()]


@dataclass(frozen=True, slots=True)
class DraftReading:
    text: str | None = None
    study: Study = field(default_factory=Study)
    """Without the entries that have faults."""
    faults: tuple[Fault, ...] = ()
    libraries: Mapping[str, StudyText] = field(default_factory=dict)
    tasks: Mapping[str, Task] = field(default_factory=dict)
    """As declared, or else as derived from the formulas."""
    graph: TaskGraph | None = None
    plan_faults: tuple[str, ...] = ()
    """Why the tasks cannot run. These do not bear on the verdict."""
    reading_cache: ReadingCache = field(default_factory=ReadingCache, compare=False)
    named: Study = field(default_factory=Study)
    """The study, and also the formulas that rest on a faulty unknown. Those have a unit, but no value."""

    @property
    def reviews(self) -> list[tuple[str, str, str]]:
        """The section, key and remark of each entry whose range needs a look."""
        found = {}
        for section, entries in (("variables", self.study.variables), ("unknowns", self.study.unknowns)):
            for name, entry in entries.items():
                if entry.review:
                    family = self.study.family_of(section, name)
                    found[section, family.members[name] if family else name] = entry.review
        return [(section, key, review) for (section, key), review in found.items()]

    @property
    def problems(self) -> list[Fault]:
        """The faults other than that a study just begun has no variables or constraints yet."""
        return [fault for fault in self.faults if fault.entry or fault.section not in ("variables", "constraints")]

    def libraries_changed(self) -> bool:
        """Whether an included file is no longer as it was read."""
        folder = self.study.path.parent if self.study.path else Path()
        try:
            return any(text_of(folder / source.name) != source.text for source in self.study.sources[1:])
        except StudyError:
            return True

    @property
    def own_faults(self) -> list[Fault]:
        """The problems that are not in a library."""
        name = self.study.sources[0].name if self.study.sources else ""
        own = str(self.study.path.parent / name) if self.study.path else name
        return [fault for fault in self.problems if fault.file == own]


@dataclass(frozen=True, slots=True)
class DraftVerdict:
    verdict: Verdict
    design: Design | None = None
    """If it is feasible, one that passes; otherwise any near miss, which is only a place to look from."""
    conflicts: tuple[tuple[str, ...], ...] = ()
    reason: str = ""
    doubts: tuple[Doubt, ...] = ()
    """Those that rest on the design: an equation has a second root there."""
    certified: bool = False


def read(text: str, path: Path | None, earlier: DraftReading | None = None) -> DraftReading:
    """An `earlier` reading, of whatever text, only saves time."""
    named, faults = read_draft(text, path, reading_cache := ReadingCache(earlier.reading_cache if earlier else None))
    study = _without_loose_ends(named) if faults else named
    if not faults:
        study.copy_by(partial(_read_again, study.sources, path))
    study.remembered(_usual_design)
    libraries, known = {}, {each.text: each for each in (earlier.libraries.values() if earlier else ())}
    for source in study.sources[1:]:
        with suppress(EditError):
            libraries[source.name] = known.get(source.text) or StudyText(source.text)
    tasks = study.tasks or derive_tasks(study)
    reading = DraftReading(
        text, study, tuple(map(in_authors_words, faults)), libraries, tasks, reading_cache=reading_cache, named=named
    )
    try:
        return replace(reading, graph=build_graph(study))
    except PlanError as error:
        return replace(reading, plan_faults=() if faults else error.reasons)


def _read_again(sources: tuple[SourceFile, ...], path: Path | None) -> Study:
    """How a worker gets a draft: rereading its text costs less than sending its trees."""
    study = read_sources(sources, path, reading_cache := ReadingCache(_LAST_CACHE[0]))
    _LAST_CACHE[0] = reading_cache
    return study


def doubts_in(study: Study) -> tuple[Doubt, ...]:
    return _placed(study, doubts_of(study))


def _placed(study: Study, doubts: Iterable[Doubt]) -> tuple[Doubt, ...]:
    """Each with the keys of the entries that it concerns."""

    def entry(doubt: Doubt) -> tuple[str, str]:
        family = study.family_of(doubt.section, doubt.name)
        return doubt.section, family.members[doubt.name] if family else doubt.name

    return tuple(doubt if doubt.entries else replace(doubt, entries=(entry(doubt),)) for doubt in doubts)


def _without_loose_ends(study: Study) -> Study:
    """A formula may read an unknown whose equation is faulty, since the unknown's unit is read first."""
    formulas = {name: each.expression for name, each in study.derived.items()}
    formulas |= {name: each.expression for name, each in study.unknowns.items()}
    given = {*study.parameters, *study.variables, *study.simulated}
    readers: dict[str, list[str]] = {}
    for name, expression in formulas.items():
        for each in names_in(expression):
            readers.setdefault(each, []).append(name)
    others = (*study.constraints.values(), study.cost, study.objective.measure if study.objective else None)
    read = {*readers, *(name for each in others if each for name in names_in(each.expression))}
    waiting = list(loose := read - given - formulas.keys())
    for name in waiting:
        waiting += (new := [reader for reader in readers.get(name, ()) if reader not in loose])
        loose.update(new)
    if not loose:
        return study

    def sound(expression: Expression) -> bool:
        return loose.isdisjoint(names_in(expression))

    return replace(
        study,
        derived={name: each for name, each in study.derived.items() if name not in loose},
        unknowns={name: each for name, each in study.unknowns.items() if name not in loose},
        constraints={name: each for name, each in study.constraints.items() if sound(each.expression)},
        cost=study.cost if study.cost and sound(study.cost.expression) else None,
        objective=study.objective if study.objective and sound(study.objective.measure.expression) else None,
    )


def judge(reading: DraftReading, watch: Watch | None = None) -> DraftVerdict | None:
    """A draft with faults has no verdict: the entries that could not be read might change it."""
    if reading.faults or reading.text is None:
        return None
    return (watch or Watch()).compute(_verdict, reading.study, watch)


def _verdict(study: Study, watch: Watch | None) -> DraftVerdict:
    from workbench.solver.certification import checked_conflicts, decide_checked, in_light_of

    answer = decide_checked(study, _VERDICT_SECONDS, watch=watch)
    if answer.verdict == "paradox":
        conflicts = checked_conflicts(study, _CONFLICT_SECONDS, watch, answer)
        if (answer := in_light_of(conflicts, answer)).verdict == "paradox":
            near = next(iter(conflicts.designs.values()), None)
            names = tuple(conflict.constraints for conflict in conflicts.found)
            return DraftVerdict("paradox", near, names, certified=answer.certified)
    reason = f"{answer.attempt.reason} {answer.attempt.advice}" if answer.attempt else ""
    doubts = root_doubts(study, answer.design) if answer.design and study.unknowns else ()
    return DraftVerdict(answer.verdict, answer.design, reason=reason, doubts=_placed(study, doubts))


def failing_examples(study: Study) -> tuple[ExampleResult, ...]:
    """Those that need a simulator are left to the Tests page."""
    results = (
        run_example(study, example)
        for example in study.examples.values()
        if not any(map(study.needs_simulator, (example.constraint,) if example.constraint else study.blocking))
    )
    return tuple(result for result in results if not result.passed)


def trial_design(study: Study, chosen: Design) -> dict[str, Fraction]:
    """The design at which values are shown: as chosen, else each variable's start, else about its middle."""
    usual = study.remembered(_usual_design)
    return {
        name: each.nearest(chosen[name]) if name in chosen else usual[name] for name, each in study.variables.items()
    }


def _usual_design(study: Study) -> Design:
    design = {}
    for name, variable in study.variables.items():
        middle, reach = (variable.low + variable.high) / 2, (variable.high - variable.low) / 10
        usual = simplest_between(middle - reach, middle + reach) if variable.start is None else variable.start
        design[name] = variable.nearest(usual)
    return design
