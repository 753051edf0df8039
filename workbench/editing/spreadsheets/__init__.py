"""A study's sections as spreadsheets: how entries are shown in cells, and how typed cells are written back."""
