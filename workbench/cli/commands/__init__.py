"""One module for each command, found by discovery.

A module has `register(commands)`, which adds its parser and sets `handler`, a function from the arguments to the
exit code. Every module is imported at start-up, so it imports anything slow inside its handler.
"""
