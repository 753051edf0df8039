"""A report's opening: the verdict, with everything that qualifies it."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.formulas.unit_text.unit_names import ATMOSPHERE_NOTE
from workbench.negotiation.wording import conflict_words, design_words, gap_words, leading_conflict, what_it_takes
from workbench.reports.document import Block, Callout, Text, callout, facts
from workbench.reports.negotiating import owners_of
from workbench.reports.record import open_actions
from workbench.reports.results import objective_words
from workbench.reports.subject import ReportFacts
from workbench.study.doubts.at_design import doubts_at
from workbench.study.model import Study
from workbench.wording import PROOF_NOTES, VERDICTS, counted

_MOST_BEFORE_ACTIONS = 600
"""Characters."""


def opening(subject: ReportFacts) -> Iterator[Block]:
    study, menu = subject.study, subject.snapshot.menu
    yield _verdict(subject)
    caveats = list(_caveats(subject))
    warning = [callout("warn", *map(Text, caveats))] if caveats else []
    # A long list of caveats must not push the action items off the first page.
    long = sum(map(len, caveats)) > _MOST_BEFORE_ACTIONS
    yield from [*open_actions(subject), *warning] if long else [*warning, *open_actions(subject)]
    yield facts(
        ("For", ", ".join(owners_of(study, menu)) if menu else ""),
        ("Request", " ".join(study.request.split())),
        ("Gauge pressures", ATMOSPHERE_NOTE if _has_gauge(study) else ""),
        ("Sign-off", _sign_off(subject)),
    )


def _verdict(subject: ReportFacts) -> Callout:
    study, analysis, menu = subject.study, subject.analysis, subject.snapshot.menu
    if analysis.verdict == "feasible":
        scope = "every constraint" if len(study.blocking) == len(study.constraints) else "every blocking constraint"
        detail = f"Checked at {study.labelled(design_words(study, subject.design))}." * bool(subject.design)
        best = Text(objective_words(subject))
        return callout(
            "pass", Text(f"✓ {VERDICTS['feasible']}: a design meets {scope}", "lead", "pass"), Text(detail), best
        )
    if analysis.verdict == "undecided":
        headline = Text(f"? {VERDICTS['undecided']}", "lead", "warn")
        return callout(
            "warn", headline, Text(study.labelled(analysis.note)), Text("This does not mean that no design exists.")
        )
    conflicts = [each.constraints for each in menu.conflicts] if menu else []
    conflicts = conflicts or list(analysis.conflicts)
    leading = leading_conflict(study, menu) if menu else 0
    gap = gap_words(study, menu.explanations[leading]) if menu and menu.explanations else ""
    return callout(
        "fail",
        Text(f"✗ {study.labelled(what_it_takes(study, menu))}", "lead", "fail"),
        Text(conflict_words(study, conflicts) if conflicts else "", "strong"),
        Text(f"Conflict {leading + 1}: {gap}" if gap and conflicts[1:] else gap),
        Text("This is proved within the variables' ranges. No search can mend it: a person must decide what gives."),
        Text(PROOF_NOTES[True] if analysis.certified else ""),
    )


def _caveats(subject: ReportFacts) -> Iterator[str]:
    snapshot, study = subject.snapshot, subject.study
    if subject.analysis.unchecked:
        yield PROOF_NOTES[False]
    for doubt in doubts_at(study, None if subject.origin == "start" else subject.design):
        yield f"Doubt: {doubt.text}"
    if snapshot.run.outcome == "handed_over":
        yield snapshot.run.message
    for override in snapshot.overrides:
        description = study.labelled(override.amendment.description)
        if override.standing == "in force":
            yield f"The verdict rests on decision {override.decision}: {description}."
        elif override.standing == "suspended":
            yield f"Decision {override.decision} ({description}) is suspended, since {override.why_suspended}."
    if study.unchecked:
        yield f"The verdict does not cover {counted(len(study.unchecked), 'requirement')} given in words alone."
    missed = [name for name, each in subject.findings.items() if not each.blocking and each.status != "pass"]
    if missed and subject.analysis.verdict == "feasible":
        yield f"The design does not meet {counted(len(missed), 'advisory or waived constraint')}."
    if snapshot.plan_faults:
        yield f"The study's tasks cannot run. {' '.join(snapshot.plan_faults)}"
    yield from snapshot.notices


def _has_gauge(study: Study) -> bool:
    names = (*study.parameters, *study.variables, *study.unknowns, *study.derived)
    return any(study.unit_of(name).flavour == "gauge" for name in names)


def _sign_off(subject: ReportFacts) -> str:
    if subject.summary is None:
        return "Not assessed: this report was made from a recording, away from the study's folder."
    names = dict.fromkeys(each.record.by for each in subject.summary.signatures if each.fresh)
    if names:
        return f"Signed off by {', '.join(names)}."
    return "The sign-off is stale." if subject.summary.signatures else "Not signed off."
