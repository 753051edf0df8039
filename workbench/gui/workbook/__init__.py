"""Workbook mode: a workbook's sheets as grids, the roles that a person gives their cells, and the verdict on those.

The workbook is only ever read. The study that it gives is written when the person goes on to Design mode.
"""
