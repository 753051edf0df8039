"""What is stored, hashed or signed must not depend on what the code happens to call it."""

import json
import math
import subprocess
import sys
from dataclasses import fields, is_dataclass
from fractions import Fraction
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from workbench.formats import FormatError, NewerFormat, check_format, kind_of
from workbench.formulas import tree
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.unit_text.units import parse_unit
from workbench.ledger.audit_file.audit import read
from workbench.ledger.hashed_names import HASHED_NAMES
from workbench.ledger.teams.team import Roster
from workbench.ledger.teams.team_documents import ApproverReview, RelaxationRequest, Release, VersionProposal
from workbench.storing import from_json, to_json
from workbench.study.changes import Change, Term
from workbench.study.findings import Sides
from workbench.study.model import Place, Study, Task
from workbench.workspace.history.entries import PlanChange, from_record, to_record

FORMATS = Path(__file__).parent / "formats"


def holds(new, old):
    """Whether `new` says all that `old` does, in the same words. A later version may have added members."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], part) for key, part in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("sample", sorted(FORMATS.rglob("*.audit.jsonl")), ids=lambda path: path.name)
def test_each_sample_record_is_written_again_as_it_was(sample):
    entries = [(record, entry) for record in read(sample).records if (entry := from_record(record))]
    assert entries
    for record, entry in entries:
        again = to_record(entry)
        assert again.kind == record.kind
        assert holds(json.loads(json.dumps(again.data)), record.data)


def test_signed_kinds_keep_their_released_names():
    shapes = (VersionProposal, Release, RelaxationRequest, ApproverReview, Roster)
    assert list(map(kind_of, shapes)) == ["proposal", "release", "request", "review", "roster"]


def test_every_part_of_a_study_has_a_name_to_be_hashed_under():
    found, waiting = set(), [Study]
    while waiting:
        shape = waiting.pop()
        waiting += get_args(shape)
        if isinstance(shape, type) and is_dataclass(shape) and shape not in found:
            found.add(shape)
            hints = get_type_hints(shape)
            waiting += [hints[field.name] for field in fields(shape) if field.compare]
    hashed_by_value = {Study, Quantity, Unit, tree.Number, tree.Lookup, tree.Attribute}
    assert found - hashed_by_value == set(HASHED_NAMES)


@pytest.mark.parametrize("unit", [parse_unit("km/h"), Unit("odd", factor=Fraction(1, 3))])
def test_numbers_and_units_survive_exactly(unit):
    sides = Sides(math.inf, "<=", 0.1 + 0.2, unit, -math.inf, 0.0)
    assert from_json(Sides, json.loads(json.dumps(to_json(sides), allow_nan=False))) == sides
    values = [to_json(Change(Term("parameter", "x"), Fraction(text)))["value"] for text in ("18/5", "1/3")]
    assert values == ["3.6", "1/3"]


def test_the_place_of_an_entry_in_its_file_is_not_stored():
    assert to_json(PlanChange({"a": Task(name="a", place=Place("private/path.yaml", 3))}, "model"))["tasks"] == {
        "a": {"name": "a"}
    }


@pytest.mark.parametrize("damage", [{"value": "1/0"}, {"value": []}, {"value": "x"}, {"until": 1}, {"term": None}])
def test_damaged_or_unknown_members_are_refused(damage):
    with pytest.raises(FormatError):
        from_json(Change, {"term": {"kind": "parameter", "target": "x"}} | damage)


def test_a_format_number_is_checked():
    assert check_format({"format": 1, "a": 2}, 2) == {"a": 2}
    with pytest.raises(NewerFormat, match="format 3"):
        check_format({"format": 3}, 2)
    for content in ([], {}, {"format": "1"}, {"format": True}, {"format": 0}):
        with pytest.raises(FormatError, match="no format number"):
            check_format(content, 2)


def test_pydantic_is_not_imported_until_something_is_read_or_written():
    code = "import sys, workbench.workspace.workspace; sys.exit('pydantic_core' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=FORMATS.parents[1], check=False).returncode == 0
