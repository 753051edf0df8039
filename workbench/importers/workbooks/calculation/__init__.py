"""Work a workbook's formulas out as Excel does, with some inputs left open.

What no open input reaches comes to a constant. The rest comes to a term, which the study's language can spell.
An Excel error is an undefined value there.
"""
