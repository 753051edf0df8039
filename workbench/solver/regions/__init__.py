"""Where in the design space the constraints hold: slices, projections and bands, for drawing.

An area is called feasible or excluded only when interval arithmetic proves it for every point, in every operating
case and at every tolerance. Boundary lines and band ends are sampled, and claim nothing.
"""
