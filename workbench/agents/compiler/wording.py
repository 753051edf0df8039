"""What a requirement's words say about its force, and whether it can be checked at all."""

from __future__ import annotations

import re


def _any_of(words: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?!\w)|{chinese}", re.IGNORECASE)


_MUST_IN_CHINESE = (
    r"(?<![反响对供效相适感])应(?![力变急用])|须|需|务必|确保|不得|不能|不可"
    r"|不允许|不准|不许|不要|严禁|禁止|切勿"
)
ORDERS = (
    r"do not|don['’]t|never|always|keep|maintain|hold|control|regulate|limit|restrict|cap|ensure|make sure|verify|"
    r"confirm|check|avoid|use|set|adjust|stir|agitate|feed|dose|add|charge|run|operate|heat|cool|reduce|raise|increase"
)
IMPERATIVE = re.compile(
    rf"(?:^|, (?:then )?)(?:{ORDERS}|allow|prevent|take care) (?!\w+ ?[:=<>≤≥])"
    r"|控制|保持|维持|至少|最[多少]|不[超高大多低小少]",
    re.IGNORECASE,
)

MUST = (
    r"shall|must|will(?= not\b| never\b)|(?:is|are) required to|(?:has|have|needs?) to"
    r"|(?:is|are)(?= not to\b| to\b)|may(?= not\b| never\b)"
    r"|can(?= ?not\b| never\b)|(?:is|are)(?= (?:limited|restricted|capped)\b| not (?:allowed|permitted)\b)"
)
MODAL = re.compile(rf"\b(?:{MUST}|should|ought to)|{_MUST_IN_CHINESE}|宜", re.IGNORECASE)
OBLIGATION = re.compile(
    rf"\b(?:{MUST}|required|mandatory|essential|prohibited|forbidden)(?:\b|(?=not\b))|{_MUST_IN_CHINESE}", re.IGNORECASE
)
PREFERENCE = _any_of(
    r"should|ought to|(?<!no time )(?<!no circumstances )may(?! not\b| never\b)|could|"
    r"ideally|preferably|preferred|desirable|desired|recommended|"
    r"optional(?:ly)?|nice[- ]to[- ]haves?|goals?|wish(?:es)?|aims? (?:to|for)|need not|if possible|where possible",
    r"宜|建议|推荐|最好|尽量|(?<!不)可以|不必|无需",
)
VAGUE = _any_of(
    r"about|around|approx(?:imately|\.)?|roughly|circa|nearly|almost|typical(?:ly)?|normally|usually|generally|"
    r"adequate(?:ly)?|appropriate(?:ly)?|sufficient(?:ly)?|reasonabl[ey]|suitabl[ey]|acceptabl[ey]|satisfactory|"
    r"significant(?:ly)?|substantial(?:ly)?|excessive(?:ly)?|negligible|minimal|optimal|optimum|minimi[sz]ed?|"
    r"maximi[sz]ed?|as \w+ as (?:possible|practicable|practical|feasible)|as (?:needed|required|necessary)|"
    r"(?:if|where|when) (?:necessary|applicable|practical|practicable)|user[- ]friendly|easy|easily|intuitive|"
    r"robust|comfortabl[ey]|attractive|lightweight|quickly|promptly|timely|state[- ]of[- ]the[- ]art|too|or so|"
    r"tb[cdr]|to be (?:confirmed|determined|defined|decided)|etc|and so on|and/or",
    r"(?<![节制合])约(?!束)|左右|大概|适当|适量|足够|合理|尽可能|尽快|一般|通常"
    r"|原则上|必要时|待定|暂定",
)
APPROXIMATE = re.compile(r"(?:≈|(?<![\d℃%°CmL钟时])(?<![\d℃%Cm] )(?<!Pa)(?<!min)~)\s*\d")
COMPARISON = re.compile(
    r"[<>≤≥=±]|\b(?:than|exceed\w*|within|below|above|under|over|between|at least|at most|equals?|"
    r"max(?:imum)?|min(?:imum)?|up to|limit\w*|beyond|before)\b"
    r"|超[过出]|[高低大小多少等]于|以[上下内]|之间|至[少多]|最[高低大小多少]|[上下]限",
    re.IGNORECASE,
)
CONDITION = _any_of(
    r"when|whenever|while|if|unless|except|during|only|provided|until|after|before|in (?:\w+ ){1,3}mode|"
    r"(?:at|under|in|for|with|without) (?!least|most|all\b|the following)\w+",
    r"时(?![间长])|如果|若|除非|除外|期间|过程中|阶段|[前后]|仅",
)
EXCEPTION = re.compile(
    r"\W*(?:however|except|exception|unless|but\b|otherwise|alternatively|or\b|not (?:for|in|on|when)\b|only\b|"
    r"(?:this|that|these|it|the above)\b.*\b"
    r"(?:appl(?:y|ies)|exclud|includ|waived|withdrawn|deleted|only|may be exceeded)"
    r"|但|除|否则|或|仅|(?:本|此|该|上述).*(?:适用|除外|放宽))",
    re.IGNORECASE,
)
WITHDRAWN = _any_of(
    r"out of scope|non[- ]goals?|deleted|withdrawn|obsolete|superseded|rejected|deprecated|examples?|"
    r"no longer (?!than)\w+|not appl\w+|waived|cancell?ed",
    r"作废|废止|已删除|不适用|示例",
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
PERMISSION = _any_of(r"need not|may(?! not\b| never\b)|could", r"(?<!不)可以|不必|无需")
_BINDING_MAY = re.compile(
    r"(^(?:no|none|nothing|neither) (?:[^,;]* )?)may\b|\bmay(?= [^,;]*\b(?:at most|no more than|only)\b)", re.IGNORECASE
)
SCOPE = re.compile(r"^(?:when|while|if|during|for|option|variant|case)\b|\bappl(?:y|ies)\b|适用于", re.IGNORECASE)
"""A line that is no requirement itself, and may narrow those below it."""
FOOTNOTE = re.compile(r"[\w.%]\*(?![\w*(])")
INVERTING = _any_of(
    r"no|not|never|none|neither|nothing|nobody|cannot|avoid\w*|prohibit\w*|forbid\w*|disallow\w*|ban(?:s|ned)?|prevent\w*|"
    r"reject\w*|exclu[ds]\w+|unacceptable|unsafe|invalid|fail|fails|failures?(?! (?:rate|load|stress|probability))|"
    r"defects|faults|hazards|alarms|abort\w*",
    r"严禁|禁止|不得|不允许|避免|防止|不合格|故障|异常|报警|联锁|停[车机止]",
)
"""Beside these, a limit may describe what must not happen."""


def with_binding_may(text: str) -> str:
    """In "no part may weigh over 9 kg" and "it may weigh at most 9 kg", the word means "must"."""
    return _BINDING_MAY.sub(r"\1must", text)


def vagueness(text: str) -> str:
    """The first word that leaves a requirement open to opinion, or nothing."""
    found = VAGUE.search(text) or APPROXIMATE.search(text)
    return found[0] if found else ""
