"""The specification compiler: prose becomes fragments, and checkable fragments become draft constraints.

Every character of the text other than white space is in exactly one fragment. A draft is parsed and unit-checked,
and binds only when a person accepts it.
"""
