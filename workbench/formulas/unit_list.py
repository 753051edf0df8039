"""The unit names that are taken without a doubt, each with its definition in pint's words.

A prefix is listed only where engineers use it: `mt`, `PS` and `Mb` all have a prefix and a unit, and mean neither.
"""

from __future__ import annotations

from collections.abc import Iterator

_PREFIXES = {
    "f": "femto", "p": "pico", "n": "nano", "µ": "micro", "u": "micro", "m": "milli", "c": "centi", "d": "deci",
    "da": "deca", "h": "hecto", "k": "kilo", "K": "kilo", "M": "mega", "G": "giga", "T": "tera",
    "Ki": "kibi", "Mi": "mebi", "Gi": "gibi", "Ti": "tebi",
}  # fmt: skip
_SPELLED_PREFIXES = ("pico", "nano", "micro", "milli", "centi", "deci", "hecto", "kilo", "mega", "giga")

# A definition: its symbols, the prefixes that they take, and its names in full, which take a plural.
_PREFIXED = {
    "meter": ("m", "p n µ u m c d k K", "meter metre"),
    "gram": ("g", "n µ u m k K M", "gram"),
    "metric_ton": ("t", "M", "tonne"),
    "second": ("s", "f p n µ u m", "second"),
    "liter": ("L l", "n µ u m c d h k M", "liter litre"),
    "newton": ("N", "µ u m da k K M", "newton"),
    "pascal": ("Pa", "µ u m h k K M G", "pascal"),
    "bar": ("bar", "µ u m k", "bar"),
    "torr": ("Torr torr", "m", ""),
    "joule": ("J", "f p n µ u m k K M G T", "joule"),
    "calorie": ("cal", "k K M G", "calorie"),
    "electron_volt": ("eV", "m k M G", ""),
    "watt": ("W", "p n µ u m k K M G T", "watt"),
    "watt_hour": ("Wh", "µ u m k K M G T", "watt_hour"),
    "volt_ampere": ("VA var VAr VAR", "k K M", ""),
    "kelvin": ("K", "µ m", "kelvin"),
    "mole": ("mol", "n µ u m k", "mole"),
    "molar": ("M", "n µ u m", "molar"),
    "ampere": ("A Arms Adc Aac ADC", "p n µ u m k", "ampere amp"),
    "ampere_hour": ("Ah", "µ u m k", "ampere_hour"),
    "volt": ("V VDC VAC Vdc Vac Vrms VRMS Vpp Vpk", "n µ u m k K M", "volt"),
    "ohm": ("Ω ohm Ohm ohms Ohms", "n µ u m k K M G T", "ohm"),
    "siemens": ("S", "n µ u m M", "siemens"),
    "coulomb": ("C", "f p n µ u m k", "coulomb"),
    "farad": ("F", "f p n µ u m", "farad"),
    "henry": ("H", "p n µ u m", "henry"),
    "tesla": ("T", "n µ u m", "tesla"),
    "weber": ("Wb", "µ u m", "weber"),
    "hertz": ("Hz", "m k K M G T", "hertz"),
    "radian": ("rad", "µ u m", "radian"),
    "poise": ("P", "c", "poise"),
    "stokes": ("St", "c", "stokes"),
    "lumen": ("lm", "k", "lumen"),
    "lux": ("lx", "k", "lux"),
    "candela": ("cd", "m", "candela"),
    "gray": ("Gy", "µ m k", ""),
    "sievert": ("Sv", "µ u m", ""),
    "becquerel": ("Bq", "k M G", ""),
    "byte": ("B", "k K M G T Ki Mi Gi Ti", "byte"),
    "bit": ("bit", "k M G T", "bit"),
    "baud": ("bps Bd", "k M G", "baud"),
}

_OTHERS = {
    "micrometer": "micron microns 微米", "angstrom": "Å angstrom", "inch": "in inch inches 英寸",
    "foot": "ft foot feet 英尺", "yard": "yd yard yards", "mile": "mi mile miles 英里", "thou": "mil mils thou",
    "microinch": "µin uin", "nautical_mile": "nmi nautical_mile 海里", "hectare": "ha hectare hectares 公顷",
    "acre": "acre acres", "square_foot": "sqft", "square_inch": "sqin", "meter*meter": "sqm 平米",
    "circular_mil": "cmil", "kilocircular_mil": "kcmil", "cubic_centimeter": "cc",
    "gallon": "gal gallon gallons US_liquid_gallon", "imperial_gallon": "imperial_gallon",
    "oil_barrel": "oil_barrel oil_bbl", "beer_barrel": "beer_barrel", "US_pint": "US_pint",
    "imperial_pint": "imperial_pint", "US_liquid_quart": "US_liquid_quart", "imperial_quart": "imperial_quart",
    "US_fluid_ounce": "US_fluid_ounce", "imperial_fluid_ounce": "imperial_fluid_ounce",
    "pound": "lb lbs lbm pound pounds 磅", "ounce": "oz ounce ounces", "slug": "slug", "grain": "grain grains",
    "metric_ton": "metric_ton 吨 噸", "short_ton": "short_ton", "long_ton": "long_ton", "kilometric_ton": "kilotonne",
    "kilogram": "KG kgs 千克 公斤", "dalton": "Da", "kilodalton": "kDa", "pound*mole/gram": "lbmol",
    "second": "sec secs 秒", "millisecond": "msec 毫秒", "microsecond": "µsec usec 微秒",
    "minute": "min mins minute minutes 分 分钟 分鐘", "hour": "h hr hrs Hr hour hours 时 小时 小時 時間",
    "day": "d day days 天 日", "week": "week weeks wk 周", "month": "month months 月 个月",
    "year": "a yr yrs year years 年",
    "kilometer/hour": "kph kmh kmph KPH", "mile/hour": "mph MPH", "knot": "kn kt kts knot knots 节",
    "foot/minute": "fpm FPM", "standard_gravity": "gn g_n standard_gravity",
    "force_pound": "lbf pound_force force_pound", "force_ounce": "ozf", "kip": "kip kips",
    "force_kilogram": "kgf kilogram_force 千克力 公斤力", "force_gram": "gf", "force_metric_ton": "tf", "dyne": "dyn",
    "newton*meter": "Nm 牛米", "newton*millimeter": "Nmm", "newton*centimeter": "Ncm", "millinewton*meter": "mNm",
    "kilonewton*meter": "kNm KNm 千牛米", "meganewton*meter": "MNm", "newton*second": "Ns",
    "newton*meter*second": "Nms", "force_pound*foot": "ftlb ftlbf lbft", "force_pound*inch": "inlb inlbf",
    "force_pound/foot": "plf", "kip/foot": "klf", "pascal*second": "Pas", "millipascal*second": "mPas",
    "psi": "psi PSI Psi psia PSIA psid PSID", "ksi": "ksi KSI kpsi", "megapsi": "Mpsi Msi",
    "force_pound/square_foot": "psf PSF", "kip/square_foot": "ksf", "pound/cubic_foot": "pcf",
    "bar": "Bar BAR bara barA 巴", "millibar": "mbara 毫巴", "kilopascal": "kPaa kPaA kpa Kpa KPA 千帕",
    "megapascal": "MPaa MPaA Mpa 兆帕", "gigapascal": "Gpa 吉帕", "atm": "atm atmosphere 标准大气压",
    "millimeter_Hg": "mmHg 毫米汞柱", "inch_Hg": "inHg", "meter_H2O": "mH2O mWC",
    "millimeter_H2O": "mmH2O mmWC mmWG mmAq 毫米水柱", "centimeter_H2O": "cmH2O",
    "inch*meter_H2O/meter": "inH2O inWC inwc inWG inwg iwc", "foot_H2O": "ftH2O ftWC",
    "Btu": "Btu BTU btu", "kiloBtu": "kBtu kBTU", "megaBtu": "MMBtu MMBTU mmBtu", "therm": "therm therms",
    "Btu/hour": "Btuh BTUH", "kiloBtu/hour": "MBH", "refrigeration_ton": "refrigeration_ton ton_of_refrigeration",
    "erg": "erg", "kilowatt_hour": "kwh KWH Kwh kWH 千瓦时", "kilowatt": "kw Kw kWe kWth kWp 千瓦",
    "megawatt": "MWe MWth MWp 兆瓦", "watt": "Wp 瓦 瓦特", "horsepower": "hp HP bhp BHP horsepower",
    "metric_horsepower": "metric_horsepower 马力",
    "degC": "degC °C ℃ celsius Celsius degree_Celsius 摄氏度 攝氏度",
    "degF": "degF °F ℉ fahrenheit Fahrenheit degree_Fahrenheit 华氏度",
    "kelvin": "°K degK Kelvin 开 开尔文", "degR": "degR °R rankine", "delta_degC": "delta_degC Δ°C",
    "delta_degF": "delta_degF Δ°F", "kilogram*kelvin": "kgK", "gram*kelvin": "gK", "mole*kelvin": "molK",
    "kilomole*kelvin": "kmolK", "centimeter*kelvin": "cmK", "millimeter*kelvin": "mmK",
    "gallon/minute": "gpm GPM", "gallon/hour": "gph GPH", "cubic_foot/minute": "cfm CFM acfm ACFM",
    "cubic_foot/hour": "cfh CFH", "cubic_foot/second": "cfs", "liter/minute": "lpm LPM", "liter/hour": "lph LPH",
    "liter/second": "lps", "kiloliter/hour": "cmh CMH", "metric_ton/hour": "tph", "1/hour": "ACH",
    "hertz": "hz HZ 赫 赫兹", "kilohertz": "khz 千赫 千赫兹", "megahertz": "Mhz 兆赫 兆赫兹", "gigahertz": "Ghz",
    "rpm": "rpm RPM Rpm", "kilorpm": "krpm", "rps": "rps", "turn": "rev revs r turn turns revolution revolutions 转 轉",
    "degree": "deg ° degree degrees", "arcminute": "arcmin", "arcsecond": "arcsec", "steradian": "sr",
    "percent": "% percent pct", "permille": "‰ permille", "ppm": "ppm PPM ppmv ppmw µε microstrain",
    "ppm*permille": "ppb ppbv", "count": "count counts pcs cycle cycles each 个 件 次 台 倍",
    "tesla*percent*percent": "gauss_SI", "nit": "nit nits",
    "meter": "米", "millimeter": "毫米", "centimeter": "厘米 公分", "decimeter": "分米", "kilometer": "千米 公里",
    "nanometer": "纳米", "liter": "升 公升", "milliliter": "毫升", "gram": "克", "milligram": "毫克",
    "newton": "牛 牛顿", "kilonewton": "千牛", "pascal": "Paa 帕 帕斯卡", "joule": "焦 焦耳", "kilojoule": "千焦",
    "megajoule": "兆焦", "kilocalorie": "千卡 大卡", "milliwatt": "毫瓦", "watt_hour": "瓦时", "volt": "伏 伏特",
    "millivolt": "毫伏", "kilovolt": "千伏", "kilovolt_ampere": "千伏安", "ampere": "安 安培", "milliampere": "毫安",
    "microampere": "微安", "ampere_hour": "安时", "milliampere_hour": "毫安时", "ohm": "欧 欧姆", "milliohm": "毫欧",
    "kiloohm": "千欧 kilohm", "megaohm": "兆欧 megohm", "farad": "法拉", "microfarad": "微法", "picofarad": "皮法",
    "henry": "亨 亨利", "millihenry": "毫亨", "microhenry": "微亨", "tesla": "特斯拉", "mole": "摩尔", "radian": "弧度",
    "lumen": "流明", "lux": "勒克斯",
}  # fmt: skip

GAUGE = {
    name: unit
    for unit, names in {
        "bar": "barg barG BARG", "mbar": "mbarg", "psi": "psig PSIG", "Pa": "Pag", "kPa": "kPag kPaG",
        "MPa": "MPag MPaG",
    }.items()
    for name in names.split()
}  # fmt: skip
"""Each gauge pressure, and the unit of its steps."""

ABSOLUTE = frozenset(
    ("bara", "barA", "mbara", "psia", "PSIA", "Paa", "kPaa", "kPaA", "MPaa", "MPaA", "atm", "Torr", "torr")
)
"""The pressures that say that they are measured from vacuum."""

_CURRENCIES = "EUR USD GBP JPY CHF CNY CAD AUD INR SEK NOK DKK PLN CZK KRW BRL MXN SGD HKD NZD TWD ZAR".split()  # noqa: SIM905

OWN_DIMENSION = {
    **{prefix + code: (code, size) for code in _CURRENCIES for prefix, size in (("", 1), ("k", 10**3), ("M", 10**6))},
    "€": ("EUR", 1), "$": ("USD", 1), "£": ("GBP", 1), "RMB": ("CNY", 1), "元": ("CNY", 1), "万元": ("CNY", 10**4),
    "美元": ("USD", 1), "欧元": ("EUR", 1), **dict.fromkeys(("dB", "dBm", "dBi", "dBc", "dBA", "分贝"), ("dB", 1)),
}  # fmt: skip
"""Each with its dimension and size. There is no fixed rate between currencies, and a level is not a ratio."""


def _definitions() -> Iterator[tuple[str, str]]:
    for definition, (symbols, prefixes, words) in _PREFIXED.items():
        for symbol in symbols.split():
            yield symbol, definition
            yield from ((prefix + symbol, _PREFIXES[prefix] + definition) for prefix in prefixes.split())
        for word in words.split():
            for prefix in ("", *_SPELLED_PREFIXES):
                yield prefix + word, prefix + definition
                if word[-1] not in "sxzy":
                    yield f"{prefix}{word}s", prefix + definition
    for definition, names in _OTHERS.items():
        yield from ((name, definition) for name in names.split())


DEFINITIONS = dict(_definitions())
LISTED = frozenset((*DEFINITIONS, *GAUGE, *OWN_DIMENSION))
