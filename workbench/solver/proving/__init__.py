"""Boxes: proved bounds on every term, the rules that narrow them, and where to split them.

Every bound is rounded outward or exact, and leaves a step on the trail that the proof checker can redo.
"""
