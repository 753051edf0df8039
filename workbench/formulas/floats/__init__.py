"""Formulas in floating point: on arrays for drawing and searching, and on intervals that are rounded outward.

The proof checker uses none of this.
"""
