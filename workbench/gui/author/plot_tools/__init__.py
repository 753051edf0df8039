"""Editing the draft on its plot: dragging a boundary, drawing a shape and capturing an example."""
