"""Which way a limit points, by the words around its number."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from workbench.agents.compiler import wording
from workbench.agents.compiler.limits import read_bounds
from workbench.agents.compiler.names import UnreadableError
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.tree import NEGATED, Relation
from workbench.formulas.unit_text.units import parse_unit

_LONGEST_PHRASE = 7
_CHINESE_BEFORE: tuple[tuple[str, Relation], ...] = (
    ("小于等于|小于或等于|[最至]多[为是]?|最[大高][为是]?|上限[为是]?", "<="),
    ("大于等于|大于或等于|[最至]少[为是]?|最[小低][为是]?|下限[为是]?|达到", ">="),
    ("[低小少短轻]于", "<"),
    ("[高大多长重]于|超[过出]", ">"),
)
_CHINESE_AFTER: tuple[tuple[str, Relation], ...] = (("及?以[下内]|之内", "<="), ("及?以上", ">="))
_NEGATION = re.compile(
    r"\b(?:not|never|cannot|nor)\b(?! (?:be )?\w+ than)|不(?!锈)|严禁|禁止|切勿|\b(?:not|never) (?:be )?(?=\w+ than)"
)
_NEGATION_AT_END = re.compile(
    r"(?:\b(?:not|never|cannot)(?: (?:be|go|fall|drop|rise|get|weigh|cost|take|use|draw|deflect|sag|run))?"
    r"|不[得能应可准许宜]?|不允许|严禁|禁止|切勿) ?$"
)
_LOADS = ("N", "Pa", "N/m", "N*m")


@dataclass(frozen=True, slots=True)
class Direction:
    relation: Relation
    words: str
    sure: bool = True
    """Otherwise the number may be a condition of service, as in "under 5 kN" or "loads up to 5 kN"."""


def direction_of(before: str, after: str, unit: Unit) -> Direction | None:
    """`before` and `after` run to the ends of the number's clause. None if the words do not settle it."""
    before, after = before.lower(), after.lower()
    if not (found := _after(after) or _before(before)):
        return None
    relation, words = found
    rest = before.rstrip().removesuffix(words)
    if negation := _NEGATION_AT_END.search(rest):
        if relation == "==":
            return None
        relation, words, rest = NEGATED[relation], before[negation.start() :].strip(), rest[: negation.start()]
    if _NEGATION.search(rest) or wording.INVERTING.search(rest):
        return None
    loads = {parse_unit(each).dimension for each in _LOADS}
    is_load = words == "under" and (unit.dimension in loads or bool(re.search(r"\d", rest)))
    is_loose = relation == "==" or bool(re.search(r"up to|max|min|reach|^over|最[大高小低]|达到", words))
    return Direction(relation, words, not (is_load or is_loose))


def comparison_in(words: str) -> tuple[Direction, int] | None:
    """The direction of a clause's only comparison, and where the limit's own words start."""
    found = {}
    for comparing in wording.COMPARISON.finditer(words):
        if direction := direction_of(words[: comparing.end()], "", parse_unit("")):
            found[direction.relation[0]] = (direction, comparing.end())
    return next(iter(found.values())) if len(found) == 1 else None


def _before(before: str) -> tuple[Relation, str] | None:
    for pattern, relation in _CHINESE_BEFORE:
        if found := re.search(f"({pattern}) ?$", before):
            return relation, found[1]
    words = re.sub(r"(?<=[^\s<>=])(?=[<>≤≥])", " ", before).split()[-_LONGEST_PHRASE:]
    for start in range(len(words)):
        if bound := _bound(f"{' '.join(words[start:])} §0"):
            return bound, " ".join(words[start:])
    if found := re.search(r"\b(max|min)(?:imum)?\b[a-z ]{0,30}?(?: of| is|:| be)? ?$", before):
        return "<=" if found[1] == "max" else ">=", found[0].strip()
    return None


def _after(after: str) -> tuple[Relation, str] | None:
    for pattern, relation in _CHINESE_AFTER:
        if found := re.match(f" ?({pattern})", after):
            return relation, found[1]
    found = re.match(r" (or \w+|at (?:most|least)\b|(?:max|min)(?:imum)?\b)(?! than| ?\d)", after)
    return (bound, found[1]) if found and (bound := _bound(f"§0 {found[1]}")) else None


def _bound(phrase: str) -> Relation | None:
    # In seconds, so that "within" is read as a deadline or a size.
    limit = Quantity(Fraction(1), parse_unit("s"))
    with suppress(UnreadableError):
        bounds = read_bounds(phrase, [limit], negated=False)
        if len(bounds) == 1 and bounds[0].limit == limit and not bounds[0].apart_from:
            return bounds[0].relation
    return None
