"""The panels in which an engineer settles a paradox: options, trade-offs, what-if branches and past decisions.

They only look and ask. Nothing takes effect until the workspace has verified it and recorded it with a reason.
"""
