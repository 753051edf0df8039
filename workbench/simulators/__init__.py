"""Outside tools as validators: commands, FMUs and plug-ins.

A tool runs only once its user has trusted it exactly as it is, in a process and a scratch folder of its own. Anything
but a complete, finite result in the right units is an error. A run whose end was not seen is not repeated unasked.
"""
