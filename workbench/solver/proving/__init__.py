"""Branch and prune: narrowing and splitting boxes until none is left.

Every bound is rounded outward or exact, and leaves a step on the trail that the proof checker can redo.
"""
