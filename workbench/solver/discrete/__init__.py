"""Branch and cut for whole numbers and choices, on one linear programme that is kept warm from box to box.

Only `linearisation` proves anything. The other modules suggest rows, weights, splits and designs.
"""
