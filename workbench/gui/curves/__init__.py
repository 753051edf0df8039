"""Sweeps and trade curves in the window."""
