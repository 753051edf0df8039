"""Formulas in exact or ball arithmetic, so that each answer is a theorem. The assertion engine rests on these."""
