"""Certificates of a paradox, and their checker.

The checker does no search and imports nothing from the solver or its interval arithmetic. It reads the study for
itself and recomputes every step in rational or Arb arithmetic, so a faulty certificate can be rejected but cannot
make it accept a study that has a design.
"""
