"""Reports: a study's verdict with all that supports it, as a document that can be sent to people.

A report writes nothing to the audit file and runs no tool. Users' text is never markup in it. This package knows no
Qt: it is handed a renderer for figures, formulas and PDF.
"""
