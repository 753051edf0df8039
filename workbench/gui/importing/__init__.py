"""The Import dialog: a foreign file's preview, its column mapping and what importing it would do."""
