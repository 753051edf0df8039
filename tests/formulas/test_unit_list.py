"""Every listed unit against factors that are written out here from the units' definitions, without pint."""

import math
import re
from fractions import Fraction

import pytest

from workbench.formulas.errors import FormulaError
from workbench.formulas.unit_list import LISTED
from workbench.formulas.unit_text.look_alikes import MISTAKABLE
from workbench.formulas.unit_text.unit_questions import question_about
from workbench.formulas.unit_text.units import COMMON_UNITS, convert, parse_quantity, parse_unit

INCH, FOOT, MILE, POUND, GRAVITY = 0.0254, 0.3048, 1609.344, 0.45359237, 9.80665
LBF, GALLON, IMPERIAL, BTU, TURN = POUND * GRAVITY, 231 * INCH**3, 4.54609e-3, 1055.056, 2 * math.pi
PSI, YEAR, WATER, MERCURY = LBF / INCH**2, 365.25 * 86400, 1000 * GRAVITY, 13595.1 * GRAVITY

FORCE, PRESSURE, ENERGY, POWER = "kg m s-2", "kg m-1 s-2", "kg m2 s-2", "kg m2 s-3"
VOLT, OHM, FARAD, HENRY = "kg m2 s-3 A-1", "kg m2 s-3 A-2", "kg-1 m-2 s4 A2", "kg m2 s-2 A-2"

# By dimension, the size in SI of the names that take a prefix.
PREFIXED = {
    "m": {"m meter metre": 1},
    "kg": {"g gram": 1e-3, "t tonne": 1e3},
    "s": {"s second sec": 1},
    "m3": {"L l liter litre": 1e-3},
    FORCE: {"N newton": 1},
    PRESSURE: {"Pa pascal": 1, "bar": 1e5, "Torr torr": 101325 / 760},
    ENERGY: {"J joule Nm": 1, "cal calorie": 4.184, "eV": 1.602176634e-19, "Wh watt_hour": 3600},
    POWER: {"W watt VA var VAr VAR We Wth Wp": 1},
    "K": {"K kelvin": 1},
    "mol": {"mol mole": 1},
    "mol m-3": {"M molar": 1e3},
    "A": {"A ampere amp Arms Adc Aac ADC": 1},
    "A s": {"C coulomb": 1, "Ah ampere_hour": 3600},
    VOLT: {"V volt VDC VAC Vdc Vac Vrms VRMS Vpp Vpk": 1},
    OHM: {"Ω ohm Ohm": 1},
    "kg-1 m-2 s3 A2": {"S siemens": 1},
    FARAD: {"F farad": 1},
    HENRY: {"H henry": 1},
    "kg s-2 A-1": {"T tesla": 1},
    "kg m2 s-2 A-1": {"Wb weber": 1},
    "s-1": {"Hz hertz Bq bps Bd baud": 1},
    "": {"rad radian bit": 1, "B byte": 8},
    "kg m-1 s-1": {"P poise": 0.1},
    "m2 s-1": {"St stokes": 1e-4},
    "cd": {"cd candela lm lumen": 1},
    "cd m-2": {"lx lux": 1},
    "m2 s-2": {"Gy Sv": 1},
    **{code: {code: 1} for code in re.findall(r"\w+", "EUR USD GBP JPY CHF CNY CAD AUD INR SEK NOK DKK PLN CZK KRW")},
    **{code: {code: 1} for code in re.findall(r"\w+", "BRL MXN SGD HKD NZD TWD ZAR")},
}
PREFIXES = {
    "f": 1e-15, "p pico": 1e-12, "n nano": 1e-9, "µ u micro": 1e-6, "m milli": 1e-3, "c centi": 1e-2, "d deci": 0.1,
    "da": 10, "h hecto": 100, "k K kilo": 1e3, "M mega": 1e6, "G giga": 1e9, "T": 1e12,
    "Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40,
}  # fmt: skip

PLAIN = {
    "m": {
        "米": 1, "分米": 0.1, "厘米 公分": 0.01, "毫米": 1e-3, "micron 微米": 1e-6, "纳米": 1e-9, "Å angstrom": 1e-10,
        "千米 公里": 1e3, "in inch inches 英寸": INCH, "ft foot feet 英尺": FOOT, "yd yard": 0.9144,
        "mi mile 英里": MILE, "mil thou": INCH / 1e3, "µin uin": INCH / 1e6, "nmi nautical_mile 海里": 1852,
    },
    "m2": {
        "ha hectare 公顷": 1e4, "acre": 43560 * (1200 / 3937) ** 2, "sqft": FOOT**2, "sqin": INCH**2, "sqm 平米": 1,
        "cmil": math.pi / 4 * (INCH / 1e3) ** 2, "kcmil": math.pi * 250 * (INCH / 1e3) ** 2,
    },
    "m3": {
        "cc 毫升": 1e-6, "升 公升": 1e-3, "gal gallon US_liquid_gallon": GALLON, "imperial_gallon": IMPERIAL,
        "oil_barrel oil_bbl": 42 * GALLON, "beer_barrel": 31 * GALLON, "US_pint": GALLON / 8,
        "imperial_pint": IMPERIAL / 8, "US_liquid_quart": GALLON / 4, "imperial_quart": IMPERIAL / 4,
        "US_fluid_ounce": GALLON / 128, "imperial_fluid_ounce": IMPERIAL / 160,
    },
    "kg": {
        "lb lbm pound 磅": POUND, "oz ounce": POUND / 16, "slug": LBF / FOOT, "grain": POUND / 7000,
        "metric_ton 吨 噸": 1e3, "short_ton": 2000 * POUND, "long_ton": 2240 * POUND, "KG kgs 千克 公斤": 1,
        "克": 1e-3, "毫克": 1e-6, "Da": 1.660539e-27, "kDa": 1.660539e-24,
    },
    "mol": {"lbmol": 1e3 * POUND, "摩尔": 1},
    "s": {
        "秒": 1, "毫秒": 1e-3, "微秒": 1e-6, "min minute 分 分钟 分鐘": 60, "h hr Hr hour 时 小时 小時 時間": 3600,
        "d day 天 日": 86400, "week wk 周": 604800, "month 月 个月": YEAR / 12, "a yr year 年": YEAR,
    },
    "m s-1": {"kph kmh kmph KPH": 1 / 3.6, "mph MPH": MILE / 3600, "kn kt knot 节": 1852 / 3600, "fpm FPM": FOOT / 60},
    "m s-2": {"gn g_n standard_gravity": GRAVITY},
    FORCE: {
        "lbf pound_force force_pound": LBF, "ozf": LBF / 16, "kip": 1e3 * LBF, "gf": GRAVITY / 1e3, "dyn": 1e-5,
        "kgf kilogram_force 千克力 公斤力": GRAVITY, "tf": 1e3 * GRAVITY, "牛 牛顿": 1, "千牛": 1e3,
    },
    "kg m s-1": {"Ns": 1},
    "kg m2 s-1": {"Nms": 1},
    "kg s-2": {"plf": LBF / FOOT, "klf": 1e3 * LBF / FOOT},
    "kg m-1 s-1": {"Pas": 1, "mPas": 1e-3},
    "kg m-3": {"pcf": POUND / FOOT**3},
    "kg s-1": {"tph": 1 / 3.6},
    PRESSURE: {
        "psi PSI Psi psia PSIA psid PSID psig PSIG": PSI, "ksi KSI kpsi": 1e3 * PSI, "Mpsi Msi": 1e6 * PSI,
        "psf PSF": PSI / 144, "ksf": 1e3 * PSI / 144, "Bar BAR bara barA barg barG BARG 巴": 1e5,
        "mbara mbarg 毫巴": 100, "Paa Pag 帕 帕斯卡": 1, "kPaa kPaA kPag kPaG kpa Kpa KPA 千帕": 1e3,
        "MPaa MPaA MPag MPaG Mpa 兆帕": 1e6, "Gpa 吉帕": 1e9, "atm atmosphere 标准大气压": 101325,
        "mmHg 毫米汞柱": MERCURY / 1e3, "inHg": MERCURY * INCH, "mH2O mWC": WATER, "cmH2O": WATER / 100,
        "mmH2O mmWC mmWG mmAq 毫米水柱": WATER / 1e3, "inH2O inWC inwc inWG inwg iwc": WATER * INCH,
        "ftH2O ftWC": WATER * FOOT,
    },
    ENERGY: {
        "牛米 焦 焦耳": 1, "Nmm": 1e-3, "Ncm": 0.01, "千牛米 千焦": 1e3, "兆焦": 1e6, "ftlb ftlbf lbft": LBF * FOOT,
        "inlb inlbf": LBF * INCH, "Btu BTU btu": BTU, "kBtu kBTU": 1e3 * BTU, "MMBtu MMBTU mmBtu": 1e6 * BTU,
        "therm": 1e5 * BTU, "erg": 1e-7, "kwh KWH Kwh kWH 千瓦时": 3.6e6, "瓦时": 3600, "千卡 大卡": 4184,
    },
    POWER: {
        "Btuh BTUH": BTU / 3600, "MBH": BTU / 3.6, "refrigeration_ton ton_of_refrigeration": 12000 * BTU / 3600,
        "kw Kw 千瓦 千伏安": 1e3, "兆瓦": 1e6, "瓦 瓦特": 1, "毫瓦": 1e-3, "hp HP bhp BHP horsepower": 550 * LBF * FOOT,
        "metric_horsepower 马力": 75 * GRAVITY,
    },
    "K": {
        "degC °C ℃ celsius Celsius degree_Celsius 摄氏度 攝氏度 °K degK Kelvin 开 开尔文 delta_degC Δ°C": 1,
        "degF °F ℉ fahrenheit Fahrenheit degree_Fahrenheit 华氏度 degR °R rankine delta_degF Δ°F": 5 / 9,
    },
    "kg K": {"kgK": 1, "gK": 1e-3},
    "mol K": {"molK": 1, "kmolK": 1e3},
    "m K": {"cmK": 0.01, "mmK": 1e-3},
    "m3 s-1": {
        "gpm GPM": GALLON / 60, "gph GPH": GALLON / 3600, "cfm CFM acfm ACFM": FOOT**3 / 60, "cfs": FOOT**3,
        "cfh CFH": FOOT**3 / 3600, "lpm LPM": 1e-3 / 60, "lph LPH": 1e-3 / 3600, "lps": 1e-3, "cmh CMH": 1 / 3600,
    },
    "s-1": {
        "ACH": 1 / 3600, "hz HZ 赫 赫兹": 1, "khz 千赫 千赫兹": 1e3, "Mhz 兆赫 兆赫兹": 1e6, "Ghz": 1e9,
        "rpm RPM Rpm": TURN / 60, "krpm": 1e3 * TURN / 60, "rps": TURN,
    },
    "": {
        "rev r turn revolution 转 轉": TURN, "deg ° degree": TURN / 360, "arcmin": TURN / 21600,
        "arcsec": TURN / 1296000, "sr 弧度 count pcs cycle each 个 件 次 台 倍": 1, "% percent pct": 0.01,
        "‰ permille": 1e-3, "ppm PPM ppmv ppmw µε microstrain": 1e-6, "ppb ppbv": 1e-9,
    },
    "kg s-2 A-1": {"gauss_SI": 1e-4, "特斯拉": 1},
    "cd m-2": {"nit 勒克斯": 1},
    "cd": {"流明": 1},
    VOLT: {"伏 伏特": 1, "毫伏": 1e-3, "千伏": 1e3},
    "A": {"安 安培": 1, "毫安": 1e-3, "微安": 1e-6},
    "A s": {"安时": 3600, "毫安时": 3.6},
    OHM: {"欧 欧姆": 1, "毫欧": 1e-3, "千欧 kilohm": 1e3, "兆欧 megohm": 1e6},
    FARAD: {"法拉": 1, "微法": 1e-6, "皮法": 1e-12},
    HENRY: {"亨 亨利": 1, "毫亨": 1e-3, "微亨": 1e-6},
    "EUR": {"€ 欧元": 1}, "USD": {"$ 美元": 1}, "GBP": {"£": 1}, "CNY": {"RMB 元": 1, "万元": 1e4},
    "dB": {"dB dBm dBi dBc dBA 分贝": 1},
}  # fmt: skip
ZEROS = {
    "degC °C ℃ celsius Celsius degree_Celsius 摄氏度 攝氏度": 273.15,
    "degF °F ℉ fahrenheit Fahrenheit degree_Fahrenheit 华氏度": 459.67 * 5 / 9,
    "barg barG BARG mbarg psig PSIG Pag kPag kPaG MPag MPaG": 101325,
}


def each(table):
    return {name: value for names, value in table.items() for name in names.split()}


def dimension(text):
    return tuple(sorted((base, Fraction(power or 1)) for base, power in re.findall(r"([A-Za-z]+)(-?\d)?", text)))


def test_every_listed_unit_has_its_defined_size():
    bare, plain = ({n: (d, size) for d, row in t.items() for n, size in each(row).items()} for t in (PREFIXED, PLAIN))
    known = {p + name: (d, times * size) for p, times in each(PREFIXES).items() for name, (d, size) in bare.items()}
    known |= bare | plain
    known = {f"{name}s": value for name, value in known.items()} | known
    wrong = []
    for name in sorted(LISTED):
        unit, (kind, size) = parse_unit(name), known[name]
        sized = math.isclose(unit.scale, size, rel_tol=1e-6) and math.isclose(unit.offset, each(ZEROS).get(name, 0))
        if not sized or unit.dimension != dimension(kind):
            wrong.append((name, unit.scale, size, unit.dimension))
    assert wrong == []


@pytest.mark.parametrize(
    ("spellings", "plain"),
    [
        ("N-m|N.m|N·m|N m|Ｎ・ｍ|牛米", "N*m"),
        ("ft-lbf|ft-lb|ft-lbs|lb-ft|lbf-ft|lbf·ft", "lbf*ft"),
        ("lb-ft^2|lb-ft²", "lb*ft^2"),
        ("V DC|V(rms)|V_ac|Vp-p", "V"),
        ("r/min|rev/min|U/min|tr/min|r.p.m.|转/分|转每分钟", "rpm"),
        ("W/m2K|W/m²K|W/m²·K|W/m^2-K|W/m2 K|W/m²°C|W/(m2K)|W/㎡K|瓦/（平方米·开）", "W/(m^2*K)"),
        ("W/m-K|W/m·K|W/m.K|W/m K|W/m·°C", "W/(m*K)"),
        ("kJ/kgK|kJ/kg·K|kJ/kg°C|kJ/kg-C", "kJ/(kg*K)"),
        ("Btu/hr-ft2-F|Btu/h·ft²·°F|BTU/hr ft² °F", "Btu/(h*ft^2*delta_degF)"),
        ("lb/hp-hr", "lb/(hp*h)"),
        ("L/100km|l/100 km", "cL/km"),
        ("vol%|wt%|wt.%|% v/v|%(w/w)|mol%|％|g/100g", "%"),
        ("in. w.g.|in wc|in H2O", "inH2O"),
        ("立方米/小时|立方米每小时|㎥/h|ｍ３／ｈ|m³ per h", "m^3/h"),
        ("sq ft|sq. ft.|ft²|平方英尺", "ft^2"),
        ("米/二次方秒|m s⁻²", "m/s^2"),
        ("g0|g_0", "gn"),
        ("kgm2|kgm²", "kg*m^2"),
        ("gcm²", "g*cm^2"),
        ("kgfcm", "kgf*cm"),
        ("oC|DegC", "degC"),
        ("gsm", "g/m^2"),
        ("ipm", "in/min"),
        ("MBps", "MB/s"),
        ("-|—|－|unitless", "1"),
    ],
)
def test_a_unit_is_read_as_engineers_spell_it(spellings, plain):
    wanted = parse_unit(plain)
    for text in spellings.split("|"):
        unit = parse_unit(text)
        assert (text, unit.dimension, unit.factor, unit.pi_power) == (
            text,
            wanted.dimension,
            wanted.factor,
            wanted.pi_power,
        )
        assert question_about(text) is None


def test_full_width_digits_are_digits():
    assert parse_quantity("－０．５　ｋＷ").to(parse_unit("W")) == -500


def test_a_gauge_pressure_converts_through_the_atmosphere():
    assert convert(parse_quantity("2 barg"), parse_unit("kPaa")).number == Fraction("301.325")
    assert float(convert(parse_quantity("1 barg"), parse_unit("psig")).number) == pytest.approx(14.50377)
    assert parse_unit("psig").difference == parse_unit("psi")


ASKED = """
    bbl/day bpd mt MBtu/h ton tpd fps kt/a pt qt floz gr mpg 度 ¥ bar(g) psi(a) dB(A) dB(C) %RH %FS k€ M$ k£ Nm3/h
    Sm³/h Nl/min slm sccm scfm scfh W/mK W/(mK) mK/W PS TR Mb/s MT T/h k R u G cps pa Mm kg/cm2 lb/in^2 ft*lb C F
    ppm/C gauss F/min kt:mass T:load K:resistor M:length g:shock mS:delay H:life m:hold_time nm:torque
    nm:ferry_range nl/min Ml turns:primary turns/mm:density A*turns:mmf kg-cm:torque lb/in:spring_rate
    deg:oil_temp mPa:stress kn:force a:current K:cost M:price
    """.split()  # noqa: SIM905


def test_every_reading_that_is_offered_is_accepted_without_a_further_question():
    causes = []
    for unit, _, name in (text.partition(":") for text in (*ASKED, "m A")):
        question = question_about(unit, name)
        assert question and question.readings, unit
        causes.append(question.cause)
        for reading in question.readings:
            assert parse_unit(reading.unit).factor
            assert question_about(reading.unit, name) is None, (unit, reading)
        if not question.readable:
            with pytest.raises(FormulaError, match=re.escape(question.cause)):
                parse_unit(unit)
    assert [rule.says for rule in MISTAKABLE if not any(rule.says in cause for cause in causes)] == []


@pytest.mark.parametrize(
    ("capitals", "usual"),
    [
        ("KG/M", "kg/m"),
        ("M/S", "m/s"),
        ("N/MM2", "N/mm2"),
        ("MPA", "MPa"),
        ("M3/H", "m3/h"),
        ("S/M", "S/m"),
        ("NM", "Nm"),
    ],
)
def test_a_unit_in_capitals_is_offered_in_its_usual_case(capitals, usual):
    assert [each.unit for each in question_about(capitals).readings] == [usual]


@pytest.mark.parametrize("unit", ["K W", "M Pa", "m A"])
def test_a_prefix_that_stands_apart_is_offered_joined(unit):
    assert [each.unit for each in question_about(unit).readings] == [unit.replace(" ", "")]


def test_a_common_unit_is_not_asked_about():
    assert [unit for unit in COMMON_UNITS if question_about(unit, "capacitance")] == []


def test_min_in_a_heading_may_be_a_minimum():
    assert [each.unit for each in question_about("min", "Flow", heading=True).readings] == ["", "minute"]
    assert question_about("min", "Cure time", heading=True) is None
