"""The curves most worth seeing, for someone who has not said which."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from fractions import Fraction

from workbench.curves.asking import is_close, reach_afresh
from workbench.curves.quantities import own_goal, quantities_of, sign_of, values_of
from workbench.curves.spans import Stretch, positions, stretch_of
from workbench.formulas.decimals import simplest_between
from workbench.formulas.tree import Name, names_in
from workbench.solver.effort import Effort
from workbench.solver.regions.space import variable_for
from workbench.solver.verdicts import decide
from workbench.solver.watch import Watch
from workbench.study.assertions import assess
from workbench.study.model import Design, Study, StudyObjective
from workbench.study.stacks import comparisons_of
from workbench.study.values import with_values

SECONDS = 2.0
_MOST_PROBED = 30
_MOST_TRIED = 8


@dataclass(frozen=True, slots=True)
class SuggestedCurves:
    varied: str
    """Empty if nothing can vary."""
    goals: tuple[StudyObjective, ...]
    """What to show against it, then what trades best against that. A study may have too few quantities for both."""
    hopeful: bool
    """Whether a design may exist."""


def suggest(study: Study, watch: Watch) -> SuggestedCurves:
    effort, goal = Effort(SECONDS, watch), own_goal(study)
    answer = decide(study, effort.seconds(), watch=watch)
    design = answer.design
    if design and goal:
        design = reach_afresh(study, goal, design, effort.seconds(), watch).optimum.design or design
    findings = assess(study, design, study.blocking).findings if design else {}
    margins = {name: finding.sides.relative_margin for name, finding in findings.items() if finding.sides}
    pressing = sorted(answer.core or study.blocking, key=lambda name: margins.get(name, math.inf))
    telling = _most_telling(study, pressing, answer.verdict == "paradox", effort)
    moved = (name for name in telling[:_MOST_TRIED] if goal and design and not _is_flat(study, name, goal, effort))
    varied = next(itertools.chain(moved, telling), "")
    preferences = preferences_of(
        study, [name for name in (*pressing, *study.blocking) if varied not in study.reads(name)]
    )
    preferences = {
        **preferences,
        **{name: preference for name, preference in preferences_of(study, pressing).items() if name not in preferences},
    }
    quantities = study.remembered(quantities_of)
    others = [
        preferences.get(name) or StudyObjective("minimise", each) for name, each in quantities.items() if name != varied
    ]
    candidates = [*preferences.values(), *others]
    outcomes_first = sorted(preferences.values(), key=lambda each: each.measure.name in study.variables)
    likely = {each.measure.name: each for each in (*_headlines(study, varied), *outcomes_first, *others)}
    moving = (each for each in [*likely.values()][:_MOST_TRIED] if varied and not _is_flat(study, varied, each, effort))
    first = goal if goal and goal.measure.name in quantities else next(itertools.chain(moving, candidates), None)
    if first is None:
        return SuggestedCurves(varied, (), answer.verdict != "paradox")
    rivals = [each for each in candidates if each.measure.name != first.measure.name]
    return SuggestedCurves(
        varied,
        (first, *_by_opposition(study, design, first, rivals, len(preferences))[:1]),
        answer.verdict != "paradox",
    )


def preferences_of(study: Study, constraints: list[str]) -> dict[str, StudyObjective]:
    """For each quantity that one of these constraints limits, the way that gives it room."""
    quantities, preferences = study.remembered(quantities_of), dict[str, StudyObjective]()
    for constraint in constraints:
        for each in comparisons_of(study.constraints[constraint].expression):
            for side, is_smaller in ((each.left, each.relation[0] == "<"), (each.right, each.relation[0] == ">")):
                if each.relation != "==" and isinstance(side, Name) and side.id in quantities:
                    preferences.setdefault(
                        side.id, StudyObjective("minimise" if is_smaller else "maximise", quantities[side.id])
                    )
    return preferences


def usual_stretch(study: Study, name: str) -> Stretch:
    """A variable's range. A parameter goes beyond its value, which is often an end of its negotiable range."""
    whole = variable_for(study, name)
    low, high = whole.low, whole.high
    if name in study.parameters:
        value, span = study.parameters[name].value, high - low
        reach = min(span, abs(value) or span) / 2
        if value == low:
            low = simplest_between(low - reach, low - reach / 2)
        elif value == high and not (whole.unit.text == "%" and high <= 100 < high + reach):
            high = simplest_between(high + reach / 2, high + reach)
    return stretch_of(study, name, low, high)


def _headlines(study: Study, varied: str) -> list[StudyObjective]:
    """The quantities whose limits people negotiate, other than the one that varies."""
    limits = {name for name, each in study.parameters.items() if each.negotiable and name != varied}
    limited = [name for name in study.blocking if limits.intersection(names_in(study.constraints[name].expression))]
    return [preference for name, preference in preferences_of(study, limited).items() if name != varied]


def _most_telling(study: Study, pressing: list[str], is_paradox: bool, effort: Effort) -> list[str]:
    """In a paradox, a parameter that can end it. Otherwise those behind the tightest constraints come first."""
    read = dict.fromkeys(name for constraint in pressing for name in reversed(study.reads(constraint)))
    if study.objective:
        read |= dict.fromkeys(study.closure(names_in(study.objective.measure.expression)))
    parameters = [study.parameters[name] for name in read if name in study.parameters]
    negotiable = [each for each in parameters if each.negotiable]
    for each in negotiable if is_paradox else ():
        for end in each.negotiable or ():
            if not effort.spent and decide(with_values(study, {each.name: end}), effort.seconds()).design:
                return [each.name]
    variables = [each for each in study.variables.values() if each.low < each.high and not each.setting]
    return list(dict.fromkeys(each.name for each in (*negotiable, *parameters, *variables)))


def _is_flat(study: Study, name: str, goal: StudyObjective, effort: Effort) -> bool:
    """Whether the best of a quantity is seen not to change with the name. Running out of time shows no such thing."""
    values: list[Fraction] = []
    for at in positions(study, usual_stretch(study, name), 4):
        if effort.spent:
            return False
        best = reach_afresh(with_values(study, {name: at}), goal, None, effort.seconds(1 / 8), effort.watch).optimum
        if best.verdict != "paradox":
            if best.value is None or not is_close(best):
                return False
            values.append(best.value)
            if not math.isclose(best.value, values[0], rel_tol=1e-3):
                return False
    return len(values) > 1


def _by_opposition(
    study: Study, design: Design | None, goal: StudyObjective, rivals: list[StudyObjective], wished: int
) -> list[StudyObjective]:
    """Those first that a small move toward the goal makes worse. The study's own preferences come before the rest."""
    if design is None:
        return rivals
    quantities, probes = {each.measure.name: each.measure for each in (goal, *rivals)}, []
    for name, variable in [pair for pair in study.variables.items() if not pair[1].labels][:_MOST_PROBED]:
        probes.append({**design, name: design[name] + (variable.high - variable.low) * Fraction(1, 1000)})
    here, *near = (values_of(study, each, quantities) for each in (design, *probes))

    def slopes(each: StudyObjective) -> list[float]:
        base = here.get(each.measure.name, math.nan)
        steps = [sign_of(each) * (values.get(each.measure.name, base) - base) for values in near]
        length = math.hypot(*steps)
        return [step / length if 0 < length < math.inf else 0.0 for step in steps]

    own = slopes(goal)
    agreement = [sum(a * b for a, b in zip(own, slopes(each), strict=True)) for each in rivals]
    order = sorted(range(len(rivals)), key=lambda i: (agreement[i] > -0.05, i >= wished, agreement[i]))
    return [rivals[index] for index in order]
