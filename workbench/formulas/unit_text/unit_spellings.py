"""The many ways in which a compound unit is written, brought to the one that the reader knows."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from workbench.formulas.full_width import plain_width

COUNTED = "\ue000"
"""Stands before the number in a divisor, as in `L/100km`. No other number is part of a unit."""

_SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_SIGNS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−–‑⋅•∙・×º˚∕⁄∆", "-0123456789---····*°°//Δ")
_LETTER = r"[^\W\d_]"
_SHARE_OF = r"(?:vol|wt|mol|mass|weight|v/v|w/w)"
_FACTOR = rf"{_LETTER}++(?:\^?[23])?"
_LAST_DEGREE = r"(?:(?:°|deg)[CFKR]|K|(?<!°)[CF])"

_SPELLINGS = tuple(
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\b(?:deg\.?|degrees?)\s+([CF])\b|°\s+([CF])\b", r"deg\1\2"),
        (rf"(?i)^(?:{_SHARE_OF}[ .-]*%|%[ -]*\(?{_SHARE_OF}\.?\)?)$", "%"),
        (r"(?i)^in(?:ch|ches)?[. ]+(?:w\.?[cg]\.?|H2O)(?=$|/)", "inH2O"),
        (r"^(mm|cm|m|ft) (H2O|WC)\b|^(mm|in)\.? (Hg)\b", r"\1\2\3\4"),
        (r"\b([kmµ]?[VA])[ _]?\(?(?:[AD]C|[ad]c|rms|RMS|pp|p-p|pk|peak)\)?(?=$|/)", r"\1"),
        (r"\b(?:sq\.?|square) (ft|in|yd|mi|[kcm]?m)\b\.?", r"\1^2"),
        (r"\b(?:cu\.?|cubic) (ft|in|yd|[cm]?m)\b\.?", r"\1^3"),
        (r"(?:二次方|平方)([千分厘毫]?米|公里|英[寸尺]|秒)", r"\1^2"),
        (r"立方([分厘毫]?米|英[寸尺])", r"\1^3"),
        (r"每| per ", "/"),
        (r"\bg_?0\b", "gn"),
        (r"^(?:U|tr|giri)/min$|(?i:^r\.p\.m\.?$)", "rpm"),
        (r"^(?:oC|DegC|Deg\.? C)$", "degC"),
        (r"^(?:oF|DegF|Deg\.? F)$", "degF"),
        (r"^(k?g)([cm]?m\^?2)$", r"\1*\2"),
        (r"^kgf(c?m)$", r"kgf*\1"),
        (r"^gsm$", "g/m^2"),
        (r"^ipm$|^IPM$", "in/min"),
        (r"^([kKMG])Bps$", r"\1B/s"),
        # A pound hyphenated with a length is a torque.
        (r"^(ft|in)-(lb|oz)s?$", r"\1*\2f"),
        (r"^(lb|oz)s?-(ft|in)$", r"\1f*\2"),
        # All that follows the stroke divides, if it ends in a degree or is joined by hyphens.
        (rf"^([^/()]+)/((?:{_FACTOR}[-·. ])*{_FACTOR}[-·. ])([CF])$", r"\1/\2deg\3"),
        (rf"^([^/()]+)/((?:{_FACTOR}(?:[-·. ]|(?<=\d)|(?=°)))+{_LAST_DEGREE})$", r"\1/(\2)"),
        (rf"^([^/()]+)/({_FACTOR}(?:-{_FACTOR})+)$", r"\1/(\2)"),
        (rf"(?<=[^\W_])-(?={_LETTER}|°)|·", "*"),
        (rf"/ ?(10{{1,6}}) ?({_FACTOR})", rf"/({COUNTED}\1*\2)"),
        (r"^/", "1/"),
    )
)


def plain_characters(text: str) -> str:
    """A unit's text with one character for each sign: `㎡` and `m²` are `m2` and `m^2`."""
    text = _SUPERSCRIPT.sub(lambda found: "^" + found[0], plain_width(text)).translate(_SIGNS)
    # Planck's constant would become the hour.
    text = "\u210e".join(unicodedata.normalize("NFKC", piece) for piece in text.split("\u210e"))
    return text.replace("\u03bc", "µ").replace("**", "^").strip()


@lru_cache(maxsize=4096)
def plain_spelling(text: str) -> str:
    """A unit's text as names, powers, `*`, `/` and brackets."""
    text = plain_characters(text)
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return text
