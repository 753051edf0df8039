"""Foreign files: requirement sheets, tables, catalogues, candidate designs, ReqIF and OpenCAAF; and export.

An import is all or nothing. A cell that can be read in two ways stops it and is named; whatever is left out is listed.
"""
