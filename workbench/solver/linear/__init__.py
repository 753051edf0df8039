"""The direct path for linear studies: one linear programme, with no graph and no search.

It settles a question or leaves it to the general search, and never calls one undecided.
"""
