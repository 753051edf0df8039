"""The formula language: parse, unit-check and evaluate expressions.

Users' text is only ever read by our own parser. Decimals are exact, and values enter formulas in SI units.
"""
