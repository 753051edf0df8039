"""Draws what reports and slides are made of: figures, formulas and pages. It needs no window and no display."""
