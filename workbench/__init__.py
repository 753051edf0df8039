"""CAAF Workbench."""
