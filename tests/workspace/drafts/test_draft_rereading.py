"""A reading that follows an earlier one, and a worker's copy of it, against a reading from nothing."""

import pickle
import random
import re
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import pytest

from workbench.study.parsing.reading_cache import ReadingCache
from workbench.study.reader import read_draft
from workbench.workspace.drafts.checks import read

STUDY = """\
format: 1
sets:
  run: [near, far]
  none: {members: 1..2}
functions:
  area(d): pi * d^2 / 4 * share
parameters:
  share: 2
  power: 2
  length[run]: {values: [2, 8], unit: m}
  warm: 20 degC
  limit: {value: 3 m, negotiable: [2, 5]}
tables:
  loss: {input: m, output: W, points: [[0, 1], [10, 3]]}
catalogues:
  metals: {units: {size: m}, items: {tin: {size: 3}, zinc: {size: 2}}}
variables:
  arm: {unit: m, range: [0, 10]}
  metal: {catalogue: metals}
  heat: {unit: degC, range: [0, 90]}
unknowns:
  sag: {unit: m, range: [0, 30], equation: 2 * sag == arm}
derived:
  reach: arm + metal.size
  twice: {formula: 2 * reach, unit: m}
  raised: arm^power
  part[r in run]: length[r] + twice
  nothing: sum(arm for i in none if i > 2)
constraints:
  short: twice + sag <= limit
  each[r in run]: part[r] <= 3 * limit
  cool: loss(reach) <= 2 [W]
  flat: area(arm) >= raised
  mild: heat - warm <= 3 [K]
  total: sum(part[r] for r in run) + nothing <= 80 [m]
  sized: metal.size <= arm
"""
SWAPS = [
    ["m", "mm", "cm", "metre", "kg"],
    ["W", "kW"],
    ["degC", "K"],
    ["2", "3", "2.0", "1"],
    ["arm", "reach", "limit", "twice", "sag"],
    ["near", "far", "mid", "share"],
    ["<=", ">=", "<"],
    ["+", "-", "*", " +  "],
]


def edited(text, chance):
    lines = text.splitlines(keepends=True)
    if (kind := chance.random()) < 0.2:
        line = lines.pop(chance.randrange(1, len(lines)))
        if kind < 0.1:
            lines.insert(chance.randrange(1, len(lines)), line)
        return "".join(lines)
    words = chance.choice(SWAPS)
    places = [found for found in re.finditer(r"\w+|[<>]=|[+*-]", text) if found[0] in words]
    found = chance.choice(places) if places else re.match("", text)
    return text[: found.start()] + chance.choice(words) + text[found.end() :]


def whole(part):
    """Every field. Studies compare equal whatever their spans, places and shown units."""
    if is_dataclass(part):
        return type(part), [whole(getattr(part, field.name)) for field in fields(part)]
    if isinstance(part, dict | tuple | list):
        return [whole(item) for item in (part.items() if isinstance(part, dict) else part)]
    return part


@pytest.mark.parametrize("seed", range(3))
def test_rereading_after_random_edits_gives_what_a_first_reading_does(seed):
    chance, sound, reading_cache, verdicts = random.Random(seed), STUDY, ReadingCache(), 0
    for _ in range(50):
        text = edited(sound, chance)
        study, faults = read_draft(text, None, reading_cache := ReadingCache(reading_cache))
        fresh, fresh_faults = read_draft(text)
        assert faults == fresh_faults
        assert whole(study) == whole(fresh)
        if not faults:
            sound, verdicts = text, verdicts + 1
    assert verdicts > 6


def test_only_what_an_edit_bears_on_is_read_again():
    first = read(STUDY, None)
    second = read(STUDY.replace("heat: {unit: degC", "heat: {unit: degF").replace("2 [W]", "3 [W]"), None, first)
    before, after = first.study.constraints, second.study.constraints
    assert [name for name in after if after[name].expression is not before[name].expression] == ["cool", "mild"]


def test_a_workers_copy_is_the_draft_and_a_changed_study_is_not_mistaken_for_it():
    reading = None
    for text in (STUDY, STUDY.replace("arm: {unit: m,", "arm: {unit: mm,")):
        study = (reading := read(text, Path("folder/study.yaml"), reading)).study
        assert whole(pickle.loads(pickle.dumps(study))) == whole(study)
    assert not pickle.loads(pickle.dumps(replace(study, constraints={}))).constraints
