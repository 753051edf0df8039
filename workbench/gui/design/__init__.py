"""Design mode: the verdict, task graph, tables and timeline of any snapshot, live or replayed."""
