"""The groups into which the sections of a study file fall. The reader, the editor and the importers all go by them."""

STATED_VALUES = ("parameters", "variables", "unknowns")
"""Their entries have a value or a range of their own."""
NAMED_VALUES = (*STATED_VALUES, "derived")
NAMED_IN_FORMULAS = (*NAMED_VALUES, "tables")
"""Their entries share one set of names."""
REQUIREMENTS = ("constraints", "unchecked")
"""So do theirs."""
SINGLE_ENTRIES = ("objective", "cost")
"""Each of these sections is an entry itself, and has no names in it."""

FORMULA_FIELDS = ("formula", "assert", "equation")
"""The fields of a named entry that hold a formula."""
