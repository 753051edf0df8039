"""A Chinese requirement, put in the English that the rules read. Its names stay as they are.

Quantities have been replaced by marks such as `§0`. As in English, every word is understood or none is.
"""

from __future__ import annotations

import re

from workbench.agents.compiler.limits import MARK, NOT_SIMPLE
from workbench.agents.compiler.names import NameResolver, UnreadableError

_NEVER = r"不得|不应该?|不能|不可以?|不宜|不允许|不准|不许|不要(?!求)|严禁|禁止|切勿"
_MUST = r"应当|应该|(?<![反响对供效])应(?![力变])|必须|须|需要?|要求?|宜|务必"
_ALWAYS = r"(?:始终|严格|一直|均|都|绝对?)?"
_KEEP = r"保持|控制|维持|稳定|限制|设定|设置|处"
_MORE, _LESS = r"超过|超出|高于|大于|多于|长于|快于|高过", r"低于|小于|少于|短于|慢于"
_AT_LEAST, _AT_MOST = r"至少|最少|最低|最小|最短", r"至多|最多|最高|最大|最长"
_NAME = r"[^\W\d][\w ]*?"
_CLAUSE = re.compile(
    rf"(?P<forbid>{_NEVER})?(?:{_MUST})?{_ALWAYS}(?:将|把|使(?!用)|让|确保|保证|(?P<verb>保持|控制|维持))?"
    rf"(?P<subject>{_NAME})??:?"
    rf"{_ALWAYS}(?:(?:{_AT_MOST}|{_AT_LEAST})(?=不))?(?:{_MUST})?{_ALWAYS}(?P<never>{_NEVER}|不|未)?"
    rf"(?P<capped>限制[在为])?(?:{_KEEP})?(?:[在为于是]|升至|降至|加热至)?"
    rf"(?P<limit>(?:{_MORE}|{_LESS}|{_AT_LEAST}|{_AT_MOST}|不(?=[超高大多低小少])|比|介于|达到|等于|[§<>≤≥]).*)"
)
_NOT_IN_A_NAME = re.compile(
    r"时(?!间|长)|[前后若如当或和与及且并除每不未无非仅只可在对按将应须需]|长时间|短时|瞬时|升高|降低|上升|下降|变化|波动|连续|允许|禁|避免|防止"
)
_PHRASES = (
    (rf"(?:介于)?({MARK})(?:~|-|–|—|至|到|和|与)({MARK})(?:之间|的?范围之?内|以?内)?", r"between \1 and \2"),
    (rf"({MARK})(?:±|\+/-)({MARK})(?:之间|的?范围之?内|以?内)?", r"\1 ± \2"),
    (rf"(?:达到)?({MARK})[及或]?以上", r"at least \1"),
    (rf"({MARK})[及或]?(?:以下|以内|之内)", r"at most \1"),
    (rf"(?:{_AT_LEAST})(?:{_MUST})?(?:为|达到|保持)?({MARK})", r"at least \1"),
    (rf"(?:{_AT_MOST})为?({MARK})", r"at most \1"),
    (rf"(?:大于|高于)或?等于({MARK})", r"at least \1"),
    (rf"(?:小于|低于)或?等于({MARK})", r"at most \1"),
    (rf"([<>≤≥]=?)({MARK})", r"\1 \2"),
    (rf"超出({MARK})(?:~|-|–|—|至|到)({MARK})的?范围", r"outside \1 to \2"),
    (rf"等于({MARK})", r"exactly \1"),
    (rf"达到({MARK})", r"reach \1"),
)
_REWORDINGS = (
    (rf"^(?:操作人员|操作者|操作工)(?=确保|{_MUST}|{_NEVER})", ""),
    (rf"^(?:{_MUST})?(至少|最多)({_NAME})({MARK})$", r"\2\1\3"),
    (rf"^(最[高低大小])(?:允许)?({_NAME})[为:]({MARK})$", r"\2\1\3"),
    (rf"^(?:最[高大])(?:允许)?({_NAME}(?:{_NEVER}|不)(?:{_MORE}){MARK})$", r"\1"),
    (rf"的?上限[为是:]?({MARK})$", r"最高\1"),
    (rf"的?下限[为是:]?({MARK})$", r"最低\1"),
    (rf"(?:高出|高于)({_NAME})(?:{_NEVER}|不)超过({MARK})$", r"比\1最多高\2"),
    (rf"比({_NAME})([高低])出?(?:{_NEVER})超过({MARK})$", r"比\1最多\2\3"),
)
_APART = re.compile(
    rf"(?P<first>{_AT_LEAST}|{_AT_MOST})?(?:比(?P<base>{_NAME})(?P<second>{_AT_LEAST}|{_AT_MOST})?(?P<way>高|低)出?"
    rf"|(?P<verb>{_MORE}|{_LESS})(?P<other>{_NAME}))(?P<third>至少|不超过|不少于|超过)?(?P<mark>{MARK})(?P<last>以上|以内)?"
)


def in_english(marked: str, names: NameResolver) -> str:
    if re.search("不要求|不需|无需|不必|无须", marked):
        raise UnreadableError("It lifts a limit, and sets none.")
    text = re.sub(r"(?<![A-Za-z]) | (?![A-Za-z])", "", marked)
    conditional = re.fullmatch(r"(?:当|若|如果|如|一旦|在)?([^,]+?)(?:时(?!间|长),?则?|,则)(.+)", text) or re.fullmatch(
        r"(?:当|若|如果|如|一旦)([^,]+),(.+)", text
    )
    if conditional and "§" in conditional[1]:
        condition = _clauses(conditional[1], names, is_condition=True)
        condition = condition.replace(" shall not be ", " is not ").replace(" shall be ", " is ")
        return f"if {condition}, {_clauses(conditional[2], names)}"
    return _clauses(text, names)


def _clauses(text: str, names: NameResolver, *, is_condition: bool = False) -> str:
    clauses, subject, forbidden, tacit = [], "", False, False
    for part in re.split(r"[,;](?:并且|且|并|但|同时|也)?|并且|且", text):
        if tacit:
            raise UnreadableError("Its first clause may be a condition.")
        for pattern, plain in _REWORDINGS:
            part = re.sub(pattern, plain, part)
        tacit = not is_condition and not re.search(rf"{_MUST}|{_NEVER}|{_KEEP}|{_AT_LEAST}|{_AT_MOST}|不|确保", part)
        if not (found := _CLAUSE.fullmatch(part)) or (found["forbid"] and found["never"]):
            raise UnreadableError(NOT_SIMPLE)
        negated = bool(found["forbid"] or found["never"])
        if forbidden and not (negated or re.search(_MUST, part)):
            raise UnreadableError("It is not clear how far its prohibition reaches.")
        words, verb = found["subject"] or "", found["verb"] or ""
        if words and (names.known(verb + words) or (len(words) == 2 and not names.known(words) and found["never"])):
            words = verb + words  # 控制电压 is a voltage.
        subject, forbidden = _subject(words, names) if words else subject, negated
        if not subject:
            raise UnreadableError("It does not say what is limited.")
        limit = found["limit"]
        if limit.startswith("不"):
            limit, negated = limit[1:], not negated
        phrase = f"at most {limit}" if found["capped"] and re.fullmatch(MARK, limit) else _limit(limit, negated, names)
        clauses.append(f"{subject} shall {'not ' * negated}be {phrase}")
    return " and ".join(clauses)


def _subject(words: str, names: NameResolver) -> str:
    if pair := re.fullmatch(r"(.+?)[与和](.+?)(?:之间)?(?:之差|的?差值?|的?温差|的?偏差|相差)", words):
        return f"the difference between {_name(pair[1], names)} and {_name(pair[2], names)}"
    return _name(words, names)


def _name(words: str, names: NameResolver) -> str:
    plain = words.replace("的", "")
    for spelling in (words, plain, re.sub(r"(?:值|排放浓度|排放|浓度|含量)$", "", plain)):
        if names.known(spelling):
            return spelling
    if _NOT_IN_A_NAME.search(re.sub(r"[反响供]应|应[力变]", "", plain)) or len(plain) > 12:
        raise UnreadableError(NOT_SIMPLE)
    return plain


def _limit(limit: str, negated: bool, names: NameResolver) -> str:
    for pattern, english in _PHRASES:
        if found := re.fullmatch(pattern, limit):
            phrase = found.expand(english)
            if negated and limit.endswith(("以上", "以下")) and not re.search("[及或]|达到", limit):
                return phrase.replace("at least", "above").replace("at most", "below")
            return phrase
    if negated and (either := re.fullmatch(rf"(.+{MARK})或(.+{MARK})", limit)):
        return " or ".join(_limit(each, negated, names) for each in either.groups())
    share = rf"({MARK})|({_NAME})的?({MARK})倍|({_NAME})的({MARK})|({_NAME})"
    if found := re.fullmatch(rf"(?:({_MORE})|{_LESS})(?:{share})", limit):
        more, mark, multiple, times, whole, part, name = found.groups()
        scale = f"{times} times " if times else f"{part} of " if part else ""
        return f"{'above' if more else 'below'} {mark or scale + _name(multiple or whole or name, names)}"
    if apart := _APART.fullmatch(limit):
        said = [word for word in apart.group("first", "second", "third", "last") if word]
        senses = {bool(re.fullmatch(rf"{_AT_LEAST}|不少于|超过|以上", word)) for word in said}
        higher = apart["way"] == "高" or bool(re.fullmatch(_MORE, apart["verb"] or ""))
        if negated and senses <= {True}:
            amount = "more than"
        elif len(senses) == 1 and not negated:
            amount = "more than" if said == ["超过"] else "at least" if True in senses else "at most"
        else:
            raise UnreadableError("It gives a difference, but not whether that is a maximum or a minimum.")
        base = _name(apart["base"] or apart["other"], names)
        return f"{amount} {apart['mark']} {'above' if higher else 'below'} {base}"
    raise UnreadableError(NOT_SIMPLE)
