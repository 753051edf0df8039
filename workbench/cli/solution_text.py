"""What `solve` prints for people."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from workbench.cli.output import print_design, print_table, say
from workbench.cli.values import print_doubts, print_values
from workbench.formulas.decimals import round_to, show, show_exact
from workbench.reports.solution import SolveResult
from workbench.solver.analysis.limiters import describe_gain, gain_heading
from workbench.solver.analysis.ranges import FeasibleRange
from workbench.solver.analysis.room import describe_room
from workbench.solver.results import Optimum, UndecidedAttempt
from workbench.study.model import Study, StudyObjective
from workbench.study.values import show_value
from workbench.wording import PROOF_NOTES, VERDICTS, counted, uncapitalised

if TYPE_CHECKING:
    from workbench.negotiation.menu import Explanation, Menu, MenuOption

MOST_ROWS = 20
DIGITS = 5


def print_solution(solution: SolveResult, given: Mapping[str, str], values: bool) -> None:
    study, answer = solution.study, solution.answer
    if answer.design is not None:
        say("Feasible: this design passes every blocking constraint.")
        print_design(study, answer.design)
        if study.unchecked:
            say(f"Not checked: {counted(len(study.unchecked), 'requirement')} in words.")
    elif answer.attempt is not None:
        _print_attempt(study, answer.attempt)
    else:
        from workbench.negotiation.wording import what_it_takes

        takes = study.labelled(what_it_takes(study, solution.menu))
        say(f"Paradox: {uncapitalised(takes)}.")
        say("This is proved within the variables' ranges.")
        say(PROOF_NOTES[answer.certified] + " Raise --time-limit to finish it." * (not answer.certified))
    print_doubts(study, answer.design, given)
    if answer.design is not None:
        print_values(study, answer.design, values)
    if solution.optimum and study.objective:
        _print_optimum(study.objective, solution.optimum)
    if solution.limiters:
        say("\nWhat limits it:")
        print_table([("", gain_heading()), *((each.subject, describe_gain(study, each)) for each in solution.limiters)])
    if solution.roomy:
        say(f"\n{describe_room(solution.roomy)}")
    if solution.ranges:
        _print_ranges(study, solution.ranges)
    if solution.menu:
        _print_menu(study, solution.menu)
    if solution.proof:
        say(f"\nThe certificate is in {solution.proof}.")


def _print_attempt(study: Study, attempt: UndecidedAttempt) -> None:
    say(f"{VERDICTS['undecided']}. {attempt.reason}")
    if attempt.tried:
        say(f"Tried: {'; '.join(attempt.tried)}.")
    if attempt.nearest:
        say(f"\nThe nearest miss{' does not pass ' + ', '.join(attempt.unmet[:MOST_ROWS]) if attempt.unmet else ''}:")
        print_design(study, attempt.nearest)
    say(f"\n{attempt.advice}")


def _print_optimum(objective: StudyObjective, best: Optimum) -> None:
    lowest, measure = objective.sense == "minimise", objective.measure
    say(f"\nObjective: {objective.sense} {measure.formula}")
    if best.value is None:
        say("  It has no value at this design, and no design was found at which it has one.")
        return
    say(f"  This design reaches {show(best.value, measure.unit, 7)}.")
    if best.bound is None:
        say("  No bound was proved in time, so a better design may exist.")
    else:
        bound = show_exact(round_to(best.bound, 7, "down" if lowest else "up"), measure.unit)
        say(f"  It is proved that no design is {'below' if lowest else 'above'} {bound}.")


def _print_ranges(study: Study, ranges: Mapping[str, FeasibleRange]) -> None:
    def words(name: str, low: Fraction, high: Fraction, inward: bool) -> str:
        short = round_to(low, DIGITS, "up" if inward else "down"), round_to(high, DIGITS, "down" if inward else "up")
        ends = (low, high) if study.variables[name].discrete or short[0] > short[1] else short
        return " to ".join(dict.fromkeys(show_value(study, name, end) for end in ends))

    rows = [
        (
            name,
            words(name, span.low.reached, span.high.reached, True),
            words(name, span.low.proved, span.high.proved, False),
        )
        for name, span in ranges.items()
        if not study.variables[name].catalogue
    ]
    if rows:
        say("\nThe range of each variable, with the others free:")
        if all(span.low.tight and span.high.tight for span in ranges.values()):
            print_table(row[:2] for row in rows)
        else:
            print_table([("", "Designs were found from", "Proved to lie within"), *rows])


def _print_menu(study: Study, menu: Menu) -> None:
    from workbench.negotiation.explanations import boundaries_of

    for number, explanation in enumerate(menu.explanations[:MOST_ROWS], 1):
        unchecked = "" if explanation.conflict.certified else " (not yet checked)"
        say(f"\nConflict {number}{unchecked}: {explanation.headline}")
        _print_explanation(explanation)
        if number == 1:
            for constraint, form in boundaries_of(study, explanation):
                say(f"  {constraint} means {form}")
    if more := len(menu.explanations[MOST_ROWS:]):
        say(f"\n--json lists {counted(more, 'more conflict')}.")
    say(f"\nOptions, with a margin of {show(menu.margin * 100)} %:")
    for number, option in enumerate(menu.options, 1):
        say(f"{number:>3}. {option.title}")
        print_table(_option_rows(study, menu, option), indent=7)
    for note in menu.notes:
        say(f"\n{note}")
    say("\nTo decide: workbench relax STUDY 'NAME=VALUE' --reason TEXT")


def _print_explanation(explanation: Explanation) -> None:
    rows = [
        (
            each.name,
            each.text or each.assertion,
            ", ".join(filter(None, (each.owner, "fatal" * (each.severity == "fatal")))),
        )
        for each in explanation.requirements
    ]
    print_table((name, " ".join(text.split()), tags and f"({tags})") for name, text, tags in rows[:MOST_ROWS])
    if more := len(rows[MOST_ROWS:]):
        say(f"  and {more:,} more, which --json lists")
    for sentence in ([explanation.gap.sentence] if explanation.gap else []) + list(explanation.notes):
        say(f"  {sentence}")


def _option_rows(study: Study, menu: Menu, option: MenuOption) -> list[tuple[str, str]]:
    from workbench.negotiation.wording import change_words, clears_words, cost_words, design_words

    rows = []
    for each in option.concessions:
        rows.append((each.term.key, ", ".join(filter(None, (change_words(each), each.owner and f"from {each.owner}")))))
        rows += [("consequence", each.consequence)] if each.consequence else []
    if reached := option.recommended:
        rows.append(("design", design_words(study, reached.design)))
        rows += [("cost", cost_words(study, reached.cost))] if study.cost else []
    if option.concessions and (len(menu.explanations) > 1 or not option.resolves):
        rows.append(("effect", clears_words(menu, option)))
    return rows + ([("note", option.note)] if option.note else [])
