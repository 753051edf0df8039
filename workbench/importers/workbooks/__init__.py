"""An Excel workbook as the model: read it, say what its cells are for, and derive a study from it.

The workbook is never changed and its macros are never run. Every translated cell is compared with the value that
Excel stored for it, and whatever cannot be translated exactly is refused by its cell, with a remedy.
"""
