"""The columns of each section's spreadsheet."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.study.editing import columns as c
from workbench.study.editing.document import Document, mapping_of
from workbench.study.editing.entries import Fields, entries_of
from workbench.study.editing.sheets import EntrySheet

_TEXT = c.Column("Description", "text", width=160)
_OWNER = c.Column("Owner", "owner", hint="Who can agree to a change.")
_UNIT = c.Column("Unit", "unit", "unit", 80)
_AFTER = c.ListColumn("After", "after", hint="Requirements that need fresh evidence before this one is checked.")
_SOURCE = c.SourceColumn("Source", "source", hint="The document that it comes from.")
_SCATTER = c.ListColumn("Tolerance", "tolerance", "number", 90, "Such as 5 %, 0.1 mm, or -0.1 mm, 0.2 mm.")
_SEVERITY = c.Column(
    "Severity",
    "severity",
    width=84,
    hint="A fatal one is never waived. An advisory one never blocks.",
    choices=("fatal", "critical", "advisory"),
    default="critical",
)


def _entries(documents: Sequence[Document], section: str) -> dict[str, Fields]:
    return {name: fields for document in documents for name, fields in entries_of(document, section).items()}


def _parameters(documents: Sequence[Document]) -> tuple[c.Column, ...]:
    negotiable = "The range within which it may be negotiated. Without one, it is a fact."
    return (
        c.NumberColumn("Value", "value", "number", 84, "A number. A unit may follow it."),
        c.UnitColumn("Unit", "unit", "unit", 84),
        c.EndColumn("Min", "negotiable", "number", 64, negotiable, end=0),
        c.EndColumn("Max", "negotiable", "number", 64, negotiable, end=1),
        _OWNER,
        _SCATTER,
        c.Column("Consequence", "consequence", width=220, hint="What it costs to change it."),
        _TEXT,
    )


def _variables(documents: Sequence[Document]) -> tuple[c.Column, ...]:
    return (
        _UNIT,
        c.EndColumn("Min", "range", "number", 64, end=0),
        c.EndColumn("Max", "range", "number", 64, end=1),
        c.Column("Start", "start", "number", 64, "The first value to try."),
        c.Column("Type", "type", width=76, choices=("real", "integer"), default="real"),
        c.ChoicesColumn("Choices", "choices", "number", 130, "In place of a range: 6, 8, 10."),
        c.CatalogueColumn(
            "Catalogue",
            "catalogue",
            hint="In place of a range: the catalogue to choose from.",
            choices=tuple(_entries(documents, "catalogues")),
        ),
        _SCATTER,
        _TEXT,
        c.Column("To review", "review", width=200, hint="Why the range needs a look. Clear this once it has had one."),
    )


def _constraints(documents: Sequence[Document]) -> tuple[c.Column, ...]:
    return (
        c.Column("Condition", "assert", "condition", 300),
        _SEVERITY,
        c.Column("Requirement", "text", width=340, hint="The requirement in words."),
        _OWNER,
        c.Column("Tolerance", "tolerance", "number", 90, "How nearly the sides of == must agree."),
        c.ListColumn("Cases", "cases", hint="The operating cases in which it must hold.", default="all"),
        _AFTER,
        _SOURCE,
    )


def _cases(documents: Sequence[Document]) -> tuple[c.Column, ...]:
    value, unit = c.NumberColumn("", "value"), c.UnitColumn("", "unit")
    nominal = {name: (value.read(f), unit.read(f)) for name, f in _entries(documents, "parameters").items()}
    for fields in _entries(documents, "cases").values():
        nominal.update({name: ("", "") for name in mapping_of(fields.get("values")) if name not in nominal})
    settings = (
        c.SettingColumn(
            name,
            name,
            "number",
            130,
            "Empty keeps its own value.",
            default=own[0] if " " in own[0] else " ".join(own).strip(),
            unit=own[1],
        )
        for name, own in nominal.items()
    )
    return (*settings, _TEXT)


def _examples(documents: Sequence[Document]) -> tuple[c.Column, ...]:
    return (
        c.Column("Kind", "kind", width=84, choices=("golden", "poison", "boundary")),
        c.Column(
            "Constraint",
            "constraint",
            width=140,
            choices=tuple(_entries(documents, "constraints")),
            default="all",
        ),
        c.SettingsColumn("Values", "values", width=240, hint="Such as speed = 70 km/h; mass = 3 kg."),
        c.Column("Expect", "expect", width=70, hint="For a boundary example.", choices=("pass", "fail")),
        _TEXT,
    )


def _tasks(documents: Sequence[Document]) -> tuple[c.Column, ...]:
    return (
        c.Column("Title", "title", width=150),
        c.ListColumn("Variables", "variables", width=140, hint="The variables that it chooses."),
        c.ListColumn("Outputs", "outputs", width=140, hint="The derived values that it hands on."),
        c.ListColumn("Constraints", "constraints", width=160, hint="The constraints that it checks."),
        c.ListColumn("After", "after", hint="Tasks that it waits for, besides those whose results it reads."),
        c.Column("Part of", "parent", choices=tuple(_entries(documents, "tasks"))),
        _TEXT,
    )


_DERIVED = (c.Column("Formula", "formula", "value", 340), _UNIT, _TEXT)
_UNCHECKED = (
    c.Column("Requirement", "text", width=340),
    _SEVERITY,
    _OWNER,
    c.Column("Why unchecked", "reason", width=200),
    _AFTER,
    _SOURCE,
)
_TABLES = (
    c.Column("Input unit", "input", "unit", 100),
    c.Column("Output unit", "output", "unit", 100),
    c.CountColumn("Points", "points", "number", 70),
    _TEXT,
)
_CATALOGUES = (
    c.AttributesColumn("Attributes", "units", width=280, hint="Such as density [kg/m^3], price [EUR/kg]."),
    c.CountColumn("Items", "items", "number", 64),
    _TEXT,
)

SHEETS: Mapping[str, EntrySheet] = {
    sheet.section: sheet
    for sheet in (
        EntrySheet("parameters", _parameters),
        EntrySheet("variables", _variables),
        EntrySheet("derived", lambda _: _DERIVED),
        EntrySheet("constraints", _constraints),
        EntrySheet("unchecked", lambda _: _UNCHECKED, 130),
        EntrySheet("tables", lambda _: _TABLES),
        EntrySheet("catalogues", lambda _: _CATALOGUES, 130),
        EntrySheet("cases", _cases, 130),
        EntrySheet("examples", _examples),
        EntrySheet("tasks", _tasks, 120),
    )
}
