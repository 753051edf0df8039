"""The feasibility plot, the matrix of pairs and the tornado chart.

They show any study and change none. Every computation runs in the background, coarse first and then refined, and
only areas that `solver.regions` has proved get the colours of feasible and excluded.
"""
