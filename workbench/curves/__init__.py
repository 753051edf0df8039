"""Many questions to the solver that make a picture: sweeps, and trade curves between two quantities.

Every design has passed the assertion engine and every bound is proved. What is neither is marked undecided.
"""
