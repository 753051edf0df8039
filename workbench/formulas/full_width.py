"""Text typed with an East Asian keyboard."""

from __future__ import annotations

_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000≧≦⩾⩽【】〔〕〜﹪﹣﹢￡￥", " ≥≤≥≤[][]~%-+£¥"
)


def plain_width(text: str) -> str:
    """The text with full-width signs, digits and letters in their plain forms. No character changes its position."""
    return text if text.isascii() else text.translate(_PLAIN)
