"""A formula typed as for Excel, respelt in the study's language. What is already in that language stays as it is."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.parser import MAX_NESTING, Token, is_name, tokens

_ALIKE = {name: name for name in (*FUNCTIONS, "if", "sum", "product") if name != "atan2"}
_CALLS = _ALIKE | {"average": "mean", "int": "floor"}
_RESHAPED = ("pi", "and", "or", "not", "power", "log", "atan2")
_SUSPECT = re.compile(r"[(;%]|(?<![<>=!])=(?!=)|<>|\b(?i:and|or)\b")
_SIGNS = {"=": "==", "<>": "!="}
_OPERANDS = ("name", "number", "unit", "pi", "raised", "]", "%", "(")


class _Part(NamedTuple):
    """A token, or a pair of round brackets with what they hold."""

    token: Token
    space: str
    """What stands before it."""
    inner: Sequence[_Part] = ()
    closing: str = ""


def respelt(text: str, own: Collection[str] = ()) -> str:
    """`own` are the names that the study defines, which keep their meaning in whatever case."""
    bare = text.strip().removeprefix("=").lstrip()
    if not _SUSPECT.search(text):
        return bare
    return _Speller(own, text.lstrip().startswith("="), "," not in text).joined(_parts(bare))


def caution(text: str) -> str:
    """For a formula that starts with `=`: where Excel would work it out otherwise than mathematics does."""
    return next(_cautions(_parts(text)), "") if text.lstrip().startswith("=") and "^" in text else ""


def _cautions(parts: Sequence[_Part]) -> Iterator[str]:
    kinds = [part.token.kind for part in parts]
    for place, kind in enumerate(kinds):
        yield from _cautions(parts[place].inner)
        after = next((each for each in kinds[place + 1 : place + 9] if each not in (*_OPERANDS, "[", ".")), "")
        if after == "^" and kind == "-" and (not place or kinds[place - 1] not in _OPERANDS):
            yield "Here -x^2 means -(x^2), and in Excel (-x)^2. Add brackets if you meant Excel's."
        elif after == kind == "^":
            yield "Here a^b^c means a^(b^c), and in Excel (a^b)^c. Add brackets if you meant Excel's."


def _parts(text: str) -> list[_Part]:
    levels: list[list[_Part]] = [[]]
    end = 0

    def close(closing: str) -> None:
        inner = levels.pop()
        levels[-1][-1] = levels[-1][-1]._replace(inner=inner, closing=closing)

    for token in tokens(text)[:-1]:
        space, end = text[end : token.span[0]], token.span[1]
        if token.kind == ")" and levels[1:]:
            close(space + text[slice(*token.span)])
        else:
            levels[-1].append(_Part(token._replace(text=text[slice(*token.span)]), space))
            levels += [[]] * (token.kind == "(" and len(levels) <= MAX_NESTING)
    while levels[1:]:
        close("")
    return levels[0]


class _Speller:
    def __init__(self, own: Collection[str], excel: bool, semicolons: bool) -> None:
        self._own, self._excel = own, excel
        # Beside a comma, which may then be a decimal one, a semicolon is left to be an error.
        self._signs = _SIGNS | ({";": ","} if semicolons else {})

    def joined(self, parts: Sequence[_Part]) -> str:
        pieces, called = [], False
        for place, part in enumerate(parts):
            (kind, text, _), before = part.token, parts[place - 1].token.kind if place else ""
            following = parts[place + 1] if place + 1 < len(parts) else None
            foreign = kind in ("name", "pi") and text not in self._own and before != "."
            if called:
                called = False
                continue
            if foreign and text.lower() in ("and", "or") and before in _OPERANDS:
                text = text.lower()
            elif foreign and following and following.token.kind == "(" and following.closing:
                call = self._call(text, following, alone=len(parts) == 2)
                text, called = call or text, bool(call)
            elif kind == "%" and before == "number":
                text = "[%]" if part.space else " [%]"
            elif kind == "(":
                text += self.joined(part.inner) + part.closing
            pieces.append(part.space + self._signs.get(kind, text))
        return "".join(pieces)

    def _call(self, written: str, brackets: _Part, alone: bool) -> str:
        """Empty if it needs no change, or has no certain counterpart."""
        name = written.lower()
        if name in _CALLS and _CALLS[name] not in self._own:
            return f"{_CALLS[name]}{brackets.space}{brackets.token.text}{self.joined(brackets.inner)}{brackets.closing}"
        if name not in _RESHAPED or (name in ("log", "atan2") and not self._excel) or written == "atan2":
            # Without the = that marks a formula as Excel's, LOG and ATAN2 have two readings.
            return ""
        opening, closing = ("", "") if alone else ("(", ")")
        arguments = self._arguments(brackets.inner)
        match name, arguments:
            case "pi", [""]:
                return "pi"
            case "and" | "or", _:
                mixed = name == "and"
                each = (f"({text})" if mixed and "or" in (t.kind for t in tokens(text)) else text for text in arguments)
                return opening + f" {name} ".join(each) + closing
            case "not", [condition]:
                return f"{opening}not ({condition}){closing}"
            case "power", [base, exponent]:
                return f"{opening}{_atom(base)}^{_atom(exponent)}{closing}"
            case "log", [value] if "log10" not in self._own:
                return f"log10({value})"
            case "log", [value, base] if "ln" not in self._own:
                return f"{opening}ln({value}) / ln({base}){closing}"
            case "atan2", [x, y] if name not in self._own:
                return f"atan2({y}, {x})"
        return f"{written}({', '.join(arguments)})"

    def _arguments(self, parts: Sequence[_Part]) -> list[str]:
        arguments: list[list[_Part]] = [[]]
        depth = 0
        for part in parts:
            depth += (part.token.kind == "[") - (part.token.kind == "]")
            if not depth and self._signs.get(part.token.kind, part.token.kind) == ",":
                arguments.append([])
            else:
                arguments[-1].append(part)
        return [self.joined(argument).strip() for argument in arguments]


def _atom(text: str) -> str:
    return text if is_name(text) or text.replace(".", "").isdigit() else f"({text})"
