"""Trials of a user's own model: alone, with assertions, and in the full loop.

The solver gives each study's true verdict, and the assertion engine checks every design that is claimed.
"""
