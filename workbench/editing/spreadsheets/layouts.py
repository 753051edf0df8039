"""The columns of each section's spreadsheet."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.editing.entries import Fields, entries_of
from workbench.editing.families import families_in
from workbench.editing.spreadsheets import columns as c
from workbench.editing.spreadsheets.member_cells import joined
from workbench.editing.spreadsheets.set_sheet import MembersColumn, SetSheet
from workbench.editing.spreadsheets.sheets import EntrySheet
from workbench.editing.spreadsheets.table_columns import TABLE_COLUMNS
from workbench.editing.typed_text import split_quantity
from workbench.editing.yaml_text.document import StudyText, mapping_of
from workbench.study.keys import split_key

_MOST_SHOWN = 40
_TEXT = c.Column("Description", "text", width=160)
_OWNER = c.Column("Owner", "owner", width=60, hint="Who can agree to a change.")
_UNIT = c.Column("Unit", "unit", "unit", 48)
_AFTER = c.ListColumn("After", "after", hint="Requirements that need fresh evidence before this one is checked.")
_SOURCE = c.SourceColumn("Source", "source", hint="The document that it comes from.")
_REVIEW = c.Column(
    "To confirm", "review", width=200, hint="Why the range needs a look. Clear this once it has had one."
)
_SEVERITY = c.WordColumn(
    "Severity",
    "severity",
    width=68,
    hint="A fatal one is never waived. An advisory one never blocks.",
    choices=("fatal", "critical", "advisory"),
    default="critical",
)


def _further(*columns: c.Column) -> tuple[c.Column, ...]:
    return tuple(replace(column, further=True) for column in columns)


def _entries(documents: Sequence[StudyText], section: str) -> dict[str, Fields]:
    return {name: fields for document in documents for name, fields in entries_of(document, section).items()}


def _any_has(documents: Sequence[StudyText], field: str, *sections: str) -> bool:
    listed = (mapping_of(document.get(section)) for document in documents for section in sections)
    return any(field in mapping_of(entry) for entries in listed for entry in entries.values())


def _scatter(documents: Sequence[StudyText], section: str) -> tuple[c.Column, ...]:
    unused = not _any_has(documents, "tolerance", section)
    finest = "The tightest tolerance that can be had. With it, tightening is a way out of a paradox."
    return (
        c.ToleranceColumn("Tolerance", "tolerance", "number", 76, "Such as 5 %, 0.1 mm, or -0.1 mm, 0.2 mm."),
        c.Column("Finest", "finest", "number", 60, finest, hidden=unused, further=True),
        c.WordColumn(
            "Distribution",
            "distribution",
            width=76,
            hint="For estimates of yield. A normal band is ±3σ.",
            choices=("normal", "uniform"),
            hidden=unused,
            further=True,
        ),
    )


def _parameters(documents: Sequence[StudyText]) -> tuple[c.Column, ...]:
    negotiable = "The range within which it may be negotiated. Without one, it is a fact."
    return (
        c.NumberColumn(
            "Value", "value", "number", 64, "A number, or for a family one for each member. A unit may follow."
        ),
        c.UnitColumn("Unit", "unit", "unit", 48),
        c.EndColumn("Min", "negotiable", "number", 46, negotiable, end=0),
        c.EndColumn("Max", "negotiable", "number", 46, negotiable, end=1),
        _OWNER,
        *_scatter(documents, "parameters"),
        *_further(c.Column("Consequence", "consequence", width=220, hint="What it costs to change it."), _TEXT),
    )


def _variables(documents: Sequence[StudyText]) -> tuple[c.Column, ...]:
    return (
        _UNIT,
        c.EndColumn("Min", "range", "number", 46, end=0),
        c.EndColumn("Max", "range", "number", 46, end=1),
        c.Column("Start", "start", "number", 46, "The first value to try."),
        c.WordColumn("Type", "type", width=48, hint="Real, unless it is an integer.", choices=("real", "integer")),
        c.ChoicesColumn("Choices", "choices", "number", 60, "In place of a range: 6, 8, 10."),
        c.CatalogueColumn(
            "Catalogue",
            "catalogue",
            width=76,
            hint="In place of a range: the catalogue to choose from.",
            choices=tuple(_entries(documents, "catalogues")),
        ),
        c.FlagColumn("Per case", "per_case", "flag", 60, "A setting, such as a pump's speed: each case has its own."),
        *_scatter(documents, "variables"),
        *_further(_TEXT, _REVIEW),
    )


def _constraints(documents: Sequence[StudyText]) -> tuple[c.Column, ...]:
    return (
        c.Column("Condition", "assert", "condition", 250),
        _SEVERITY,
        c.WordColumn(
            "Stack",
            "stack",
            width=60,
            hint="How tolerances add up in it: by the worst case, or by the root sum of squares (rss).",
            choices=("worst", "rss"),
            default="worst",
            hidden=not _any_has(documents, "tolerance", "parameters", "variables")
            and not _any_has(documents, "stack", "constraints"),
            further=True,
        ),
        c.ResultColumn("Margin", "result", "number", 80, "The room left at the design on the plot, in the worst case."),
        *_further(
            _OWNER,
            c.Column("Requirement", "text", width=340, hint="The requirement in words."),
            c.Column("Tolerance", "tolerance", "number", 90, "How nearly the sides of == must agree."),
            c.ListColumn("Cases", "cases", hint="The operating cases in which it must hold.", default="all"),
            _AFTER,
            _SOURCE,
        ),
    )


def _cases(documents: Sequence[StudyText]) -> tuple[c.Column, ...]:
    """A family has one column, and so has any of its members that a case names."""
    known = families_in(tuple(documents))
    parameters: dict[str, dict[str, Fields]] = {}
    for key, fields in _entries(documents, "parameters").items():
        for name, own in (known.fields("parameters", key) or {key: fields}).items():
            parameters.setdefault(split_key(name).name, {})[name] = own
    for fields in _entries(documents, "cases").values():
        for name in mapping_of(fields.get("values")):
            if name not in parameters:
                members = parameters.get(split_key(name).name, {})
                parameters[name] = {n: members[n] for n in known.meant(name, ["parameters"]) if n in members}
    return (*(_case_column(name, members) for name, members in parameters.items()), *_further(_TEXT))


def _case_column(name: str, members: Mapping[str, Fields]) -> c.Column:
    own = list(members.values())[:_MOST_SHOWN] or [{}]
    value, unit = (joined(column, own) for column in (c.NumberColumn("", "", "number"), c.UnitColumn("", "", "unit")))
    family = list(members) != [name] and bool(members)
    hint = " Give one for all members, one for each, or some by name: supply = 150." if family else ""
    unit = "" if "," in unit else unit
    default = value if split_quantity(value)[1].strip(", 0123456789.") else f"{value} {unit}".strip()
    return c.CaseColumn(
        name, name, "number", 84, f"Empty keeps its own value.{hint}", default=default, unit=unit, family=family
    )


def _examples(documents: Sequence[StudyText]) -> tuple[c.Column, ...]:
    return (
        c.WordColumn(
            "Kind",
            "kind",
            width=76,
            hint="A golden design must pass, and a poison one must fail.",
            choices=("golden", "poison", "boundary"),
        ),
        c.Column(
            "Constraint",
            "constraint",
            width=140,
            choices=tuple(
                name
                for key in _entries(documents, "constraints")
                for name in families_in(tuple(documents)).fields("constraints", key) or (key,)
            ),
            default="all",
        ),
        c.ValuesColumn("Values", "values", width=240, hint="Such as speed = 70 km/h; mass = 3 kg."),
        c.WordColumn("Expect", "expect", width=70, hint="For a boundary example.", choices=("pass", "fail")),
        *_further(_TEXT),
    )


def _tasks(documents: Sequence[StudyText]) -> tuple[c.Column, ...]:
    return (
        c.Column("Title", "title", width=110),
        c.ListColumn("Variables", "variables", width=140, hint="The variables that it chooses."),
        c.ListColumn("Outputs", "outputs", width=140, hint="The derived values that it hands on.", further=True),
        c.ListColumn("Constraints", "constraints", width=160, hint="The constraints that it checks."),
        *_further(
            c.ListColumn("After", "after", hint="Tasks that it waits for, besides those whose results it reads."),
            c.Column("Part of", "parent", choices=tuple(_entries(documents, "tasks"))),
            _TEXT,
        ),
    )


_VALUE = c.ResultColumn("Value", "result", "number", 84, "At the design on the plot. Point at it for each case.")
_DERIVED = (c.Column("Formula", "formula", "value", 290), _UNIT, _VALUE, *_further(_TEXT))
_SETS = (MembersColumn("Members", "members", width=300, hint="Such as suction, supply, drain, or 1..5."), _TEXT)
_FUNCTIONS = (c.Column("Formula", "formula", "value", 340), _TEXT)
_SOUGHT = "The range within which its value is sought."
_UNKNOWNS = (
    c.Column("Equation", "equation", "condition", 240, "Two sides with == between them."),
    _UNIT,
    c.EndColumn("Min", "range", "number", 46, _SOUGHT, end=0),
    c.EndColumn("Max", "range", "number", 46, _SOUGHT, end=1),
    _VALUE,
    *_further(_TEXT, _REVIEW),
)
_UNCHECKED = (
    c.Column("Requirement", "text", width=340),
    _SEVERITY,
    _OWNER,
    *_further(c.Column("Why unchecked", "reason", width=200), _AFTER, _SOURCE),
)
_TABLES = (*TABLE_COLUMNS, *_further(_TEXT))
_CATALOGUES = (
    c.AttributesColumn("Attributes", "units", width=280, hint="Such as density [kg/m^3], price [EUR/kg]."),
    c.CountColumn("Items", "items", "number", 64),
    _TEXT,
)

SHEETS: Mapping[str, EntrySheet] = {
    sheet.section: sheet
    for sheet in (
        SetSheet("sets", lambda _: _SETS),
        EntrySheet("functions", lambda _: _FUNCTIONS),
        EntrySheet("parameters", _parameters, 122),
        EntrySheet("variables", _variables, 118),
        EntrySheet("unknowns", lambda _: _UNKNOWNS, 130),
        EntrySheet("derived", lambda _: _DERIVED, 120),
        EntrySheet("constraints", _constraints, 120),
        EntrySheet("unchecked", lambda _: _UNCHECKED, 130),
        EntrySheet("tables", lambda _: _TABLES),
        EntrySheet("catalogues", lambda _: _CATALOGUES, 130),
        EntrySheet("cases", _cases, 130),
        EntrySheet("examples", _examples, 120),
        EntrySheet("tasks", _tasks, 120),
    )
}
