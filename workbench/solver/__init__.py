"""Verdicts, conflicts, ranges and regions.

*Feasible* comes with a design that the assertion engine accepted, and *paradox* with a proof in outward-rounded or
exact arithmetic. Floating-point searches only suggest points and multipliers: when they fail, the verdict is
*undecided*.
"""
