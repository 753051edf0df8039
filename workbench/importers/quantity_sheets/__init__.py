"""Sheets with a quantity in each column: look-up tables, catalogues and candidate designs."""
