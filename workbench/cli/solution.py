"""Everything that `solve` works out within one time limit, and its JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.values import values_json
from workbench.files import write_atomically
from workbench.solver.conflicts import Conflicts, find_conflicts
from workbench.solver.effort import Effort
from workbench.solver.ranges import Range, feasible_ranges
from workbench.solver.results import Answer, Optimum
from workbench.solver.verdicts import decide, optimise
from workbench.solver.watch import Watch
from workbench.study.changes import Change
from workbench.study.model import Study
from workbench.study.values import plain_design

if TYPE_CHECKING:
    from workbench.negotiation.menu import Explanation, Menu, Option, Outcome

RANGES_SHARE = 1 / 6
"""Of the time that is left. Ranges are an extra, and true however early they are cut off."""


@dataclass(frozen=True, slots=True)
class Solution:
    study: Study
    answer: Answer
    optimum: Optimum | None = None
    ranges: dict[str, Range] | None = None
    conflicts: Conflicts | None = None
    menu: Menu | None = None
    proof: Path | None = None


def solve(study: Study, time_limit: float, watch: Watch, *, verdict_only: bool, proof: Path | None) -> Solution:
    effort = Effort(time_limit, watch)
    answer = decide(study, time_limit, watch=watch)
    solution = Solution(study, answer)
    if proof and answer.verdict == "paradox" and _write_proof(study, answer.core, proof, effort.seconds(1), watch):
        solution = replace(solution, proof=proof)
    if verdict_only or answer.verdict == "undecided":
        return solution
    if answer.verdict == "paradox":
        from workbench.negotiation.builder import build_menu

        conflicts = find_conflicts(study, time_limit=effort.seconds(0.4), watch=watch, core=answer.core)
        menu = build_menu(study, conflicts, time_limit=effort.seconds(1), watch=watch)
        return replace(solution, conflicts=conflicts, menu=menu)
    if goal := study.objective:
        best = optimise(study, goal.measure, goal.sense, effort.seconds(2 / 3), start=answer.design, watch=watch)
        if best.design is not None:
            solution = replace(solution, answer=replace(answer, design=best.design), optimum=best)
    ranges = feasible_ranges(study, time_limit=effort.seconds(RANGES_SHARE), watch=watch, start=answer.design)
    return replace(solution, ranges=ranges)


def _write_proof(study: Study, core: Sequence[str], path: Path, seconds: float, watch: Watch) -> bool:
    from workbench.proofs.certificate import dumps
    from workbench.solver.certificates import certify

    certificate = certify(study, seconds, constraints=core, watch=watch)
    if certificate is not None:
        write_atomically(path, dumps(certificate).encode())
    return certificate is not None


def solution_json(solution: Solution) -> dict[str, object]:
    study, answer, menu = solution.study, solution.answer, solution.menu
    record: dict[str, object] = {"verdict": answer.verdict, "design": plain_design(study, answer.design)}
    record |= values_json(study, answer.design)
    if attempt := answer.attempt:
        record["attempt"] = {
            "cause": attempt.cause,
            "reason": attempt.reason,
            "tried": attempt.tried,
            "nearest": plain_design(study, attempt.nearest),
            "unmet": attempt.unmet,
            "narrow": attempt.narrow,
        }
    if (best := solution.optimum) and study.objective:
        record["objective"] = {
            "sense": study.objective.sense,
            "value": best.value,
            "bound": best.bound,
            "tight": best.tight,
        }
    if solution.ranges is not None:
        record["ranges"] = {
            name: {"reached": [span.low.reached, span.high.reached], "proved": [span.low.proved, span.high.proved]}
            for name, span in solution.ranges.items()
            if not study.variables[name].catalogue
        }
    options = [option for option in menu.options if option.concessions] if menu else []
    record["conflicts"] = [conflict.constraints for conflict in menu.conflicts] if menu else []
    record["options"] = [_option_json(study, option) for option in options if option.resolves]
    if menu and solution.conflicts:
        record |= {
            "partial_options": [_option_json(study, option) for option in options if not option.resolves],
            "corrections": solution.conflicts.corrections,
            "explanations": [_explanation_json(explanation) for explanation in menu.explanations],
            "complete": menu.complete,
            "notes": menu.notes,
        }
    if solution.proof:
        record["proof"] = str(solution.proof)
    return record


def _explanation_json(explanation: Explanation) -> dict[str, object]:
    return {
        "minimal": explanation.conflict.minimal,
        "gap": explanation.gap and explanation.gap.sentence,
        "ranges": explanation.ranges,
        "cases": explanation.cases,
    }


def _option_json(study: Study, option: Option) -> dict[str, object]:
    def values(changes: Sequence[Change], reached: Outcome | None) -> dict[str, object]:
        given: dict[str, Fraction | bool] = {c.term.key: True if c.value is None else c.value for c in changes}
        design = plain_design(study, reached.design) if reached else None
        return {"changes": given, "design": design, "cost": reached and reached.cost}

    return {
        "kind": option.kind,
        "title": option.title,
        **values(option.smallest_changes, option.smallest),
        "recommended": values(option.recommended_changes, option.recommended),
        "clears": option.clears,
        "note": option.note,
    }
