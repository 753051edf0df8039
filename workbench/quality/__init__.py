"""Constraints as tested assets: examples, mutations, lint and the comparison of versions.

Whatever is said of a constraint here ("never true", "tightened") is proved by the solver or shown by an example.
"""
