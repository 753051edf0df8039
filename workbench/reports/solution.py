"""Everything that `solve` works out within one time limit, and its JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.overwriting import write_output
from workbench.proofs.certificate import dumps
from workbench.reports.values import values_json
from workbench.solver.analysis.best import best_design
from workbench.solver.analysis.limiters import Limiter, find_limiters
from workbench.solver.analysis.ranges import FeasibleRange, feasible_ranges
from workbench.solver.analysis.room import RoomyDesign, most_room, with_some_room
from workbench.solver.certification import checked, checked_conflicts, decide_with_ruling, in_light_of
from workbench.solver.conflicts.minimal import Conflicts
from workbench.solver.effort import Effort
from workbench.solver.results import Optimum, SolverAnswer
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.changes import Change
from workbench.study.model import Design, Study
from workbench.study.values import plain_design

if TYPE_CHECKING:
    from workbench.negotiation.menu import Explanation, Menu, MenuOption, OptionOutcome

LIMITERS_SHARE = 1 / 4
RANGES_SHARE = 1 / 6
"""Of the time that is left. Ranges are an extra, and true however early they are cut off."""


@dataclass(frozen=True, slots=True)
class SolveResult:
    study: Study
    answer: SolverAnswer
    optimum: Optimum | None = None
    ranges: dict[str, FeasibleRange] | None = None
    conflicts: Conflicts | None = None
    menu: Menu | None = None
    proof: Path | None = None
    limiters: tuple[Limiter, ...] = ()
    roomy: RoomyDesign | None = None


def solve(
    study: Study,
    time_limit: float,
    watch: Watch,
    *,
    verdict_only: bool = False,
    proof: Path | None = None,
    roomiest: bool = False,
) -> SolveResult:
    effort = Effort(time_limit, watch)
    answer, ruling = decide_with_ruling(study, time_limit, checking=1 if verdict_only or proof else 3 / 4, watch=watch)
    solution = SolveResult(study, answer := ruling.on(answer))
    if proof and ruling.certificate:
        write_output(proof, dumps(ruling.certificate).encode())
        solution = replace(solution, proof=proof)
    if (verdict_only and not (roomiest and answer.design)) or answer.verdict == "undecided":
        return solution
    if answer.verdict == "paradox":
        return _with_menu(solution, effort, watch)
    assert answer.design is not None
    solution = _with_design(solution, answer.design, roomiest, effort)
    if verdict_only:
        return solution
    # From the design that is shown, so that the ranges reached include it.
    ranges = feasible_ranges(study, time_limit=effort.seconds(RANGES_SHARE), watch=watch, start=solution.answer.design)
    return replace(solution, ranges=ranges)


def _with_menu(solution: SolveResult, effort: Effort, watch: Watch) -> SolveResult:
    from workbench.negotiation.builder import build_menu

    study = solution.study
    conflicts = checked_conflicts(study, effort.seconds(0.45), watch, solution.answer)
    answer = in_light_of(conflicts, solution.answer)
    if answer.verdict == "paradox":
        menu = build_menu(study, conflicts, time_limit=effort.seconds(1), watch=watch)
        if (answer := checked(study, answer, effort.seconds(1), watch)).verdict == "paradox":
            return replace(solution, answer=answer, conflicts=conflicts, menu=menu)
    return SolveResult(study, answer)


def _with_design(solution: SolveResult, design: Design, roomiest: bool, effort: Effort) -> SolveResult:
    study, watch = solution.study, effort.watch
    if roomiest:
        roomy = most_room(study, design, effort.seconds(2 / 3), watch)
        solution, design = replace(solution, roomy=roomy), roomy.design
    elif study.objective:
        effort.report("Looking for the best design")
        best = best_design(Solver(study), effort.seconds(2 / 3), start=design, watch=watch)
        if best.design is not None:
            limiters = find_limiters(study, best, effort.seconds(LIMITERS_SHARE), watch)
            solution, design = replace(solution, optimum=best, limiters=limiters), best.design
    else:
        design = with_some_room(study, design, min(1.0, effort.seconds()), watch)
    return replace(solution, answer=replace(solution.answer, design=design))


def solution_json(solution: SolveResult, given: Mapping[str, str]) -> dict[str, object]:
    study, answer, menu = solution.study, solution.answer, solution.menu
    record: dict[str, object] = {"verdict": answer.verdict, "design": plain_design(study, answer.design)}
    record |= values_json(study, answer.design, given)
    if answer.verdict == "paradox":
        record["certified"] = answer.certified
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
        record["limiters"] = [asdict(limiter) for limiter in solution.limiters]
    if roomy := solution.roomy:
        record["room"] = {"least": roomy.room, "pinched": roomy.pinched}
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
        "certified": explanation.conflict.certified,
        "gap": explanation.gap and explanation.gap.sentence,
        "ranges": explanation.ranges,
        "cases": explanation.cases,
    }


def _option_json(study: Study, option: MenuOption) -> dict[str, object]:
    def values(changes: Sequence[Change], reached: OptionOutcome | None) -> dict[str, object]:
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
