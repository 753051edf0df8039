"""Describe a problem: the request on the left, and on the right each drafted entry, for a person to decide on."""
