"""Readers for the sections of a study file. Each turns one entry into its model, or raises StudyError."""
