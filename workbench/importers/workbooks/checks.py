"""Recognise the cells in which a workbook checks itself, such as `=IF(B55>=D55,"PASS","FAIL")`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from workbench.importers.workbooks.sheets import Constant
from workbench.importers.workbooks.syntax import ExcelCall, Literal, Node

COMPARISONS = ("<", "<=", ">", ">=", "=", "<>")
_GOOD = (
    r"pass(?:e[sd])?|o\.?\s?k|okay|good|safe|adequate|acceptable|accept(?:ed)?|satisf(?:ied|actory|ies)|compli(?:es|ant)"
    r"|sufficient|met|meets|verified|valid|within|closes|i\.\s?o|erfüllt|conforme|cumple"
)
_BAD = (
    r"fail(?:s|ed|ure)?|n\.?g|n\.?o\.?k|n\.\s?i\.\s?o|ko|not?|non|nicht|bad|un(?:safe|acceptable|satisf\w+)|exceed\w*"
    r"|in(?:adequate|sufficient|valid)|over\w*ed|error|revise|redesign|reject(?:ed)?|out(?:side)?|too|marginal"
)
_PASS = re.compile(rf"(?i)\b(?:{_GOOD})\b|[✓✔☑✅]|合格|满足|通过")
_WARNS = (
    r"fail\w*|n\.?g|not (?:ok|acceptable)|no good|unsafe|in(?:adequate|sufficient)|exceed\w*|too \w+|revise|redesign"
    r"|over(?:stress|load|heat|weight|speed)\w*|out of (?:range|spec\w*|tolerance)"
)
_WARNING = re.compile(rf"(?i)\b(?:{_WARNS})\b|[✗✘❌]")
_IDLE = re.compile(r"(?i)[-–—\s]*|n[./]?a\.?|not (?:applicable|used|required)")
_FAIL = re.compile(rf"(?i)\b(?:{_BAD})\b|n't|[✗✘❌×不未]")


def is_pass(shown: Constant, passes: str = "") -> bool:
    """Whether a check that shows this passes. `passes` is the one text that counts, if it is given."""
    if not isinstance(shown, str):
        return shown is True
    if passes:
        return shown.strip().casefold() == passes.strip().casefold()
    return bool(_PASS.search(shown)) and not _FAIL.search(shown)


def is_verdict(text: str) -> bool:
    """Whether the text has a word for a pass or for a failure."""
    return bool(_PASS.search(text) or _FAIL.search(text))


def is_check(tree: Node) -> bool:
    """Whether a formula chooses between words for a pass and something else that is not a number."""
    if not isinstance(tree, ExcelCall) or tree.function not in ("IF", "IFS", "IFERROR"):
        return False
    shown = [words_of(outcome) for outcome in outcomes(tree)]
    passing = [is_pass(words) for words in shown]
    chooses = any(passing) and (not all(passing) or len(tree.arguments) == 2)
    return None not in shown and (chooses or _is_warning(tree))


def is_idle(tree: Node, shown: Constant) -> bool:
    """Whether a check says that it does not apply, as in a table's unused row."""
    if not isinstance(shown, str) or not _IDLE.fullmatch(shown.strip()) or _is_warning(tree):
        return False
    # In `=IF(B2<C2,"OK","")`, blank is how it fails.
    said = [words_of(outcome) or "" for outcome in outcomes(tree)]
    return any(not is_pass(words) and not _IDLE.fullmatch(words.strip()) for words in said)


def is_flag(tree: Node) -> bool:
    """Whether a formula shows how a comparison came out, as Yes or No, 1 or 0, or a remark or nothing."""
    if (
        not isinstance(tree, ExcelCall)
        or tree.function != "IF"
        or not is_test(tree.arguments[0] if tree.arguments else tree)
    ):
        return False
    if [each.value if isinstance(each, Literal) else None for each in outcomes(tree)] in ([1, 0], [0, 1]):
        return True
    shown = [words_of(outcome) for outcome in outcomes(tree)]
    return len(shown) == 2 and None not in shown and any((w or "").strip().lower() in ("", "no", "n") for w in shown)


def pass_text(tree: Node, given: str) -> str:
    """What to give `is_pass` for this formula. A warning passes when it is blank."""
    return given or " " * _is_warning(tree)


def _is_warning(tree: Node) -> bool:
    """As in `=IF(B2>C2,"FAIL","")`."""
    if not isinstance(tree, ExcelCall) or tree.function != "IF":
        return False
    shown = [words_of(outcome) for outcome in outcomes(tree)]
    said = [words for words in shown if words is None or words.strip()]
    return 0 < len(said) < len(shown) and all(words and _WARNING.search(words) for words in said)


def is_test(tree: Node) -> bool:
    """Whether a formula gives TRUE or FALSE."""
    return isinstance(tree, ExcelCall) and tree.function in (*COMPARISONS, "AND", "OR", "NOT")


def outcomes(tree: Node) -> Iterator[Node]:
    """What a formula can come to, through its nested IFs."""
    if isinstance(tree, ExcelCall) and tree.function in ("IF", "IFS", "IFERROR"):
        branches = {"IF": tree.arguments[1:], "IFS": tree.arguments[1::2], "IFERROR": tree.arguments}[tree.function]
        for branch in branches:
            yield from outcomes(branch)
    else:
        yield tree


def words_of(node: Node) -> str | None:
    """The literal text of an outcome, or None if it is not text."""
    if isinstance(node, ExcelCall) and node.function in ("&", "CONCATENATE", "CONCAT"):
        return "".join(words_of(part) or " " for part in node.arguments)
    return node.value if isinstance(node, Literal) and isinstance(node.value, str) else None
