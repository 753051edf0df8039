"""Certificates of a paradox, and their checker.

- A certificate is untrusted. A faulty one can be rejected, but cannot make the checker accept a study with a design.
- The checker does no search. It recomputes every step in rationals or Arb balls, rounded outward, and never in floats.
- It imports nothing from the solver or its interval arithmetic, and has its own definition of each function.
- It shares the reader, the parser, the units and `study.problem.flatten` with the solver, so it cannot catch a fault in
  those.
- The solver borrows `knowledge` and `lemmas` for a few steps, which therefore have no second implementation.
"""
