from fractions import Fraction

import pytest

from workbench.formulas.unit_text.units import parse_unit
from workbench.simulators.errors import ToolFailed
from workbench.simulators.outputs import read_outputs
from workbench.study.model import SimulatorOutput


def read(text, unit="mm", **more):
    return read_outputs({"y": SimulatorOutput(parse_unit(unit), **more)}, text)["y"]


@pytest.mark.parametrize(
    "text",
    [
        '{"y": 0.1}',
        ' {\r\n  "y": 1e-1,\r\n  "other": NaN\r\n}\r\n',
        'Solving {mesh}...\n{"y": 7}\n{"y": 0.1}\nDone.\n',
        '{"y": {"value": 0.0001, "unit": "m"}}',
        '{"y": "100 µm"}',
    ],
)
def test_json_is_read_exactly_and_in_the_declared_unit(text):
    assert read(text) == Fraction(1, 10)


def test_a_key_reaches_into_nested_objects_and_a_ratio_becomes_a_percentage():
    assert read('{"a": {"b": {"value": 0.5, "unit": "1"}}}', "%", key="a.b") == 50


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "without a result"),
        ("fine", "no JSON"),
        ('{"y": 1}\n{"y": 1', "no JSON"),
        ('[\n{"y": 9},\n{"y": 1}\n]', "has no 'y'"),
        ('{"z": 1}', "has no 'y'"),
        ('{"y": 1, "y": 2}', "twice"),
        ('{"y": NaN}', "finite"),
        ('{"y": -Infinity}', "finite"),
        ('{"y": 1e999999}', "outside the limits"),
        ('{"y": true}', "not a number"),
        ('{"y": null}', "not a number"),
        ('{"y": "1"}', "not a number"),
        ('{"y": [1]}', "not a number"),
        ('{"y": {"value": 1, "units": "m"}}', "no unit"),
        ('{"y": "1 kg"}', "does not fit"),
        ('{"y": {"value": 1, "unit": "1"}}', "no unit"),
    ],
)
def test_json_without_a_usable_number_is_a_failure(text, cause):
    with pytest.raises(ToolFailed, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("x = 3\r\ny = -1.5e+03\r\n", r"^y = (\S+)$"),
        ("y = -1.5D+03\ny = -1500\n", r"y = (\S+)"),
        ("y is -1.5 m.", r"y is (\S+) (?P<unit>\w+)"),
    ],
)
def test_a_pattern_finds_a_number(text, pattern):
    assert read(text, pattern=pattern) == -1500


@pytest.mark.parametrize(
    ("text", "pattern", "cause"),
    [
        ("y failed!", r"y = (\S+)", "nothing"),
        ("y = -nan(ind)", r"y = (\S+)", "finite"),
        ("y = 1,5", r"y = (\S+)", "cannot be used"),
        ("y = 1\ny = 2", r"y = (\S+)", "different values"),
        ("y = 1.5e3", r"y = ([\d.]+)", "part of a number"),
        ("y = 1,5", r"y = ([\d.]+)", "part of a number"),
        ("y = -15", r"y\D+(\d+)", "part of a number"),
        ("y = 125", r"y.*(\d+)", "part of a number"),
    ],
)
def test_a_pattern_never_guesses(text, pattern, cause):
    with pytest.raises(ToolFailed, match=cause):
        read(text, pattern=pattern)
