import pytest

import workbench
from workbench.formulas.quantity import Unit
from workbench.study.labels import made_label
from workbench.study.reader import read_text
from workbench.wording import counted, listed, margin_words

STUDY = workbench.from_dict(
    {
        "sets": {"runs": ["suction", "main_line"]},
        "parameters": {
            "max_residence_time": "120 s",
            "m": {"value": "5 kg", "label": "Payload"},
            "range": {"value": "5 km", "label": "Flight range"},
            "mass_1": {"value": 1, "label": "Mass", "cell": "Wing!B2"},
            "mass_2": {"value": 1, "label": "Mass", "cell": "Tail!B2"},
            "length[r in runs]": {"value": "2 m", "label": "Pipe length"},
            "bore[r in runs]": {"value": "2 m", "label": "Bore of {r}"},
        },
        "variables": {"pump_speed": {"range": [0, 1], "per_case": True}},
        "cases": {"cold_start": {"values": {"m": "6 kg"}}},
        "constraints": {"fast_enough": "pump_speed >= 0.5"},
    }
)


@pytest.mark.parametrize(
    ("identifier", "label"),
    [
        ("max_residence_time", "Max residence time"),
        ("maxSpeed", "Max speed"),
        ("T", "T"),
        ("dp_max", "dp max"),
        ("NPSH_margin", "NPSH margin"),
        ("energy_kWh", "Energy kWh"),
        ("_", "_"),
    ],
)
def test_a_label_is_made_from_the_identifier(identifier, label):
    assert made_label(identifier) == label


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("m", "Payload"),
        ("mass_1", "Mass in Wing!B2"),
        ("length[main_line]", "Pipe length (main line)"),
        ("bore[suction]", "Bore of suction"),
        ("pump_speed@cold_start", "Pump speed (cold start)"),
    ],
)
def test_labels_tell_entries_apart(name, label):
    assert STUDY.label(name) == label


@pytest.mark.parametrize(
    ("sentence", "labelled"),
    [
        ("fast_enough conflicts with max_residence_time.", "Fast enough conflicts with Max residence time."),
        ("m must be below 5 m or 3 kg/m", "Payload must be below 5 m or 3 kg/m"),
        ("range must be in the range of m", "Flight range must be in the range of Payload"),
        ("Ann said “raise pump_speed”", "Ann said “raise pump_speed”"),
        ("length[suction] = 2 m", "Pipe length (suction) = 2 m"),
    ],
)
def test_a_sentence_gets_labels_but_keeps_its_units_words_and_quotes(sentence, labelled):
    assert STUDY.labelled(sentence) == labelled


def test_a_margin_never_promises_more_room_than_there_is():
    margins = [margin_words(margin, Unit("mm")) for margin in (0.9996, 1 - 1e-15, -0.9996, 0)]
    assert margins == ["+0.999 mm", "+1 mm", "−1 mm", "0 mm"]


def test_lists_and_counts():
    assert [listed("a"), listed("abc"), listed("abcdefg", 3)] == ["a", "a, b and c", "a, b and 5 more"]
    assert [counted(1, "way out", "ways out"), counted(1200, "task")] == ["1 way out", "1,200 tasks"]


def test_a_formula_reads_with_labels_and_keeps_its_units_and_functions():
    study = read_text(
        "format: 1\nparameters: {m: {value: 2 kg, label: Mass}, max_load: 9 kg*m}\n"
        "variables: {arm_length: {unit: m, range: [0, 9]}}\nconstraints: {light: m * arm_length <= max_load}"
    )
    shown = study.labelled_formula("m * max(arm_length, 2e3 [m]) <= max_load + 1 [kg*m]")
    assert shown == "Mass × max(Arm length, 2e3 [m]) ≤ Max load + 1 [kg*m]"
