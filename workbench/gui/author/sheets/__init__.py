"""The spreadsheet in which a section of the draft is edited: its model, its view and its cells."""
