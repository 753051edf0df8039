"""A range for each variable within which every combination is feasible: suggested in floating point, then proved."""
