"""An open study and its commands: the only code that changes a saved study, its audit file or a team's files.

Every change is a record in the audit file before it takes effect, and the state is nothing but those records
folded in order. Reopening a study and replaying its audit file therefore show exactly what was shown before.
"""
