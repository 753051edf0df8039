"""Each kind of doubt: where it is raised, that its remedy gives the value worked by hand, and where it is not."""

import json
import math

import pytest

from workbench import locations
from workbench.editing.remedies import marked_as_meant, remedied
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.study.assertions import assess, values_by_case
from workbench.study.doubts import doubts_of, setting_doubts
from workbench.study.reader import load, read_text

PI = math.pi


def study_text(given, formula):
    """`given` is `name=value; ...`. The formula is a constraint, or `formula -> unit` for the derived value y."""
    pairs = [each.strip().split("=") for each in given.split(";") if each.strip()]
    lines = [
        "format: 1",
        "parameters:",
        *(f"  {name}: {json.dumps(value, ensure_ascii=False)}" for name, value in pairs),
    ]
    lines += ["variables:", "  x: {range: [0, 1]}"]
    formula, arrow, unit = (each.strip() for each in formula.partition("->"))
    if arrow:
        lines += ["derived:", "  y:", f"    formula: {formula}", *([f'    unit: "{unit}"'] if unit else [])]
    return "\n".join([*lines, "constraints:", f"  limit: {'x >= 0' if arrow else formula}", ""])


def outcome(study):
    return values_by_case(study, {"x": 0})["nominal"]["y"] if study.derived else assess(study, {"x": 0}).passed


def mended(text):
    """The study once the first remedy of each doubt has been taken."""
    document = StudyText(text)
    for _ in range(4):
        if not (doubts := doubts_of(study := read_text(document.text))):
            return study
        document = remedied(document, doubts[0].remedies[0])
    raise AssertionError(doubts)


MISREAD = [
    ("fraction", "tilt=40 deg", "tilt <= 1/2 [deg]", False),
    ("fraction", "loss=40 %", "loss <= 3/4 [%]", False),
    ("fraction", "span=2 m", "span * 1/2 [%] -> mm", 10),
    ("fraction", "tilt=0 deg", "tilt + 360/7 [deg] -> deg", 360 / 7),
    ("gauge", "p=-0.9 barg", "abs(p) <= 0.2 [barg]", False),
    ("gauge", "p=-0.9 barg; most=0.2 barg", "p >= -most", False),
    ("gauge", "p=-0.1 barg; most=0.2 barg", "p <= most and -(most) <= p", True),
    ("gauge", "p=-0.9 barg", "abs(p - 0.05 [bar]) -> barg", 0.95),
    ("difference", "t=-20 degC", "abs(t) <= 5 [degC]", False),
    ("two_pi", "blades=7; rotor=1200 rpm", "blades * rotor -> Hz", 140),
    ("two_pi", "k=4000 N/m; m=10 kg", "sqrt(k / m) -> Hz", 20 / 2 / PI),
    ("two_pi", "k=4000 N/m; m=10 kg", "(k / m)^0.5 >= 10 [Hz]", False),
    ("two_pi", "L=1 mH; C1=1 nF", "1 / sqrt(L * C1) -> kHz", 1000 / 2 / PI),
    ("two_pi", "R=1 kohm; C1=1 uF", "1 / (R * C1) -> Hz", 1000 / 2 / PI),
    ("two_pi", "EI=100 N*m^2; mu=1 kg/m; L=1 m", "3.516 / L^2 * sqrt(EI / mu) -> Hz", 35.16 / 2 / PI),
    ("two_pi", "vc=200 m/min; d=20 mm", "vc / (pi * d) -> rpm", 10000 / PI),
    ("two_pi", "vc=200 m/min; d=20 mm", "vc / (3.1416 * d) <= 1000 [rpm]", False),
    ("two_pi", "n=1000 rpm; d=20 mm", "pi * d * n -> m/min", 20 * PI),
    ("two_pi", "n=600 rpm; T=10 N*m", "2 * pi * n * T -> W", 200 * PI),
    ("two_pi", "n=600 rpm; P=1 kW", "P / (2 * pi * n) -> N*m", 50 / PI),
    ("two_pi", "n=600 1/min; T=10 N*m", "T * n -> W", 200 * PI),
    ("two_pi", "f=50 Hz; pairs=2", "f / pairs -> rpm", 1500),
    ("two_pi", "f=50 Hz; poles=4", "120 * f / poles -> rpm", 1500),
    ("two_pi", "n=1500 rpm; size=20 cm^3", "size * n -> L/min", 30),
    ("two_pi", "q=30 L/min; size=20 cm^3", "q / size -> rpm", 1500),
    ("two_pi", "n=1500 rpm; lead=10 mm", "n * lead -> m/min", 15),
    ("two_pi", "v=15 m/min; pitch=10 mm", "v / pitch -> rpm", 1500),
    ("two_pi", "n=1000 rpm; fz=0.1 mm; z=4", "fz * z * n -> mm/min", 400),
    ("two_pi", "n=60 rpm; bore=100 mm; stroke=100 mm", "pi / 4 * bore^2 * stroke * n -> L/s", PI / 4),
    ("two_pi", "n=1000 rpm; L10=60", "L10 * 1e6 / n -> h", 1000),
    ("two_pi", "n=1000 rpm; life=1 h", "n * life <= 1e5", True),
    ("two_pi", "N=120 rpm; D=1 m; rho=1000 kg/m^3; Np=5", "Np * rho * N^3 * D^5 -> kW", 40),
    ("two_pi", "n=1200 rpm; natural=40 Hz", "n / natural <= 0.8", True),
    ("two_pi", "n=1200 rpm", "n <= 25 [1/s]", True),
    ("difference", "sensor_error=0.3 degC", "sensor_error <= 0.4 [K]", True),
    ("two_pi", "n=25 1/s", "n -> rpm", 1500),
    ("look_alike", "N=200 turns; I=2 A", "N * I -> A", 400),
    ("look_alike", "air=10 nl/min", "air -> L/min", 10),
    ("difference", "rated=125 degC; junction=90 degC", "junction <= 0.8 * rated", True),
    ("difference", "rated=125 degC; derating=80 %", "rated * derating -> degC", 100),
    ("conversion", "d=500 mm", "d / 1000 -> m", 0.5),
    ("conversion", "d=500 mm", "pi * (d / 1000)^2 / 4 ->", PI / 16),
    ("conversion", "d=500 mm; L=1 m", "L + 0.001 * d -> m", 1.5),
    ("conversion", "L=2 m", "L * 1000 -> mm", 2000),
    ("conversion", "b=100 mm; h=200 mm", "b * h / 10^6 -> m^2", 0.02),
    ("conversion", "F=100 N; v=20 m/s", "F * v / 1000 -> kW", 2),
    ("conversion", "q=36 m^3/h; dp=1 bar", "q / 3600 * dp * 1e5 -> W", 1000),
    ("conversion", "q=60 L/min; p=100 bar", "p * q / 600 -> kW", 10),
    ("conversion", "t=2 min", "t * 60 -> s", 120),
    ("conversion", "v=36 km/h; t=2 s", "v / 3.6 * t -> m", 20),
    ("conversion", "v=36 km/h; a=5 m/s^2", "(v / 3.6)^2 / (2 * a) <= 5 [m]", False),
    ("conversion", "eff=80 %; P=10 kW", "P * eff / 100 -> kW", 8),
    ("conversion", "eff=80 %; P=8 kW", "P / (eff / 100) -> kW", 10),
    ("conversion", "rate=5 %; price=100 EUR", "price * (1 + rate / 100) -> EUR", 105),
    ("conversion", "a=4 kW; b=5 kW", "100 * a / b -> %", 80),
    ("conversion", "tilt=30 deg", "sin(tilt * pi / 180) ->", 0.5),
    ("conversion", "a=1 m; b=1 m", "atan(a / b) * 180 / pi -> deg", 45),
    ("conversion", "n=600 rpm", "2 * pi * n / 60 -> rad/s", 20 * PI),
    ("conversion", "n=600 rpm; T=10 N*m", "T * n / 9550 -> kW", PI / 5),
    ("conversion", "n=1000 rpm; d=20 mm", "pi * d * n / 60000 -> m/s", PI / 3),
    ("conversion", "vc=200 m/min; d=20 mm", "1000 * vc / (pi * d) -> rpm", 10000 / PI),
    ("conversion", "n=600 rpm", "n / 60 -> rps", 10),
    ("conversion", "d=1 in", "d * 25.4 -> mm", 25.4),
    ("conversion", "d=500 mm; mm_per_m=1000", "d / mm_per_m -> m", 0.5),
    ("conversion", "I=20 mA; R=100 ohm", "I / 1000 * R <= 1 [V]", False),
    ("conversion", "T=20 degC", "T + 273.15 [K] -> K", 293.15),
    ("conversion", "T=68 degF", "T + 459.67 [degR] -> K", 293.15),
    ("conversion", "T=20 degC", "T / 1 [K] + 273 ->", 293.15),
    ("conversion", "T=300 K", "T - 273.15 [K] -> degC", 26.85),
    ("conversion", "p=2 barg", "p + 1.013 [bar] -> bara", 3.01325),
    ("difference", "m=1 kg/s; cp=4 kJ/(kg*K)", "m * cp * 40 [degC] -> kW", 160),
    ("difference", "m=1 kg/s; cp=4 kJ/(kg*K); dT=40 degC", "m * cp * dT -> kW", 160),
    ("difference", "m=1 kg/s; cp=4 kJ/(kg*K); heating=40 degC", "m * cp * heating -> kW", 160),
    ("difference", "UA=2 W/K; deltaT=18 degF", "UA * deltaT -> W", 20),
    ("difference", "L=1 m; alpha=12e-6 1/K; warming=50 degC", "alpha * L * warming -> mm", 0.6),
    ("difference", "P=10 W", "P / 20 [degC] -> W/K", 0.5),
    ("difference", "T=50 degC", "T / 1 [degC] ->", 50),
    ("difference", "temperature_rise=120 K", "temperature_rise <= 40 [degC]", False),
    ("difference", "温升=120 K", "温升 <= 40 [℃]", False),
    ("difference", "hot=400 K; cold=300 K", "hot - cold <= 40 [degC]", False),
    ("difference", "P=100 W; h=10 W/(m^2*K); A=0.1 m^2; most=40 degC", "P / (h * A) <= most", False),
    ("difference", "P=100 W; G=2 W/K", "P / G -> degC", 50),
    ("difference", "inlet=300 K", "inlet + 40 [degC] -> K", 340),
    ("difference", "junction=350 K; rated=125 degC", "junction <= rated - 20 [degC]", True),
    ("gauge", "p=2 barg; A=1 m^2", "p * A -> kN", 200),
    ("gauge", "p=10 barg; D=1 m; S=100 MPa", "p * D / (2 * S) -> mm", 5),
    ("gauge", "p=10 barg", "1.5 * p -> barg", 15),
    ("gauge", "p=2.5 barg", "p <= 3 [bar]", True),
    ("gauge", "p=25 psig; rating=30 psi", "p <= rating", True),
    ("gauge", "w=10 kN/m^3; H=20 m", "w * H -> barg", 2),
    ("gauge", "p=2 barg; loss=0.5 bar", "p - loss -> bar", 1.5),
    ("size", "q=1000 bbl/day", "q -> m^3/h", 6.6244706),
    ("size", "load=20 mt", "load -> kg", 20000),
    ("size", "heat=1 MBtu", "heat -> MJ", 1.055056),
    ("size", "load=15 t", "load <= 20 [mt]", True),
    ("look_alike", "storage=20 C", "-40 [C] <= storage <= 85 [C]", True),
    ("look_alike", "oven_temp=212 F", "oven_temp ->", 212),
    ("look_alike", "engine=100 PS", "engine >= 90 [PS]", True),
    ("look_alike", "link=100 Mb/s", "link >= 10 [Mb/s]", True),
    ("look_alike", "pull_up=10k", "pull_up ->", 10),
    ("look_alike", "R1=10K", "R1 ->", 10),
    ("look_alike", "k=0.04 W/mK", "k <= 0.05 [W/mK]", True),
    ("look_alike", "air=100 Nm³/h", "air ->", 100),
    ("look_alike", "purge=10 slm", "purge ->", 10),
    ("look_alike", "noise=60 dB(A)", "noise <= 70 [dB(A)]", True),
    ("look_alike", "damp=60 %RH", "damp <= 70 [%RH]", True),
    ("look_alike", "p=6 bar(g)", "p <= 7 [bar(g)]", True),
    ("look_alike", "price=6 k€", "price ->", 6),
    ("look_alike", "shock=20 g", "shock <= 30 [g]", True),
    ("look_alike", "theta=2 C/W", "theta ->", 2),
    ("look_alike", "line=5 KG/M", "line ->", 5),
    ("two_pi", "n=3000 rpm; poles=4", "poles * n / 120 -> Hz", 100),
    ("two_pi", "k=4000 N/m; m=10 kg; f=5 Hz", "f / sqrt(k / m) <= 0.7", False),
    ("conversion", "p=5 bar", "p / 10 -> MPa", 0.5),
    ("conversion", "P=4000 W", "P / 1000 <= 3 [kW]", False),
    ("conversion", "T=20 degC", "T * 9 / 5 + 32 [delta_degF] -> degF", 68),
    ("difference", "P=5 W; allowed=40 degC", "allowed / P -> K/W", 8),
    ("gauge", "pressure_drop=2 barg; q=1 L/s", "pressure_drop * q -> W", 200),
    ("unlisted", "connector=8 pins", "connector ->", 8),
]


@pytest.mark.parametrize(("kind", "given", "formula", "right"), MISREAD)
def test_a_misreading_is_doubted_until_it_is_mended_or_marked(kind, given, formula, right):
    text = study_text(given, formula)
    doubts = doubts_of(read_text(text))
    assert kind in [doubt.kind for doubt in doubts]
    assert outcome(mended(text)) == pytest.approx(right, rel=1e-5)
    document = StudyText(text)
    for doubt in doubts:
        for remedy in doubt.remedies:
            read_text(remedied(StudyText(text), remedy).text)
        document = marked_as_meant(document, doubt)
    assert not doubts_of(read_text(document.text))


SOUND = [
    ("tilt=40 deg", "tilt * 2 / 10 [deg] <= 9"),
    ("power=5 kW", "power * 1 / 95 [%] -> kW"),
    ("tilt=40 deg", "tilt <= 1 [deg] / 2"),
    ("a=20 degC; b=60 degC", "abs(a - b) <= 5 [K]"),
    ("a=20 degC; b=60 degC", "-a + b -> K"),
    ("t=20 degC", "t >= -40 [degC]"),
    ("omega=25 1/s", "omega -> rpm"),
    ("steering_travel=3 turns", "steering_travel -> deg"),
    ("melting=660 degC; t=90 degC", "t <= 0.4 * melting"),
    ("T=80 degC; s=1 kJ/(kg*K); h=100 kJ/kg", "h - T * s -> kJ/kg"),
    ("a=20 degC; b=60 degC; mc=4 kW/K; Q=5 kW", "mc * a + Q <= mc * b"),
    ("p=6 barg; vapour_pressure=0.03 bar; w=9810 N/m^3", "(p - vapour_pressure) / w -> m"),
    ("Cin=1e-6 F; shock_absorber_mass=500 g", "Cin <= 1e-5 [F]"),
    ("n=600 rpm; T=10 N*m", "T * n -> W"),
    ("n=600 1/min; T=10 N*m", "2 * pi * n * T -> W"),
    ("n=600 rpm; d=1 m", "n * d / 2 -> m/s"),
    ("n=600 rpm; d=1 m", "pi * d * n / 1 [rev] -> m/s"),
    ("n=600 rpm; pitch_radius=1 m", "n * pitch_radius -> m/s"),
    ("n=600 rpm; lead=5 mm/rev", "n * lead -> m/s"),
    ("n=600 rpm; lead=5 mm", "n * lead / (2 * pi) -> m/s"),
    ("n=600 rpm; size=5 cm^3/rev", "n * size -> L/min"),
    ("n=600 rpm; d=20 mm; tau=40 MPa", "tau * pi * d^3 / 16 * n -> kW"),
    ("n=600 rpm; r=1 m; t=10 mm; rho=7800 kg/m^3", "0.25 * pi * rho * t * r^4 * n^2 -> kJ"),
    ("n=600 rpm; blades=7", "blades * n / (2 * pi) -> Hz"),
    ("n=600 rpm", "2 * pi / n -> s"),
    ("n=600 rpm; t=1 s", "sin(n * t) ->"),
    ("n=600 rpm; t=1 s; J=1 kg*m^2", "J * n / t -> N*m"),
    ("w=60 rad/s; zeta=0.7", "4 / (zeta * w) -> s"),
    ("v=20 m/s; r=0.3 m", "v / r -> rpm"),
    ("P=2 kW; T=10 N*m", "P / T -> rpm"),
    ("k=4000 N/m; m=10 kg", "sqrt(k / m) / (2 * pi) -> Hz"),
    ("k=4000 N/m; m=10 kg", "0.159 * sqrt(k / m) -> Hz"),
    ("k=4000 N/m; m=10 kg; n=100 rpm", "n <= 0.8 * sqrt(k / m)"),
    ("T=100 N; mu=1 g/m; L=1 m", "sqrt(T / mu) / (2 * L) -> Hz"),
    ("EI=100 N*m^2; mu=1 kg/m; L=1 m", "pi / 2 * sqrt(EI / (mu * L^4)) -> Hz"),
    ("R=1 kohm; C1=1 uF", "1.44 / (R * C1) -> Hz"),
    ("V=12 V; L=10 uH; ripple=1 A", "V / (L * ripple) -> kHz"),
    ("f=50 Hz; L=1 mH", "2 * pi * f * L -> ohm"),
    ("f=50 Hz", "2 * pi * f -> rad/s"),
    ("period=2 ms", "1 / period -> Hz"),
    ("q=100 m^3/h; room=50 m^3", "q / room >= 2 [1/h]"),
    ("deflection=1 mm; span=3000 mm", "deflection <= span / 1000"),
    ("span=3000 mm; w=1 kN/m; EI=1e6 N*m^2", "5 * w * span^4 / (384 * EI) <= span / 1000"),
    ("span=3000 mm", "span / 1000 -> mm"),
    ("b=2 in; h=4 in", "b * h^3 / 12 -> in^4"),
    ("b=20 mm; h=40 mm", "b * h^3 / 12 -> m^4"),
    ("cycle=2 min", "60 * cycle <= 8 [h]"),
    ("price=2 EUR", "1000 * price -> EUR"),
    ("d=20 mm", "(d / 1 [mm]) / 1000 ->"),
    ("a=4 kW; b=5 kW", "100 * a / b >= 75"),
    ("p=1 bar; T=20 degC; R=287 J/(kg*K)", "p / (R * T) -> kg/m^3"),
    ("T=20 degC", "sqrt(1.4 * 287 [J/(kg*K)] * T) -> m/s"),
    ("T=20 degC; Ea=50 kJ/mol", "exp(-Ea / (8.314 [J/(mol*K)] * T)) ->"),
    ("T=200 degC; s=5.67e-8 W/(m^2*K^4)", "s * T^4 -> W/m^2"),
    ("hot=200 degC; cold=20 degC", "1 - cold / hot ->"),
    ("T=200 degC", "T / 20 [degC] ->"),
    ("T=20 degC; cp=1005 J/(kg*K); ratio=3", "cp * T * (ratio^0.286 - 1) -> kJ/kg"),
    ("a=20 degC; b=60 degC; g=1 W/K; h=2 W/K", "(g * a + h * b) / (g + h) -> degC"),
    ("a=20 degC; b=60 degC", "(a + b) / 2 -> degC"),
    ("T=20 degC; S=0.05 V/K; I=2 A", "S * I * T -> W"),
    ("T=20 degC; B=1 MHz", "4 * 1.38e-23 [J/K] * T * B -> W"),
    ("T=60 degC; alpha=0.004 1/K", "1 + alpha * (T - 20 [degC]) ->"),
    ("T=60 degC", "(T - 273.15 [K]) / 1 [K] ->"),
    ("junction=350 K", "junction <= 125 [degC]"),
    ("boil=77 K", "boil <= -180 [degC]"),
    ("ambient=300 K; P=1 W; G=1 W/K", "ambient + P / G <= 125 [degC]"),
    ("ambient=30 degC; rise=20 K", "ambient + rise -> degC"),
    ("phase_change_temperature=58 degC", "phase_change_temperature >= 50 [degC]"),
    ("p=2 barg; q=1 barg", "p - q <= 2 [bar]"),
    ("p=2 barg; loss=1 bar", "p - loss >= 0.5 [barg]"),
    ("p=2 barg", "p <= 4 [bara]"),
    ("p=2 barg; q=1 barg", "p / q <= 3"),
    ("p=2 barg; T=20 degC; R=287 J/(kg*K)", "p / (R * T) -> kg/m^3"),
    ("bank=10 F; V=2.7 V", "bank * V^2 / 2 -> J"),
    ("charge=10 C", "charge <= 20 [C]"),
    ("C1=10 uF", "C1 <= 0.001 [F]"),
    ("eps=8.85e-12 F/m; faraday=96485 C/mol", "eps ->"),
    ("mass=20 g; accel=3 m/s^2", "mass * accel <= 500 [g] * accel"),
    ("reaction_time=1 s; v=1 m/s", "v * reaction_time <= 5 [m]"),
    ("c=0.1 M; thermal_resistance=2 K/W; T1=300 K", "c <= 1 [M]"),
]


@pytest.mark.parametrize(("given", "formula"), SOUND)
def test_what_is_right_is_not_doubted(given, formula):
    assert [doubt.text for doubt in doubts_of(read_text(study_text(given, formula)))] == []


@pytest.mark.parametrize(
    ("given", "formula", "right"),
    [
        ("n=2000 rpm", "n <= 3000 [1/min]", True),
        ("n=3001 rpm", "n <= 3000 [min⁻¹]", False),
        ("n=2000 rpm; most=3000 1/min", "n <= 0.8 * most", True),
        ("n=4000 1/min; ratio=2", "n / ratio >= 1900 [rpm]", True),
        ("w=300 rad/s", "w <= 3000 [1/min]", True),
        ("n=1450 rpm", "(n / 2900 [1/min])^2 ->", 0.25),
        ("n=1500 rpm", "max(n - 50 [1/min], 100 [1/min]) -> rpm", 1450),
        ("n=1500 rpm; ratio=3", "n / ratio -> 1/min", 500),
        ("n=1500 1/min; ratio=3", "n / ratio -> rpm", 500),
        ("n=60 1/min", "2 * pi * n -> rad/s", 2 * PI),
        ("n=60 1/min", "6.2832 * n -> rad/s", 6.2832),
        ("p=3 barg; q=1 barg", "p - q ->", 2),
        ("p=0 psig", "p -> kPaa", 101.325),
        ("p=3 barg; q=2 bara", "p - q ->", 2.01325),
    ],
)
def test_what_has_one_ordinary_meaning_gets_it(given, formula, right):
    study = read_text(study_text(given, formula))
    assert outcome(study) == pytest.approx(right)
    assert not doubts_of(study)


def test_no_bundled_study_raises_a_doubt():
    paths = list(locations.BUNDLED_STUDIES.glob("*.yaml"))
    assert paths
    assert [doubt.text for path in paths for doubt in doubts_of(load(path))] == []


FAMILY = """format: 1
sets: {run: [suction, supply, drain]}
functions:
  area(d): pi * d^2 / 4
parameters:
  bore[run]: {values: [50, 65, 80], unit: mm}  # as drawn
  load[run]: [1 mt, 2 mt, 3 mt]
  n: 600 rpm
variables:
  x: {range: [0, 1]}
unknowns:
  tip: {unit: m/s, range: [0, 100], equation: "tip == pi * bore[drain] * n"}
derived:
  section[r in run]: {formula: "area(bore[r] / 1000)", unit: m^2}
constraints:
  limit: x >= 0
objective: {minimise: "x * bore[drain] / 1000", unit: m}
"""


def test_a_family_is_doubted_once_and_mended_where_it_is_written():
    doubts = doubts_of(read_text(FAMILY))
    assert [doubt.text.partition(":")[0] for doubt in doubts] == ["load[run]", "section[r in run]", "objective", "tip"]
    text = (
        mended(FAMILY.replace("load[run]: [1 mt", "load[run]: [1 t").replace("2 mt, 3 mt", "2 t, 3 t")).sources[0].text
    )
    assert '"area(bore[r])"' in text
    assert setting_doubts(read_text(FAMILY), {"bore": "3 Mm"})[0].text.startswith("bore=3 Mm: ")
    assert "# as drawn" in text
    assert "[1 t, 2 t, 3 t]" in remedied(StudyText(FAMILY), doubts[0].remedies[0]).text
    document = StudyText(FAMILY)
    for doubt in doubts:
        document = marked_as_meant(document, doubt)
    assert not doubts_of(read_text(document.text))


def test_a_unit_is_doubted_wherever_a_value_is_converted():
    study = read_text("""format: 1
parameters:
  cargo: {value: 20 mt, unit: kg}
  rise: 10 K
  supply: 4 barg
variables:
  flow: {unit: m^3/h, range: [0, 1000 bbl/day]}
cases:
  hot: {values: {rise: 40 degC, supply: 6 bar}}
constraints:
  limit: flow >= 0
""")
    assert [(doubt.kind, doubt.name) for doubt in doubts_of(study)] == [
        ("size", "cargo"), ("size", "flow"), ("difference", "hot"), ("gauge", "hot")
    ]  # fmt: skip
    given = {"cargo": "3 mt", "rise": "40 degC", "supply": "5 bara", "flow": "2 L/s"}
    assert [doubt.text.partition(":")[0] for doubt in setting_doubts(study, given)] == ["cargo=3 mt", "rise=40 degC"]


def test_a_remedy_is_refused_once_the_text_has_changed():
    text = study_text("d=5 mm", "d / 1000 -> m")
    (doubt,) = doubts_of(read_text(text))
    with pytest.raises(EditError, match="has changed"):
        remedied(StudyText(text.replace("d / 1000", "2 * d / 1000")), doubt.remedies[0])


def test_a_look_alike_is_named_beside_the_fault_that_it_causes():
    with pytest.raises(ValueError, match=r"(?s)cannot be shown in.*k: 'mK' is the millikelvin"):
        read_text(study_text("k=0.04 W/mK; t=50 mm", "k / t -> W/m2K"))


def test_a_doubt_in_a_library_names_the_file_in_which_to_mend_it(tmp_path):
    (tmp_path / "crane.yaml").write_text("format: 1\nparameters:\n  hook: 20 mt\n")
    (tmp_path / "study.yaml").write_text(study_text("d=5 mm", "x >= 0") + "include: [crane.yaml]\n")
    (doubt,) = doubts_of(load(tmp_path / "study.yaml"))
    assert (doubt.library, doubt.remedies) == ("crane.yaml", ())
    assert doubt.text.startswith("hook (crane.yaml): 'mt' is ambiguous")


@pytest.mark.parametrize(
    ("given", "formula", "typed", "said"),
    [
        ("tilt=90 deg; n=0", "tilt <= n", "5", "It could mean 5 [deg]"),
        ("purity=90 %; n=0.8", "purity >= n", "95", "It could mean 95 [%]"),
        ("side=3 m; n=2", "side^n <= 4 [m^2]", "1", "The units do not agree"),
        ("side=3 m; n=2", "side^n -> m^2", "3", "y is then in m^3, not m^2"),
        ("purity=90 %; n=0.8", "purity >= n", "0.95", ""),
        ("side=3 m; n=2", "(side / 1 [m])^n <= 4", "1", ""),
    ],
)
def test_a_typed_number_is_doubted_if_the_file_could_not_have_held_it(given, formula, typed, said):
    doubts = setting_doubts(read_text(study_text(given, formula)), {"n": typed})
    assert [said in doubt.text for doubt in doubts] == [True] * bool(said)


def test_a_lost_sign_within_an_own_function_is_doubted_but_its_call_is_not_rewritten():
    text = study_text("p=-0.9 barg", "swing(p) <= 0.2 [barg]") + "functions:\n  swing(a): abs(a) + 0.1 [bar]\n"
    assert [(doubt.kind, doubt.remedies) for doubt in doubts_of(read_text(text))] == [("gauge", ())]
