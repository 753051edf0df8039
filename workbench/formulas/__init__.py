"""The formula language: parse, unit-check and evaluate expressions.

- Users' text is only ever read by our own parser. A fault in it raises FormulaError, with its place.
- Decimals are exact, and values enter formulas in SI units: temperatures in kelvin, pressures from vacuum, angles in
  radians.
- `tree` says what each node means, and where it is undefined. Every evaluator keeps to that.
- A pass rests only on `rigorous`, which is exact or rounds outward. `floats` draws, searches and serves the solver.
"""
