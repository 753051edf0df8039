"""Typing a formula: completions, faults underlined, a typeset preview, and a form for those who write none."""
