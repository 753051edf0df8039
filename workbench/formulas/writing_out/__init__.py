"""Indices, sums over sets and a study's own functions, written out so that only the nodes of `tree` remain."""
