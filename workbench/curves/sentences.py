"""What a curve shows, in a line."""

from __future__ import annotations

from collections import Counter

from workbench.curves.asking import is_close
from workbench.curves.fronts import TradeCurve
from workbench.curves.onsets import Onset
from workbench.curves.sweeps import SweptStudy
from workbench.study.model import Study
from workbench.study.values import show_value
from workbench.wording import counted

_UNCHECKED = " The proof is not yet checked."


def sweep_summary(study: Study, swept: SweptStudy) -> str:
    stretch, counts = swept.stretch, Counter(point.verdict for point in swept.points)
    sentences = [_onset(study, swept, onset) for onset in swept.onsets[:4]]
    if more := len(swept.onsets[4:]):
        sentences.append(f"The verdict changes {counted(more, 'more time')}.")
    if swept.excluded == ((stretch.low, stretch.high),):
        sentences.append("No design exists anywhere in this range.")
    elif not swept.onsets and len(counts) == 1 and not counts["undecided"]:
        sentences.append(
            "Feasible at every point." if counts["feasible"] else "No design exists at any of these points."
        )
    if count := sum(point.verdict == "paradox" and not point.optimum.certified for point in swept.points):
        sentences.append(f"The proof is not yet checked at {counted(count, 'point')}.")
    if count := counts["undecided"]:
        reason = next(point.reason for point in swept.points if point.verdict == "undecided")
        sentences.append(f"{count} of {len(swept.points)} points {'are' if count > 1 else 'is'} undecided. {reason}")
    if swept.goal and (loose := sum(p.verdict == "feasible" and not is_close(p.optimum) for p in swept.points)):
        sentences.append(f"{counted(loose, 'design')} may yet be beaten: the search ended before a proof.")
    return " ".join(sentences)


def front_summary(study: Study, curve: TradeCurve) -> str:
    if curve.verdict == "paradox":
        advice = "The study is a paradox, so no design exists. A sweep shows how far a limit must move."
        return advice + _UNCHECKED * (not curve.certified)
    if not curve.points:
        return f"Undecided. {curve.reason}".strip()
    if len(curve.points) == 1 and curve.complete:
        return "One design is the best in both, so neither costs the other anything." + _UNCHECKED * (
            not curve.certified
        )
    count, loose = len(curve.points), sum(not point.tight for point in curve.points)
    sentences = [f"{count} checked designs, of which none beats another in both." if count > 1 else "1 checked design."]
    if curve.reason:
        return f"{sentences[0]} {curve.reason}"
    if loose:
        sentences.append(f"{loose} of them may yet be beaten: the search ended before a proof.")
    if curve.undecided:
        sentences.append("Part of the curve is undecided.")
    return " ".join(sentences) + _UNCHECKED * (not curve.certified)


def _onset(study: Study, swept: SweptStudy, onset: Onset) -> str:
    feasible, paradox = (show_value(study, swept.stretch.first, at) for at in (onset.feasible, onset.paradox))
    if (variable := study.variables.get(swept.stretch.first)) and variable.labels:
        return f"Feasible with {feasible}; no design exists with {paradox}."
    return (
        f"Feasible {'up' if onset.paradox > onset.feasible else 'down'} to {feasible}; no design exists at {paradox}."
    )
