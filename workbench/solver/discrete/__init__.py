"""Branch and cut for whole numbers and choices, on one linear programme that is kept warm from box to box.

Proofs rest on the rows of `setup`, `mixtures` and `multiples`, on `linearisation`, which adds them up, and on
`bounding` and `simplex` to retire a row outside its box. The other modules only suggest weights, splits and designs.
"""
