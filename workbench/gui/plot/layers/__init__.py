"""Painting a plot, layer by layer, through a `Plotter`. The same code serves the screen and paper."""
