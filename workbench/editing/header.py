"""The parts of a study of which there is only one: its title, version, request, objective and cost."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.editing.entries import like, long_form, with_fields
from workbench.editing.yaml_text.document import StudyText, mapping_of, text_of

_SENSES = ("minimise", "maximise", "minimize", "maximize")


@dataclass(frozen=True, slots=True)
class StudyHeader:
    title: str = ""
    version: str = ""
    request: str = ""
    maximise: bool = False
    objective: str = ""
    objective_unit: str = ""
    cost: str = ""
    cost_unit: str = ""


def header_of(document: StudyText) -> StudyHeader:
    objective, cost = mapping_of(document.get("objective")), long_form("cost", document.get("cost"))
    sense = _sense(document)
    return StudyHeader(
        title=text_of(document.get("title")),
        version=text_of(document.get("version")),
        request=text_of(document.get("request")),
        maximise=sense.startswith("max"),
        objective=text_of(objective.get(sense)),
        objective_unit=text_of(objective.get("unit")),
        cost=text_of(cost.get("formula")),
        cost_unit=text_of(cost.get("unit")),
    )


def with_header(document: StudyText, old: StudyHeader, new: StudyHeader) -> StudyText:
    """Write only what differs between `old` and `new`."""
    for key in ("title", "version", "request"):
        if (text := getattr(new, key)) != getattr(old, key):
            document = document.set((key,), like(document.get(key), text)) if text else document.remove((key,))
    if (new.objective, new.objective_unit, new.maximise) != (old.objective, old.objective_unit, old.maximise):
        sense = _sense(document)
        wanted = sense if sense.startswith("max") == new.maximise else _SENSES[new.maximise]
        fields = {sense: "", wanted: new.objective, "unit": new.objective_unit}
        document = _with_formula(document, "objective", fields if new.objective else {})
    if (new.cost, new.cost_unit) != (old.cost, old.cost_unit):
        document = _with_formula(document, "cost", {"formula": new.cost, "unit": new.cost_unit} if new.cost else {})
    return document


def _sense(document: StudyText) -> str:
    return next((sense for sense in _SENSES if document.get("objective", sense)), _SENSES[0])


def _with_formula(document: StudyText, key: str, fields: dict[str, str]) -> StudyText:
    return document.set((key,), with_fields(key, document.get(key), fields)) if fields else document.remove((key,))
