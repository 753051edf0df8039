"""What a decision changed: its terms, the verdict and the design, before and after."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from workbench.formulas.decimals import show_exact
from workbench.formulas.quantity import Unit
from workbench.loop.state import Analysis
from workbench.negotiation.menu import MenuOption
from workbench.negotiation.wording import term_words
from workbench.study.assertions import accepts
from workbench.study.errors import StudyError
from workbench.study.model import Design
from workbench.study.values import show_value
from workbench.workspace.decisions.decision import Amendment, Decision
from workbench.workspace.overlay import Overlay, check_design
from workbench.workspace.snapshot import Snapshot

CONFLICTS = "Conflicts"
_VERDICTS = {"feasible": "Feasible", "paradox": "Paradox", "undecided": "Undecided", "": "Not solved"}


@dataclass(frozen=True, slots=True)
class DecisionDifference:
    subject: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Effect:
    decision: Decision
    before: Snapshot
    after: Snapshot
    """As far as the run went before the next decision, edit or restart."""

    @property
    def chosen(self) -> MenuOption | None:
        """The option that was taken or, for values that were typed, the one that moves the same terms."""
        decision = self.decision
        options = decision.menu.options if decision.menu else ()
        terms = {change.term for change in decision.changes}
        named = (option for option in options if option.id == decision.choice)
        alike = (option for option in options if terms and terms == {given.term for given in option.concessions})
        return next(named, None) or next(alike, None)

    def fate(self, option: MenuOption) -> str:
        if option != self.chosen:
            return "Not chosen"
        changes = set(self.decision.changes)
        as_offered = changes in (set(option.smallest_changes), set(option.recommended_changes))
        return "Chosen" if as_offered else "Chosen, with other values"

    @property
    def design(self) -> Design | None:
        """The design that the run reached afterwards, or else the one that the solver found."""
        run, analysis = self.after.run, self.after.analysis
        if run.outcome == "converged":
            return run.design
        return analysis.design if analysis and analysis.verdict == "feasible" else None

    @property
    def differences(self) -> tuple[DecisionDifference, ...]:
        return (*self._terms(), self._verdict(), *self._conflicts(), *self._variables())

    def _terms(self) -> Iterator[DecisionDifference]:
        decision = self.decision
        for amendment in decision.amendments:
            yield DecisionDifference(self._name(amendment), *_values(amendment))
        if decision.action in ("withdraw", "expire"):
            for override in self.before.overrides:
                if override.decision == decision.target and override.standing == "in force":
                    original, relaxed = _values(override.amendment)
                    yield DecisionDifference(self._name(override.amendment), relaxed, original)

    def _name(self, amendment: Amendment) -> str:
        try:
            return term_words(self.before.study, amendment.change.term)
        except (LookupError, StudyError):  # The study may have been edited since the term was first relaxed.
            return amendment.change.term.target

    def _verdict(self) -> DecisionDifference:
        before, after = self.before.analysis, self.after.analysis
        was = before.verdict if before else "paradox" if self.decision.conflicts else ""
        now = _VERDICTS.get(after.verdict if after else self.decision.verdict, _VERDICTS[""])
        return DecisionDifference(
            "Verdict", _VERDICTS[was], "Handed over" if self.decision.action == "hand_over" else now
        )

    def _conflicts(self) -> Iterator[DecisionDifference]:
        before, after = (_conflict_words(state) for state in (self.before, self.after))
        if {before, after} - {"None", "Not known"}:
            yield DecisionDifference(CONFLICTS, before, after)

    def _variables(self) -> Iterator[DecisionDifference]:
        run, design = self.before.run, self.design or {}
        earlier = run.design if run.steps else {}
        tried = "" if run.outcome == "converged" else " (last tried)"
        for name in self.after.study.variables:
            before = show_value(self.before.study, name, earlier[name]) + tried if name in earlier else "No design"
            if freed := self.before.study.parameters.get(name):
                before = show_value(self.before.study, name, freed.value)
            if name in earlier or name in design:
                after = show_value(self.after.study, name, design[name]) if name in design else "No design"
                yield DecisionDifference(self.after.study.label(name), before, after)


def with_outcome(snapshot: Snapshot) -> Snapshot:
    """The state just after a relaxation, with the verdict that it recorded and a design of its menu that passes."""
    decision, study = snapshot.decisions[-1], snapshot.study
    if snapshot.analysis or decision.action != "relax":
        return snapshot
    if decision.verdict == "paradox":
        return replace(snapshot, analysis=Analysis("paradox", certified=decision.certified))
    if decision.verdict != "feasible":
        return snapshot
    options = sorted(decision.menu.options if decision.menu else (), key=lambda each: each.id != decision.choice)
    offered = (reached.design for each in options for reached in (each.recommended, each.smallest) if reached)
    design = next((each for each in offered if each.keys() == study.variables.keys() and accepts(study, each)), None)
    snapshot = replace(snapshot, analysis=Analysis("feasible", design))
    return snapshot if design is None else Overlay(study, check_design(study, design)).over(snapshot, stepping=False)


def _conflict_words(state: Snapshot) -> str:
    if state.analysis is None:
        return "Not known"
    if conflicts := state.analysis.conflicts:
        return f"{len(conflicts):,}"
    return "Some remain" if state.analysis.verdict == "paradox" else "None"


def _values(amendment: Amendment) -> tuple[str, str]:
    change, unit = amendment.change, Unit(amendment.unit)
    before = "" if amendment.before is None else show_exact(amendment.before, unit)
    if change.term.kind == "waive":
        return "Required", "Waived"
    if change.term.kind == "per_case":
        return "One value for all cases", "Varies by case"
    if change.value is None:
        return before or "Fixed", "Free to vary"
    return before, show_exact(change.value, unit)
