"""The words with which people head the columns of a requirement sheet."""

from __future__ import annotations

import re
from functools import lru_cache

from workbench.formulas.full_width import plain_width
from workbench.importers.cell_text.footnotes import without_mark
from workbench.importers.cell_text.numbers import is_unit

_BEFORE = "(?:spec|specified|allowed|allowable|permitted|required|design|limit|limits|value)?"
_AFTER = "(?:spec|specification|acceptance)?(?:limit|bound|value|val|allowed|allowable|required|wert|grenze|grenzwert)?"
_DEVIATION = "(?:tol|tolerance|toleranz|dev|deviation|abmass|公差|偏差)"

# Each role's spellings are patterns for what `spelling` gives, in order of preference.
ROLES = {
    "ID": (
        *("id", "uid", "(?:req|requirement|spec|anforderungs)(?:id|no|number|ref|nr)", "identifier", "puid"),
        *("(?:需求|要求)?(?:编号|編號)", "ref", "key", "no", "nr", "number", "item(?:no|id|number)", "#"),
        "序号|序號|番号",
    ),
    "Name": (
        *("name", "variable", "quantity", "parameter", "(?:parameter|variable|requirement)name", "characteristic"),
        *(
            "property|feature|metric|measure",
            "(?:参数|变量|指标|项目)?名称|名稱|参数|參數|变量|(?:检验|检测|测试)?项目|項目",
        ),
        *("bezeichnung|merkmal|grösse|paramètre|parámetro|nombre", "item", "title", "symbol|符号"),
    ),
    "Text": (
        *("text", "description", "requirement", "requirement(?:text|description|statement)", "statement"),
        *("(?:需求|要求)?(?:描述|说明|說明|内容)", "(?:技术)?(?:要求|需求)", "beschreibung|anforderung|exigence"),
    ),
    "Min": (
        f"{_BEFORE}(?:min|minimum|minimal|mini|mínimo|lower|low|untere?|unterer){_AFTER}|lsl|最[小低][值値]?|下限[值値]?",
        f"(?:lower|minus|negative|untere?s?|下|负){_DEVIATION}|{_DEVIATION}(?:lower|minus|min)",
    ),
    "Max": (
        f"{_BEFORE}(?:max|maximum|maximal|maxi|máximo|upper|high|obere?|oberer){_AFTER}|usl|最[大高][值値]?|上限[值値]?",
        f"(?:upper|plus|positive|obere?s?|上|正){_DEVIATION}|{_DEVIATION}(?:upper|plus|max)",
    ),
    "Unit": ("unit", "units", "uom", "units?ofmeasure(?:ment)?", "(?:计量)?单位|單位|単位|einheit|unité|unidad"),
    "Limit": (
        *("limit", "limits|limitvalue|threshold|(?:allowed|allowable|acceptable)?range|限值|限制|范围|範圍|grenzwert"),
        "spec|specification|speclimits?|(?:acceptance)?criteri(?:a|on)|(?:技术)?指标|规格|規格",
    ),
    "Nominal": (
        *("nominal(?:value|size)?|nom", "(?:标称|名义|公称|额定)(?:值|尺寸)?|基本尺寸|nenn(?:wert|mass)|soll(?:wert)?"),
        *("(?:required|spec)?value|数值|值|要求值|wert", "target(?:value)?|目标值?", "typ|typical|典型值"),
    ),
    "Tolerance": (f"(?:plusminus)?{_DEVIATION}(?:plusminus)?|plusminus|允差",),
    "Relation": ("relation|operator|comparison|comparator",),
    "Formula": ("formula", "assertion", "assert", "expression|公式|表达式|formel"),
    "Owner": ("owner", "responsible|负责人|责任人|verantwortlich"),
    "Severity": ("severity", "严重程度|严重性"),
}
LIMIT_ROLES = ("Min", "Max", "Limit", "Nominal", "Tolerance")

_PATTERNS = [(role, rank, re.compile(word)) for role, words in ROLES.items() for rank, word in enumerate(words)]
_BRACKETED = re.compile(r"(.*?)\s*(?:\[([^\[\]]*)\]|\(((?:[^()]|\([^()]*\))*)\))\s*", re.DOTALL)
_UNIT_AFTER = re.compile(r"(.*?)(?:\s*[/,]\s*|\s+in\s+|\s+|_)(\S+)", re.DOTALL)
_SIGNS = re.compile(r"(±|\+/?-)|(\+)|(^[-−–]|[-−–]$)")
_LONGEST = 200


@lru_cache(maxsize=4096)
def split_heading(text: str) -> tuple[str, str]:
    """`Density (kg/m³)` as its label and what stands in its last brackets."""
    text = without_mark(plain_width(text))
    found = _BRACKETED.fullmatch(text) if len(text) <= _LONGEST else None
    return (without_mark(found[1]), (found[2] or found[3] or "").strip()) if found and found[1] else (text, "")


def spelling(text: str) -> str:
    """A word without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text).casefold()


def role_of(heading: str) -> tuple[str, int] | None:
    """The role that a heading names, and how far down its list of spellings."""
    return _read(heading)[0]


def unit_in(heading: str) -> str:
    """The unit in a limit's heading, as in `Max (kg)`, `Max / kg` or `Max in kg`."""
    return _read(heading)[1]


def is_deviation(heading: str) -> bool:
    """Whether the heading of a Min or a Max says that it is counted from the nominal value."""
    return role_of(heading) in (("Min", 1), ("Max", 1))


def with_signs_spelt(label: str) -> str:
    """`+Tol` as `plustol`."""
    return spelling(_SIGNS.sub(lambda sign: ("plusminus", "plus", "minus")[(sign.lastindex or 1) - 1], label.strip()))


@lru_cache(maxsize=4096)
def _read(heading: str) -> tuple[tuple[str, int] | None, str]:
    label, bracketed = split_heading(heading)
    if len(label) > _LONGEST:
        return None, ""
    if named := _named(label):
        # `Limit (max)` and `Tolerance (+)` hold a part of the heading, where `Max (min)` holds minutes.
        whole = _named(f"{label} {bracketed}") if named[0] in ("Limit", "Nominal", "Tolerance") else None
        if whole and (whole[0] in ("Min", "Max") or bracketed in ("±", "+/-", "+-")):
            return whole, ""
        return named, "" if (other := _named(bracketed)) and other[0] == named[0] and bracketed != "min" else bracketed
    # Two languages in one heading, or a heading below that of its group.
    parts = re.findall(r"[\u3040-\u9fff]+|[^\u3040-\u9fff/|\n]+", label.rpartition(": ")[2])
    roles = [_named(part) for part in parts if part.strip()]
    if roles and all(role and roles[0] and role[0] == roles[0][0] for role in roles):
        return roles[0], bracketed
    found = _UNIT_AFTER.fullmatch(label)
    if found and (named := _named(found[1])) and named[0] in LIMIT_ROLES and not _named(found[2]):
        return (named, found[2]) if not bracketed and is_unit(found[2]) else (None, bracketed)
    return None, bracketed


def _named(label: str) -> tuple[str, int] | None:
    words = {spelling(label) or label.strip(), with_signs_spelt(label)}
    found = [(role, rank) for role, rank, pattern in _PATTERNS if any(map(pattern.fullmatch, words))]
    return found[0] if found else None
