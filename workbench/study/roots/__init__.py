"""Solving the equations of a study's unknowns. `search` only suggests roots; `enclosure` proves that they exist."""
