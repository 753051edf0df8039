"""Breaking a cycle among derived values, by making one an unknown with a guessed unit and range."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from random import Random

from workbench.editing import entries, unknowns
from workbench.editing.families import WrittenFamilies, families_of
from workbench.editing.yaml_text.document import StudyText, text_of
from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text, show
from workbench.formulas.dimensions import FaultyName, check_value
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import Unit
from workbench.study.assertions import measure
from workbench.study.errors import Fault
from workbench.study.model import Derived, Design, Study, Variable
from workbench.study.parsing.assembly import scope_of
from workbench.study.reader import read_draft
from workbench.workspace.drafts.checks import DraftReading, trial_design

_MOST_UNITS = 6
_MOST_SOLVED = 60
_MOST_CORNERS = 24
_STARTS = (1.0, 300.0, 0.01, 1e5)
_STEPS = 30
_FALLBACK = ["0", "1000"]


def broken(reading: DraftReading, cycle: Fault) -> StudyText:
    """The draft, with the entry at which the cycle is reported as an unknown whose range is marked for review."""
    known = families_of(StudyText(reading.text or ""), reading.libraries)
    key = cycle.name
    declared = entries.entries_of(known.documents[0], "derived").get(key, {}).get("unit")
    trials = []
    for unit in [declared] if declared else list(islice(_likely_units(reading.study, known, cycle), _MOST_UNITS)):
        trial = unknowns.from_derived(known, key, {"unit": unit, "range": _FALLBACK})
        study, faults = read_draft(trial.text, reading.study.path)
        trials.append((len(faults), unit, study))
        if len(faults) < len(reading.faults):
            break
    _, unit, study = min(trials, key=lambda trial: trial[0])
    names = [each.name for each in known.members(key)] or [key]
    if not (values := _roots(study, names)):
        span, review = _FALLBACK, "Its value could not be worked out, so this range is a mere guess."
    else:
        shown = study.unknowns[names[0]].unit
        span, review = _span(values, shown), f"The range is guessed from its value, about {show(values[0], shown, 3)}."
    return unknowns.from_derived(known, key, {"unit": unit, "range": span, "review": review})


def _likely_units(study: Study, known: WrittenFamilies, cycle: Fault) -> Iterator[str]:
    """Those of the parts of the cycle's formulas that stand outside it, the largest parts first."""
    scope, seen = scope_of(study), set()
    written = entries.entries_of(known.documents[0], "derived")
    for name in cycle.cycle:
        key = known.key_of("derived", name) or ""
        bindings = next((each.bindings for each in known.members(key) if each.name == name), {})
        fields = known.fields("derived", key).get(name) or written.get(key, {})
        with suppress(FormulaError, FaultyName):
            parts = [scope.parse(text_of(fields.get("formula")), bindings)]
            for part in parts:
                try:
                    unit = check_value(part, scope)[1].unit
                except (FormulaError, FaultyName):
                    parts += tree.children(part)
                    continue
                if (kind := (unit.dimension, unit.offset)) not in seen:
                    seen.add(kind)
                    yield unit.text
    yield ""


def _roots(study: Study, names: Sequence[str]) -> list[float]:
    """The values at the trial design, and then at some corners of the variables' ranges."""
    if len(names) > _MOST_SOLVED or any(name not in study.unknowns for name in names):
        return []
    formulas = {
        name: Derived(name="", formula="", expression=(own := study.unknowns[name]).expression.right, unit=own.unit)
        for name in names
    }
    free = {name: Variable(name=name, low=Fraction(0), high=Fraction(0), unit=formulas[name].unit) for name in names}
    others = {name: each for name, each in study.unknowns.items() if name not in free}
    opened = replace(study, unknowns=others, variables={**study.variables, **free})
    pickers: list[Callable[[tuple[Fraction, Fraction]], Fraction]] = [min, max]
    pickers += [Random(0).choice] * min(_MOST_CORNERS, _MOST_SOLVED // len(names))
    ends = ({name: pick((each.low, each.high)) for name, each in study.variables.items()} for pick in pickers)
    found: list[float] = []
    for design in (trial_design(study, {}), *ends):
        starts = found[:1] or _STARTS
        found += next(filter(None, (_fixed_point(opened, design, formulas, start) for start in starts)), [])
    return found


def _fixed_point(study: Study, design: Design, formulas: Mapping[str, Derived], start: float) -> list[float]:
    """Wegstein's method for x = g(x), which is the secant method in each value."""
    values = dict.fromkeys(formulas, start)
    last: dict[str, tuple[float, float]] = {}
    for _ in range(_STEPS):
        point = {**design, **{name: Fraction(value) for name, value in values.items()}}
        settled = True
        for name, formula in formulas.items():
            x, g = values[name], measure(study, point, formula)
            if g is None or not abs(g) < 1e100:
                return []
            settled &= math.isclose(x, g, rel_tol=1e-3)
            before, was = last.get(name, (x, g))
            slope = min((g - was) / (x - before), 0.9) if x != before else 0
            values[name], last[name] = x + (g - x) / (1 - slope), (x, g)
        if settled:
            return list(values.values())
    return []


def _span(values: Sequence[float], unit: Unit) -> list[str]:
    """Round numbers well clear of the values: tenfold, or a hundred degrees for a temperature."""
    low, high = min(values), max(values)
    if unit.offset and unit.flavour == "temperature":
        return [str(50 * math.floor(low / 50) - 100), str(50 * math.ceil(high / 50) + 100)]

    def beyond(size: float, step: int) -> Fraction:
        power = math.log10(abs(size) or 1)
        return Fraction(10) ** (math.floor(power - 0.5) if step < 0 else math.ceil(power + 0.5))

    reach = beyond(max(-low, high), 1)
    ends = (beyond(low, -1), reach) if low > 0 else (-reach, -beyond(high, -1)) if high < 0 else (-reach, reach)
    return [decimal_text(end) for end in ends]
