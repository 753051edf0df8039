"""What a requirement's words say about its force, and whether it can be checked at all."""

from __future__ import annotations

import re


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?!\w)", re.IGNORECASE)


MUST = (
    r"shall|must|will(?= not\b| never\b)|(?:is|are) required to|(?:has|have|needs?) to"
    r"|(?:is|are)(?= not to\b| to\b)|may(?= not\b| never\b)"
    r"|can(?= ?not\b| never\b)|(?:is|are)(?= (?:limited|restricted|capped)\b| not (?:allowed|permitted)\b)"
)
MODAL = re.compile(rf"\b(?:{MUST}|should|ought to)", re.IGNORECASE)
OBLIGATION = re.compile(rf"\b(?:{MUST}|required|mandatory|prohibited|forbidden)(?:\b|(?=not\b))", re.IGNORECASE)
PREFERENCE = _any_of(
    r"should|ought to|may(?! not\b| never\b)|could|ideally|preferably|preferred|desirable|desired|recommended|"
    r"optional(?:ly)?|nice[- ]to[- ]haves?|goals?|wish(?:es)?|aims? (?:to|for)|need not|if possible|where possible"
)
VAGUE = _any_of(
    r"about|around|approx(?:imately|\.)?|roughly|circa|nearly|almost|typical(?:ly)?|normally|usually|generally|"
    r"adequate(?:ly)?|appropriate(?:ly)?|sufficient(?:ly)?|reasonabl[ey]|suitabl[ey]|acceptabl[ey]|satisfactory|"
    r"significant(?:ly)?|substantial(?:ly)?|excessive(?:ly)?|negligible|minimal|optimal|optimum|minimi[sz]ed?|"
    r"maximi[sz]ed?|as \w+ as (?:possible|practicable|practical|feasible)|as (?:needed|required|necessary)|"
    r"(?:if|where|when) (?:necessary|applicable|practical|practicable)|user[- ]friendly|easy|easily|intuitive|"
    r"robust|comfortabl[ey]|attractive|lightweight|quickly|promptly|timely|state[- ]of[- ]the[- ]art|too|or so|"
    r"tb[cdr]|to be (?:confirmed|determined|defined|decided)|etc|and so on|and/or"
)
APPROXIMATE = re.compile(r"[~≈]\s*\d")
COMPARISON = re.compile(
    r"[<>≤≥=±]|\b(?:than|exceed\w*|within|below|above|under|over|between|at least|at most|equals?|"
    r"max(?:imum)?|min(?:imum)?|up to|limit\w*|beyond|before)\b",
    re.IGNORECASE,
)
CONDITION = _any_of(
    r"when|whenever|while|if|unless|except|during|only|provided|until|after|before|in (?:\w+ ){1,3}mode|"
    r"(?:at|under|in|for|with|without) (?!least|most|all\b|the following)\w+"
)
EXCEPTION = re.compile(
    r"\W*(?:however|except|exception|unless|but\b|otherwise|alternatively|or\b|not (?:for|in|on|when)\b|only\b|"
    r"(?:this|that|these|it|the above)\b.*\b"
    r"(?:appl(?:y|ies)|exclud|includ|waived|withdrawn|deleted|only|may be exceeded))",
    re.IGNORECASE,
)
WITHDRAWN = _any_of(
    r"out of scope|non[- ]goals?|deleted|withdrawn|obsolete|superseded|rejected|deprecated|examples?|"
    r"no longer (?!than)\w+|not appl\w+|waived|cancell?ed"
)
COMMAND = re.compile(
    r"^(?:do not|don't|never|always|use|avoid|ensure|keep|provide|make|no \w+)\b|\b(?:un|not )acceptable\b",
    re.IGNORECASE,
)
_TITLES = (
    r"scope|purpose|introduction|background|overview|summary|contents|references|definitions|general|limits|notes|"
    r"procedure|safety|(?:\w+ )?requirements|(?:appendix|annex|table|figure) \w{1,4}|page \d+(?: of \d+)?|"
    r"目的|范围|适用范围|概述|前言|目录|总则|术语和定义|操作步骤|注意事项|(?:安全|技术|工艺)要求"
)
BACKGROUND = re.compile(
    rf"(?:{_TITLES})[.:]?|(?:when|while|during|in) [^,;]+:|"
    r"this (?:document|procedure|section|specification|standard|manual) (?:describes|explains|covers|defines) [^;]+|"
    r"本(?:文件|规程|标准|规范|章|节)(?:规定|描述|介绍)了[^，；]+",
    re.IGNORECASE,
)
"""The only prose that is left out of a study. Any other sentence may be a rule, whatever its grammar."""
PERMISSION = _any_of(r"need not|may(?! not\b| never\b)|could")
SCOPE = re.compile(r"^(?:when|while|if|during|for|option|variant|case)\b|\bappl(?:y|ies)\b", re.IGNORECASE)
"""A line that is no requirement itself, and may narrow those below it."""
FOOTNOTE = re.compile(r"[\w.%]\*(?![\w*(])")
INVERTING = _any_of(
    r"no|not|never|none|nothing|nobody|cannot|avoid\w*|prohibit\w*|forbid\w*|disallow\w*|ban(?:s|ned)?|prevent\w*|"
    r"reject\w*|exclu[ds]\w+|unacceptable|unsafe|invalid|fail|fails|failures?(?! (?:rate|load|stress|probability))|"
    r"defects|faults|hazards|alarms|abort\w*"
)
"""Beside these, a limit may describe what must not happen."""


def vagueness(text: str) -> str:
    """The first word that leaves a requirement open to opinion, or nothing."""
    found = VAGUE.search(text) or APPROXIMATE.search(text)
    return found[0] if found else ""
