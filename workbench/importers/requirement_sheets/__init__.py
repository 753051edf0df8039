"""Sheets with a requirement in each row: importing them as constraints, and exporting constraints as one."""
