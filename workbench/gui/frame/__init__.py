"""What surrounds the modes: the start screen, the palette, the tour, preferences, and what happens after a fault."""
