"""A requirement without what only accompanies it: a warning's title, references, and the reason for it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from workbench.agents.compiler import wording
from workbench.formulas.full_width import plain_width

_LONGEST = 2000
_PART = r"(?i:sections?|sect?\.|clauses?|para(?:graph|\.)?|table|annex|appendix|fig(?:ure|\.)|step|chapter|part|rev\.?)"
_CITED = (
    rf"(?:(?:{_PART} |§ ?|附录 ?|[表图] ?)[A-Z\d](?:[\d.-]*\d)?|(?:第 ?|(?<=见))[\d.]+ ?[条节章款]"
    r"|(?!MAX|MIN|TB)[A-Z]{2,}(?:[ /][A-Z]{1,5}){0,2}[ -]?[A-Z]?\d(?:[\d.:/-]*\d)?)"
)
_CITATION = rf"{_CITED}(?:(?:,? | and | of |、|的)?{_CITED}){{0,3}}"
_SEE = (
    r"(?i:see(?: also)?|cf\.?|(?:as )?per|refer to|ref\.?|according to|in (?:accordance|line|compliance) with"
    r"|as (?:specified|required|defined|stated|given|described|set out) (?:in|by)|[详参]?见|按照?|[根依]据)"
)
_ASIDES = re.compile(
    r"^(?i:warning|caution|danger|important|notice|note(?: \d+)?|警告|注意|危险|注) ?[:!–—-] ?(?=\D)"
    rf"|^(?:{_PART} |§ ?)\d[\d.]*(?: ?[:)–—-])? (?=[A-Z]|pH)"
    rf"|^{_SEE} ?{_CITATION}(?:的?(?:规定|要求))?, ?"
    rf"| ?[(\[](?:{_SEE} ?)?{_CITATION}[)\]]| ?\[\d{{1,3}}\]$"
    r"| \((?i:see|refer to) (?:the |also )?(?:(?!exce|unless|only|but|for |if |when )[\w.-]++ ?){1,4}\)"
    rf"|[,;]? ?(?<![A-Za-z]){_SEE} ?{_CITATION}$"
    r"|^(?i:for safety(?: reasons)?|at all times),? |,? for (?:safety|quality)(?: reasons)?$"
    r"|,? (?:at all times|at any (?:time|point)|throughout"
    r"|(?:under|in) (?:any|all) (?:circumstances|conditions))(?=$| to )"
    r"|^(?:在?任何(?:情况下|时候)|全程),?"
)
_PURPOSE = (
    r"(?:in order to|so as to|to(?= (?:avoid|prevent|ensure|protect|limit|minimi[sz]e|reduce|maintain|keep|allow"
    r"|guarantee|preserve|suppress|achieve|comply|meet|stop|guard|stay|give|obtain|control|assure|complete)\b))"
)
_REASONS = (
    re.compile(rf"^(?P<aside>(?:{_PURPOSE} |为了?(?=防|避免|保证|确保|安全))[^,]+), ?", re.IGNORECASE),
    re.compile(
        rf"(?:,? \(?(?={_PURPOSE} |so that |so the |because |since |owing to |due to )"
        r"|, (?=as (?:the|this|it|\w+er) )"
        r"|[,;] (?=otherwise\b|or else )|,? ?(?=以免|以防|以避免|以确保|以保证|以便)"
        r"|[,;] ?(?=防止|避免|否则|因为|确保|保证))"
        r"(?P<aside>.+)$"
    ),
)
_STAGES = (
    re.compile(r",? (?P<aside>while [a-z]+ing)$"),
    re.compile(r"^(?P<aside>(?:during|throughout) [a-z -]+|(?:in|under) normal operati[a-z ]+), ", re.IGNORECASE),
    re.compile(
        r",? (?P<aside>(?:at any time )?(?:during|throughout)(?: [a-z-]+){1,4}"
        r"|(?:in|under) normal operati\w+)$"
    ),
    re.compile(r"^(?P<aside>在?[^\W\d]{1,8}?(?:过程中|期间|阶段)),? ?"),
)
_MORE_THAN_AN_ASIDE = re.compile(
    r";|,(?! which)|\b(?:unless|except|only|provided|but|however|shall|must|should|not|never)\b|除|仅|但|必须|不得|严禁"
)
_MAY_QUALIFY = re.compile(
    r"\d|\b(?:when|if|while|during|before|after|until|and|or)\b|[时前后并]|^(?:otherwise|否则|to allow|以便)"
    r"|^(?:as|since) (?!.*\b(?:will|would|may|might|can|could)\b)"
)


@dataclass(frozen=True, slots=True)
class Gist:
    words: str
    doubts: tuple[str, ...] = ()


def gist_of(statement: str) -> Gist:
    words, doubts = plain_width(statement).rstrip(".。!;, "), []
    if len(words) > _LONGEST:
        return Gist(words)
    words = _ASIDES.sub("", _ASIDES.sub("", words))
    for pattern in (*_REASONS, *_STAGES):
        if not (found := pattern.search(words)) or _MORE_THAN_AN_ASIDE.search(aside := found["aside"]):
            continue
        rest = _ASIDES.sub("", words[: found.start()] + words[found.end() :])
        if not (re.search(r"\d", rest) or wording.COMPARISON.search(rest)):
            continue
        if pattern in _STAGES:
            doubts.append(f"The words say '{aside}', and the draft holds at all times.")
        elif _MAY_QUALIFY.search(aside):
            doubts.append(f"'{aside}' was read as a reason, and is not checked.")
        words = rest
    return Gist(words, tuple(doubts))
