"""A study's text while it is edited: what it says so far, and its recovery after a crash."""
