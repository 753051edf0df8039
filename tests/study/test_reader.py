import random
from fractions import Fraction
from pathlib import Path

import pytest

from workbench.formulas.errors import FormulaError
from workbench.formulas.reading import parse
from workbench.locations import BUNDLED_STUDIES
from workbench.study.assertions import assess
from workbench.study.errors import StudyError
from workbench.study.reader import digest, load, read_draft, read_sources, read_text

TESTS = Path(__file__).parents[1]
HEAD = """format: 1
parameters: {cold: 20 degC, share: 95, heat: 5 W, path: 2 K/W, hum: 50 Hz}
variables:
  hot: {unit: degC, range: [0, 99]}
  tilt: {unit: deg, range: [0, 90]}
  purity: {unit: "%", range: [0, 100]}
  speed: {unit: rpm, range: [0, 9000]}
constraints:
"""


@pytest.mark.parametrize(
    ("assertion", "words"),
    [
        ("hot - cold <= 5 [degC]", "difference"),
        ("hot <= cold + 10 [degC]", "added"),
        ("heat * path <= 50 [degC]", "difference"),
        ("hot <= 50 [delta_degC]", "difference"),
        ("hot <= 50", r"50 \[degC\] or 50 \[K\]"),
        ("abs(tilt) <= 5", "rad"),
        ("purity >= 0.95", r"0.95 \[%\].*95 \[%\]"),
        ("purity >= share", "no unit"),
        ("speed <= hum", "2π"),
        ("exp(heat) <= 2", "without a unit"),
        ("hot <= 50 degC", r"50 \[degC\]"),
        ("hot = cold", "=="),
        ("tilt <= 9^9^9", "exponent"),
        ("(" * 500 + "hot" + ")" * 500 + " < cold", "nested"),
        ("__import__(hot) < 1", "not a function"),
    ],
)
def test_a_formula_that_reads_two_ways_is_refused_at_its_line(assertion, words):
    with pytest.raises(StudyError, match=f"line 9: constraint 'c'.*{words}"):
        read_text(f"{HEAD}  c: {assertion}")


@pytest.mark.parametrize(
    "assertion",
    [
        "(hot + cold) / 2 <= 50 [degC]",
        "hot - 5 [K] <= cold",
        "tilt <= pi / 4",
        "1 - purity <= 0.05",
        "speed <= 2 * pi * hum",
        "hot - cold >= 0",
    ],
)
def test_a_formula_with_one_reading_is_accepted(assertion):
    assert read_text(f"{HEAD}  c: {assertion}").constraints["c"].assertion == assertion


def test_all_faults_are_reported_together_without_echoes():
    text = "format: 1\nvariables:\n  x: {range: [2, 1]}\n  y: {rang: [0, 1]}\n"
    text += "constraints:\n  a: x < 1\n  b: z < 1\n  c: {text: t}"
    assert [fault.line for fault in read_draft(text)[1]] == [3, 4, 7, 8]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_the_same_study(tmp_path, encoding):
    text = f"{HEAD}  c: hot <= 50 [°C]\n"
    (tmp_path / "s.yaml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load(tmp_path / "s.yaml") == read_text(text)
    assert digest(load(tmp_path / "s.yaml")) == digest(read_text(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)), "aliases"),
        ("a: " + "[" * 100_000, "nest"),
        ("#" * 8_000_001, "8 MB"),
        ("format: !!python/object/apply:os.getcwd []", "tags"),
        ("format: 1\n---\nformat: 1", "second document"),
        ("format: 1\nvariables:\n\tx: 1", "tabs"),
        ("format: 1\ninclude: //host/share/x.yaml", "path from this file"),
    ],
    ids=lambda value: value[:12],
)
def test_input_past_a_limit_is_refused(text, words):
    with pytest.raises(StudyError, match=words):
        read_text(text)


def test_includes_are_versioned_and_can_be_read_back_from_their_stored_copies(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.yaml").write_text("format: 1\nversion: 1.10\nconstraints: {shared: x <= 1}")
    study = "format: 1\ninclude: [{file: lib/a.yaml, version: %s}]\nvariables: {x: {range: [0, 2]}}"
    opened = read_text(study % "1.10", tmp_path / "s.yaml")
    assert list(read_sources(opened.sources).constraints) == ["shared"]
    with pytest.raises(StudyError, match=r"Version 1.1 of lib/a.yaml .* 1.10"):
        read_text(study % "1.1", tmp_path / "s.yaml")
    (tmp_path / "lib/a.yaml").write_text("format: 1\ninclude: ../s.yaml")
    with pytest.raises(StudyError, match="include each other"):
        read_text(study % "1.10", tmp_path / "s.yaml")


def test_a_long_chain_of_derived_values_needs_no_recursion():
    derived = "".join(f"  d{n}: d{n - 1} + 1\n" for n in range(3000, 0, -1))
    study = read_text(
        f"format: 1\nvariables: {{d0: {{range: [0, 1]}}}}\nderived:\n{derived}constraints: {{c: d3000 == 3001}}"
    )
    assert assess(study, {"d0": Fraction(1)}).passed


def test_a_value_on_the_command_line_needs_its_unit():
    with pytest.raises(StudyError, match="unit is missing"):
        load(BUNDLED_STUDIES / "flow_reactor.yaml", {"min_conversion": "0.9"})


def test_the_sample_of_format_1_opens_whole():
    study = load(TESTS / "formats/study-1.yaml")
    sections = (
        "parameters",
        "variables",
        "derived",
        "constraints",
        "unchecked",
        "tables",
        "catalogues",
        "cases",
        "tasks",
        "examples",
        "simulators",
    )
    assert [len(getattr(study, section)) for section in sections] == [2, 4, 1, 3, 1, 1, 1, 1, 2, 1, 1]
    assert study.objective and study.cost and study.compiler


def mutated(chance, text, pieces):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(text) + 1)
        text = text[:start] + chance.choice(pieces) + text[start + chance.choice([0, 1, 1, 4, 30]) :]
    return text


def test_fuzzed_studies_and_formulas_are_read_or_refused_but_never_crash():
    pieces = [
        *"[]{}(),:-^*/.%&!'\"\n\t #²°µ0",
        "",
        "e999",
        "1e300",
        "^9",
        " if(",
        " not ",
        " and ",
        "<=",
        "==",
        "*a",
        "[m]",
        "[degC]",
        "\x00",
        "{}",
        "[]",
    ]
    chance, read = random.Random(4), 0
    sample = (TESTS / "formats/study-1.yaml").read_text(encoding="utf-8")
    for _ in range(1500):
        study, faults = read_draft(mutated(chance, sample, pieces))
        if not faults:
            read += 1
            assess(study, {name: variable.low for name, variable in study.variables.items()})
    for _ in range(5000):
        try:
            parse(mutated(chance, "if(a < 2 [m/s^2] or not b >= -1e3, sqrt(x)^2, min(a, c.d)) <= 3 [%]", pieces))
            read += 1
        except FormulaError as error:
            assert error.message
    assert read > 100


def test_a_measure_takes_remarks_and_a_misread_unit_is_named_beside_the_fault_it_causes():
    study = read_text(HEAD + "  c: hot > cold\nobjective: {minimise: speed, meant: [two_pi]}")
    assert study.remarks["objective", "objective"].meant == ("two_pi",)
    with pytest.raises(StudyError, match=r"(?s)do not agree.*millikelvin"):
        read_text(HEAD.replace("share: 95", "k: 0.04 W/mK") + "  c: k * 1 [m] * path <= heat / 1 [kg]")
